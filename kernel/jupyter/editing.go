package jupyter

import "unicode/utf8"

// codeRequest is the content of the requests that editors send while the user types.
type codeRequest struct {
	Code   string `json:"code"`
	Cursor *int   `json:"cursor_pos"` // in code points; the end if absent
}

// offset returns the cursor in bytes.
func (c codeRequest) offset() int {
	if c.Cursor == nil {
		return len(c.Code)
	}
	passed := 0
	for offset := range c.Code {
		if passed >= *c.Cursor {
			return offset
		}
		passed++
	}
	return len(c.Code)
}

// position turns an offset in bytes into one in code points.
func (c codeRequest) position(offset int) int {
	return utf8.RuneCountInString(c.Code[:max(0, min(offset, len(c.Code)))])
}

func (s *Server) complete(_ *request, content codeRequest) object {
	completion := s.engine.Complete(content.Code, content.offset())
	start, end := content.position(completion.Start), content.position(completion.End)
	texts, details := []string{}, []object{}
	for _, match := range completion.Matches {
		texts = append(texts, match.Text)
		details = append(details, object{"start": start, "end": end, "text": match.Text, "type": match.Kind, "signature": match.Signature})
	}
	return object{
		"matches": texts, "cursor_start": start, "cursor_end": end,
		"metadata": object{"_jupyter_types_experimental": details},
	}
}

func (s *Server) inspect(_ *request, content codeRequest) object {
	var page Bundle
	help, found := s.engine.Inspect(content.Code, content.offset())
	if found {
		page.Data = object{"text/plain": help}
	}
	reply := page.Fields()
	reply["found"] = found
	return reply
}

func (s *Server) isComplete(_ *request, content codeRequest) object {
	status, indent := s.engine.Readiness(content.Code)
	reply := object{"status": status}
	if status == "incomplete" {
		reply["indent"] = indent
	}
	return reply
}
