package jupyter

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// historySession numbers the only session there is: history ends with the kernel.
const historySession = 1

type historyEntry struct {
	line   int
	input  string
	output *string
}

type historyRequest struct {
	Access  string `json:"hist_access_type"`
	Output  bool   `json:"output"`
	Session int    `json:"session"`
	Start   int    `json:"start"`
	Stop    *int   `json:"stop"`
	Count   *int   `json:"n"`
	Pattern string `json:"pattern"`
	Unique  bool   `json:"unique"`
}

func (s *Server) remember(code string, result *Bundle) {
	entry := historyEntry{line: s.executionCount, input: code}
	if result != nil {
		entry.output = new(result.Text())
	}
	s.history = append(s.history, entry)
}

func (s *Server) searchHistory(r *request, query historyRequest) object {
	entries, err := query.choose(s.history)
	if err != nil {
		return badRequest(r, err)
	}
	rows := [][]any{}
	for _, entry := range entries {
		var text any = entry.input
		if query.Output {
			text = []any{entry.input, entry.output}
		}
		rows = append(rows, []any{historySession, entry.line, text})
	}
	return object{"history": rows}
}

func (q historyRequest) choose(all []historyEntry) ([]historyEntry, error) {
	switch q.Access {
	case "tail":
		return q.last(all), nil
	case "range":
		return slices.DeleteFunc(slices.Clone(all), q.outOfRange), nil
	case "search":
		found, err := q.search(all)
		return q.last(found), err
	}
	return nil, fmt.Errorf("hist_access_type %q is not tail, range or search", q.Access)
}

func (q historyRequest) last(entries []historyEntry) []historyEntry {
	if q.Count == nil {
		return entries
	}
	return entries[len(entries)-max(0, min(*q.Count, len(entries))):]
}

func (q historyRequest) outOfRange(entry historyEntry) bool {
	const current = 0
	otherSession := q.Session != current && q.Session != historySession
	return otherSession || entry.line < q.Start || (q.Stop != nil && entry.line >= *q.Stop)
}

var globAsRegexp = strings.NewReplacer(`\*`, `.*`, `\?`, `.`)

func (q historyRequest) search(all []historyEntry) ([]historyEntry, error) {
	pattern, err := regexp.Compile(`(?s)^` + globAsRegexp.Replace(regexp.QuoteMeta(q.Pattern)) + `$`)
	if err != nil {
		return nil, err
	}
	var found []historyEntry
	seen := map[string]bool{}
	for _, entry := range slices.Backward(all) {
		if (q.Pattern == "" || pattern.MatchString(entry.input)) && !seen[entry.input] {
			found = append(found, entry)
			seen[entry.input] = q.Unique
		}
	}
	slices.Reverse(found)
	return found, nil
}
