package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

var (
	errTooWide    = fmt.Errorf("it has more cells than the limit of %d", MaxColumns)
	errOpenQuote  = errors.New("a quotation mark is never closed")
	errAfterQuote = errors.New(`text follows a closing quotation mark; a mark inside a quoted cell is written ""`)
)

// record is one row of cells as it stands in the file.
type record struct {
	line   int
	cells  []string
	quoted bool // whether the first cell was
}

// filled counts the cells that are not empty.
func (r record) filled() int {
	n := 0
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// blank is false for a lone "", which is how one column spells a missing value.
func (r record) blank() bool {
	return !slices.ContainsFunc(r.cells, isFilled) && (len(r.cells) != 1 || !r.quoted)
}

func (r record) hasNumber() bool { return slices.ContainsFunc(r.cells, isNumber) }

func isFilled(cell string) bool { return cell != "" }

// scanner splits text into records. Unlike encoding/csv it allows padding
// around quotes and runs of spaces as a delimiter, and its cells share the
// text's memory.
type scanner struct {
	rest      string
	line      int // of the start of rest
	delimiter byte
}

func newScanner(text string, delimiter byte) scanner {
	return scanner{rest: text, line: 1, delimiter: delimiter}
}

func (s *scanner) done() bool { return s.rest == "" }

// peekLine returns the next line without its padding.
func (s *scanner) peekLine() string {
	line, _, _ := strings.Cut(s.rest, "\n")
	return strings.TrimSpace(line)
}

func (s *scanner) skipLine() {
	_, s.rest, _ = strings.Cut(s.rest, "\n")
	s.line++
}

// next reads a record into cells. After an error the scanner has not moved.
func (s *scanner) next(cells []string) (record, error) {
	start := *s
	r := record{line: s.line, cells: cells[:0]}
	for more := true; more; more = s.endCell() {
		s.skipPadding()
		quoted := strings.HasPrefix(s.rest, `"`)
		if len(r.cells) == 0 {
			r.quoted = quoted
		}
		cell, err := s.cell(quoted)
		if err == nil && len(r.cells) == MaxColumns {
			err = errTooWide
		}
		if err != nil {
			*s = start
			return record{line: s.line}, fmt.Errorf("line %d: %w", s.line, err)
		}
		r.cells = append(r.cells, strings.TrimSpace(cell))
	}
	return r, nil
}

func (s *scanner) cell(quoted bool) (string, error) {
	if quoted {
		return s.quotedCell()
	}
	end := 0
	for end < len(s.rest) && !s.endsCell(s.rest[end]) {
		end++
	}
	cell := s.rest[:end]
	s.rest = s.rest[end:]
	return cell, nil
}

func (s *scanner) quotedCell() (string, error) {
	end := 1
	for {
		at := strings.IndexByte(s.rest[end:], '"')
		if at < 0 {
			return "", errOpenQuote
		}
		end += at + 1
		if !strings.HasPrefix(s.rest[end:], `"`) {
			break
		}
		end++
	}
	cell := s.rest[1 : end-1]
	s.rest = s.rest[end:]
	s.line += strings.Count(cell, "\n")
	if s.delimiter != ' ' {
		s.skipPadding()
	}
	if !s.done() && !s.endsCell(s.rest[0]) {
		return "", errAfterQuote
	}
	return strings.ReplaceAll(cell, `""`, `"`), nil
}

func (s *scanner) endsCell(c byte) bool {
	return c == s.delimiter || c == '\n' || (c == '\t' && s.delimiter == ' ')
}

func (s *scanner) skipPadding() {
	for !s.done() && (s.rest[0] == ' ' || (s.rest[0] == '\t' && s.delimiter != '\t')) {
		s.rest = s.rest[1:]
	}
}

// endCell steps over what ends a cell, and reports whether the record goes on.
func (s *scanner) endCell() bool {
	if s.delimiter == ' ' {
		s.skipPadding()
	}
	if s.done() || s.rest[0] == '\n' {
		s.skipLine()
		return false
	}
	if s.delimiter != ' ' {
		s.rest = s.rest[1:]
	}
	return true
}
