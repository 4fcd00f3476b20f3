package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// source is all that was read from a file. Tables are selections of its rows.
type source struct {
	layout
	path        string
	settings    settings
	cells       []string // row after row
	lines       []int32  // of each row
	columns     []column
	hasRowNames bool // in each row's first cell
	marks       marks
	notes       []string
}

type column struct {
	name  string
	at    int // position in a row
	marks marks
}

func (s *source) cell(row, at int) string { return s.cells[row*s.width+at] }

// find looks a column up by its name or, failing that, by its letters and digits.
func (s *source) find(name string) (column, error) {
	var matches []column
	key := nameKey(name)
	for _, c := range s.columns {
		if c.name == name {
			return c, nil
		}
		if nameKey(c.name) == key {
			matches = append(matches, c)
		}
	}
	switch len(matches) {
	case 0:
		return column{}, fmt.Errorf("%s: there is no column %q; the columns are %s", s.path, name, listNames(s.columns))
	case 1:
		return matches[0], nil
	}
	return column{}, fmt.Errorf("%s: column %q could be any of %s; spell it exactly", s.path, name, listNames(matches))
}

// findAll takes no names to mean every column.
func (s *source) findAll(names []string) ([]column, error) {
	if len(names) == 0 {
		return s.columns, nil
	}
	exact := make(map[string]column, len(s.columns))
	for _, c := range slices.Backward(s.columns) {
		exact[c.name] = c
	}
	columns := make([]column, len(names))
	for i, name := range names {
		var ok bool
		if columns[i], ok = exact[name]; ok {
			continue
		}
		var err error
		if columns[i], err = s.find(name); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// nameKey makes "Body Mass", "body_mass" and "body.mass" the same.
func nameKey(name string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFC.String(name)), func(r rune) bool { return unicode.IsSpace(r) || r == '_' || r == '.' })
	return strings.Join(words, " ")
}

func listNames(columns []column) string {
	const most = 30
	var names []string
	for _, c := range columns[:min(len(columns), most)] {
		names = append(names, fmt.Sprintf("%q", shorten(c.name)))
	}
	if len(columns) > most {
		names = append(names, fmt.Sprintf("and %d more", len(columns)-most))
	}
	return strings.Join(names, ", ")
}

// shorten cuts text to fit in a message.
func shorten(text string) string {
	if short := fmt.Sprintf("%.60s", text); len(short) < len(text) {
		return short + "…"
	}
	return text
}

var (
	errMissing   = errors.New("the value is missing; DropMissing leaves out such rows")
	errNotNumber = errors.New("it is not a finite number; dataset.WithMissing names cells that stand for no value, and dataset.WithoutLines leaves out lines")
	errOtherMark = errors.New("its decimal mark differs from that of other cells, or groups thousands; dataset.WithDecimal sets the mark")
)

// notationOf lets the options decide, else the column, else the table.
func (s *source) notationOf(c column) (n notation, certain bool) {
	if s.settings.decimal != 0 {
		return notation{byte(s.settings.decimal), true}, true
	}
	if n, ok := c.marks.notation(); ok {
		return n, true
	}
	n, ok := s.marks.notation()
	if ok && (n.decimal == ',' || n.grouped) {
		return n, true
	}
	// Those who separate by semicolons often write 1.234 for a thousand and more.
	return notation{decimal: '.'}, s.delimiter != ';' && s.marks&sawComma == 0
}

func (s *source) number(row int, c column) (float64, error) {
	cell := s.cell(row, c.at)
	if s.settings.isMissing(cell) {
		return 0, errMissing
	}
	n, certain := s.notationOf(c)
	if !certain && marksOf(cell) == sawUnclear {
		return 0, errUnclearMark
	}
	x, ok := n.parse(cell)
	switch {
	case ok:
		return x, nil
	case marksOf(cell) == sawUnclear:
		return 0, errUnclearMark
	case isNumber(cell):
		return 0, errOtherMark
	}
	return 0, errNotNumber
}

// cellError says where a cell is, counting rows of data from 1.
func (s *source) cellError(row int, c column, cause error) error {
	return fmt.Errorf("%s: row %d (line %d), column %q holds %q: %w", s.path, row+1, s.lines[row], c.name, shorten(s.cell(row, c.at)), cause)
}
