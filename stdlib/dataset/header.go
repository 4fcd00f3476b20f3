package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var errNoRows = errors.New("it has no rows of data")

// layout says where a table starts and what shape it has.
type layout struct {
	delimiter byte
	width     int
	header    record // no cells if there is none
	firstLine int    // of the header, or else of the data
}

// headerSearch tells names from data by the columns that hold numbers.
type headerSearch struct {
	sample
	settings
	numeric []bool
	used    int // columns, without the empty ones that spreadsheets add
}

func findLayout(text string, s settings) (layout, error) {
	sample, err := chooseDelimiter(text, s)
	if err != nil {
		return layout{}, err
	}
	if len(sample.records) == 0 {
		return layout{}, errNoRows
	}
	if sample.width == 0 { // no record could be read, and reading the first says why
		return layout{delimiter: sample.delimiter, firstLine: sample.records[0].line}, nil
	}
	search := headerSearch{sample, s, sample.numericColumns(s), sample.usedColumns()}
	first, named, err := search.find()
	if err != nil {
		return layout{}, err
	}
	result := layout{delimiter: sample.delimiter, width: sample.width, firstLine: first.line}
	if named {
		result.header = first
	} else if s.header == nil && s.comments == nil {
		result.header = search.commentedNames(text, first.line)
	}
	return result, nil
}

// numericColumns marks the columns where numbers are not outnumbered by text.
func (s sample) numericColumns(settings settings) []bool {
	numbers, texts := make([]int, s.width), make([]int, s.width)
	for _, r := range s.records {
		if len(r.cells) != s.width || !r.hasNumber() {
			continue
		}
		for j, cell := range r.cells {
			if isNumber(cell) {
				numbers[j]++
			} else if !settings.isMissing(cell) {
				texts[j]++
			}
		}
	}
	numeric := make([]bool, s.width)
	for j := range numeric {
		numeric[j] = numbers[j] > 0 && numbers[j] >= texts[j]
	}
	return numeric
}

// tally counts the numbers and the words that a row has in numeric columns.
func (h headerSearch) tally(r record) (numbers, words int) {
	for j, cell := range r.cells[:min(len(r.cells), h.width)] {
		switch {
		case !h.numeric[j] || h.isMissing(cell):
		case isNumber(cell):
			numbers++
		default:
			words++
		}
	}
	return numbers, words
}

// spans reports whether a row is as wide and as full as a table's rows are, which titles are not.
func (h headerSearch) spans(r record) bool {
	fits := len(r.cells) == h.width || (len(r.cells) > h.width && r.filled() <= h.width)
	return fits && (2*r.filled() > h.used || (h.width == 2 && r.cells[0] == ""))
}

func (s sample) usedColumns() int {
	used := 0
	for _, r := range s.records[len(s.records)/2:] {
		used = max(used, r.filled())
	}
	return min(used, s.width)
}

// isShortHeader reports whether a row names all columns but one, as R's header does.
func (h headerSearch) isShortHeader(r record) bool {
	return len(r.cells) == h.width-1 && !r.hasNumber() && (h.width > 2 || r.quoted)
}

// find returns the table's first row, and whether it holds names.
func (h headerSearch) find() (first record, named bool, err error) {
	if h.header != nil && h.skipLines != nil {
		return h.records[0], *h.header, nil
	}
	data := h.firstData()
	above := h.records[:data]
	if h.header != nil && !*h.header {
		return h.records[min(data, h.firstSpanning())], false, h.checkTitles(h.records[:min(data, h.firstSpanning())])
	}
	names := h.nameRows(above)
	switch {
	case len(names) > 1 && h.header == nil && h.skipLines == nil:
		return first, false, h.twoHeaders(names[0], names[1])
	case len(names) > 0:
		return names[0], true, h.checkNothingLost(names[0])
	case data > 0 && h.isShortHeader(above[data-1]):
		return above[data-1], true, h.checkNothingLost(above[data-1])
	case h.header != nil && data > 0 && len(above[data-1].cells) == h.width-1:
		return above[data-1], true, nil
	}
	if err := h.checkTitles(above); err != nil {
		return first, false, err
	}
	if h.header != nil {
		return h.records[data], true, nil
	}
	named, err = h.holdsNames(h.records[data], h.records[data+1:])
	return h.records[data], named, err
}

func (h headerSearch) twoHeaders(upper, lower record) error {
	j := slices.Index(h.numeric, true)
	return fmt.Errorf("lines %d and %d could each hold the column names, since row 1 of column %q would hold %q, which is not a number: "+
		"use dataset.WithSkipLines(%d) if the first is a title, dataset.WithoutLines(%d) if the second holds units, or dataset.WithHeader(true) if it is data",
		upper.line, lower.line, shorten(upper.cells[j]), shorten(lower.cells[j]), lower.line-1, lower.line)
}

// firstData returns the index of the first full row with a number or, if there is none, the first full row.
func (h headerSearch) firstData() int {
	// Names fill their row, so sparser rows above them are details of the export.
	namesLine := 0
	if full := slices.IndexFunc(h.records, func(r record) bool { return h.spans(r) && r.filled() >= h.used }); full >= 0 {
		if numbers, words := h.tally(h.records[full]); numbers == 0 && words > 0 && h.firstSpanningNames() == full {
			namesLine = h.records[full].line
		}
	}
	at := slices.IndexFunc(h.records, func(r record) bool {
		numbers, _ := h.tally(r)
		return numbers > 0 && h.spans(r) && r.line > namesLine
	})
	if at < 0 {
		return h.firstSpanning()
	}
	// Rows with gaps belong to the data too.
	for at > 0 && len(h.records[at-1].cells) == h.width {
		if _, words := h.tally(h.records[at-1]); words > 0 || h.isPaddedTitle(h.records[at-1]) {
			break
		}
		at--
	}
	return at
}

func (h headerSearch) isPaddedTitle(r record) bool {
	return h.width > 1 && r.filled() == 1 && r.cells[0] != "" && !isNumber(r.cells[0]) && !h.isMissing(r.cells[0]) && !h.recurs(r, 0)
}

func (h headerSearch) firstSpanningNames() int {
	return slices.IndexFunc(h.records, func(r record) bool { return h.spans(r) && !r.hasNumber() })
}

func (h headerSearch) firstSpanning() int { return max(0, slices.IndexFunc(h.records, h.spans)) }

// recurs reports whether another row has the same cell in column j.
func (h headerSearch) recurs(r record, j int) bool {
	return slices.ContainsFunc(h.records, func(other record) bool {
		return other.line != r.line && j < len(other.cells) && other.cells[j] == r.cells[j]
	})
}

// nameRows returns the last block of adjacent rows that could hold the names.
func (h headerSearch) nameRows(above []record) []record {
	var block []record
	for _, r := range above {
		if _, words := h.tally(r); words == 0 || !h.spans(r) {
			continue
		}
		if len(block) > 0 && (r.line > block[len(block)-1].line+1 || block[len(block)-1].filled() < r.filled()) {
			block = nil
		}
		block = append(block, r)
	}
	if h.skipLines != nil && len(block) > 0 && h.spans(above[0]) {
		return above[:1]
	}
	return block
}

// checkNothingLost refuses to take a row of numbers above the header for a title.
func (h headerSearch) checkNothingLost(header record) error {
	for _, r := range h.records {
		if r.line < header.line && r.filled() > 0 && !slices.ContainsFunc(r.cells, func(cell string) bool { return cell != "" && !isNumber(cell) }) {
			return fmt.Errorf("line %d holds numbers but stands above the names in line %d; if it is a title, use dataset.WithSkipLines(%d)", r.line, header.line, header.line-1)
		}
	}
	return nil
}

// checkTitles refuses rows above a table with no header that could be broken names or data.
func (h headerSearch) checkTitles(above []record) error {
	for _, r := range above {
		if len(r.cells) == 0 || r.hasNumber() || (r.filled() > 1 && h.sample.delimiter != ' ') {
			return fmt.Errorf("line %d does not have the %d cells of the rows below it; if it is a title, use dataset.WithSkipLines(%d)",
				r.line, h.width, above[len(above)-1].line)
		}
	}
	return nil
}

// holdsNames judges a first row that has numbers in it, or heads a table of text.
func (h headerSearch) holdsNames(first record, below []record) (bool, error) {
	if !slices.Contains(h.numeric, true) {
		for j, cell := range first.cells {
			if cell != "" && h.recurs(first, j) {
				return false, nil
			}
		}
		return true, nil
	}
	start, counts := countsUp(first)
	_, words := h.tally(first)
	switch {
	case counts && start == 0 && first.cells[0] == "" && len(below) > 0:
		return true, nil // pandas numbers its columns, and leaves the index unnamed
	case words > 0, counts && looksNumbered(start, below):
		return false, fmt.Errorf("line %d (%s) could hold column names or data; settle it with dataset.WithHeader(true) or dataset.WithHeader(false)",
			first.line, shorten(strings.Join(first.cells, ", ")))
	}
	return false, nil
}

// countsUp reports whether a row ends in at least two consecutive integers, and holds no other number.
func countsUp(r record) (start int, ok bool) {
	at := slices.IndexFunc(r.cells, isNumber)
	if at < 0 || len(r.cells)-at < 2 {
		return 0, false
	}
	start, _ = strconv.Atoi(r.cells[at])
	for i, cell := range r.cells[at:] {
		if cell != strconv.Itoa(start+i) {
			return 0, false
		}
	}
	return start, true
}

// looksNumbered reports whether a row counting up from start is unlike the rows below: years, or column numbers.
func looksNumbered(start int, below []record) bool {
	if len(below) == 0 || slices.ContainsFunc(below, func(r record) bool { _, counts := countsUp(r); return counts }) {
		return false
	}
	fractions := sample{records: below}.anyCell(func(cell string) bool { return marksOf(cell) != 0 })
	return start >= 1000 || (fractions && (start == 0 || len(below) >= 10))
}

// commentedNames returns the names in a comment right above the data, where numpy.savetxt puts them.
func (h headerSearch) commentedNames(text string, dataLine int) record {
	scan := newScanner(text, h.sample.delimiter)
	for scan.line < dataLine-1 {
		scan.skipLine()
	}
	names, commented := strings.CutPrefix(scan.peekLine(), "#")
	if !commented || h.leavesOut(scan.line) {
		return record{}
	}
	scan.rest = names
	r, err := scan.next(nil)
	if err != nil || len(r.cells) != h.width || r.hasNumber() || (h.width == 1 && strings.Contains(r.cells[0], " ")) {
		return record{}
	}
	if r.cells[0] == "" {
		r.cells[0] = "#"
	}
	return r
}
