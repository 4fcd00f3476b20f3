package dataset

import (
	"slices"
	"strings"
)

// graphRows reads the rows of an edge list or of a list of labels. They differ
// from a table's in having % for comments too, and remarks after their cells.
type graphRows struct {
	text      string
	settings  settings
	delimiter byte
	comments  omission
}

func newGraphRows(text string, s settings) (*graphRows, error) {
	if err := s.checkTableOptions(); err != nil {
		return nil, err
	}
	if line, _, _ := strings.Cut(text, "\n"); len(line) == len("sep=;") && strings.HasPrefix(line, "sep=") && s.delimiter == 0 {
		s.delimiter = rune(line[4])
		WithoutLines(1)(&s)
	}
	r := &graphRows{text: text, settings: s}
	s.comments = new(false)
	sample, err := chooseDelimiter(r.bareStart(), s)
	if r.delimiter = sample.delimiter; sample.width < 2 && s.delimiter == 0 {
		r.delimiter = ' '
	}
	return r, err
}

func (r *graphRows) isComment(line string) bool {
	return isComment(line) && (r.settings.comments == nil || *r.settings.comments)
}

// bareStart returns the first lines, emptied of comments and remarks.
func (r *graphRows) bareStart() string {
	var start strings.Builder
	rows := 0
	for line := range strings.Lines(r.text) {
		if r.isComment(strings.TrimSpace(line)) {
			line = ""
		} else if rows++; rows > sampleRecords {
			break
		}
		if !strings.Contains(line, `"`) {
			line, _, _ = strings.Cut(line, " # ")
			line, _, _ = strings.Cut(line, " {")
		}
		start.WriteString(strings.TrimSuffix(line, "\n") + "\n")
	}
	return start.String()
}

// each visits the rows until visit returns false or an error. A row has at
// least one cell, no empty cells at its end, and is valid until the next.
func (r *graphRows) each(visit func(record) (more bool, err error)) error {
	r.comments = omission{}
	var row record
	width := 0 // of the latest row
	for scan := newScanner(r.text, r.delimiter); !scan.done(); {
		line := scan.peekLine()
		if line == "" || r.settings.leavesOut(scan.line) {
			scan.skipLine()
			continue
		}
		if r.isComment(line) {
			if r.couldBeRow(line, width) {
				return atLine(scan.line, "it starts with %c but has the cells of a row; settle it with dataset.WithComments(true) or dataset.WithComments(false)", line[0])
			}
			r.comments.add(scan.line)
			scan.skipLine()
			continue
		}
		var err error
		if row, err = scan.next(row.cells); err != nil {
			return err
		}
		if row.cells = r.withoutRemark(row.cells); len(row.cells) == 0 {
			continue
		}
		width = len(row.cells)
		if more, err := visit(row); !more || err != nil {
			return err
		}
	}
	return nil
}

// couldBeRow reports whether a comment below the first row could as well be a row that starts with a hashtag.
func (r *graphRows) couldBeRow(line string, width int) bool {
	if r.settings.comments != nil || len(line) < 2 || strings.ContainsRune(" \t#%", rune(line[1])) {
		return false
	}
	scan := newScanner(line, r.delimiter)
	row, err := scan.next(nil)
	return err == nil && len(row.cells) == width && !isNumber(row.cells[0][1:])
}

// withoutRemark drops a closing comment and empty cells, and joins the dictionary that networkx writes into one cell.
func (r *graphRows) withoutRemark(cells []string) []string {
	for i := 2; i < len(cells); i++ {
		if r.delimiter == ' ' && r.isComment(cells[i]) {
			cells = cells[:i]
		} else if strings.HasPrefix(cells[i], "{") {
			cells = append(cells[:i], strings.Join(cells[i:], " "))
		}
	}
	if last := len(cells) - 1; last > 0 && r.delimiter != ' ' && r.settings.comments == nil && isNumber(cells[0]) {
		cells[last], _, _ = strings.Cut(cells[last], " # ")
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// first returns copies of the first rows.
func (r *graphRows) first() (rows []record, err error) {
	err = r.each(func(row record) (bool, error) {
		row.cells = slices.Clone(row.cells)
		rows = append(rows, row)
		return len(rows) < sampleRecords, nil
	})
	return rows, err
}
