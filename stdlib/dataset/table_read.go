package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Limits on a table or a matrix, beside [MaxFileBytes].
const (
	MaxCells   = 100_000_000
	MaxColumns = 100_000
)

// ReadTable reads a table of delimited text. It works out the delimiter, the
// decimal mark and the header, and passes over titles, comments and empty
// rows; the table's summary counts them. Columns with no names are called
// V1, V2 and so on.
func ReadTable(path string, options ...Option) (*Table, error) {
	s := newSettings(options)
	text, err := readText(path, s.encoding)
	if err != nil {
		return nil, err
	}
	return parseTable(path, text, s)
}

func parseTable(path, text string, s settings) (*Table, error) {
	r := tableReader{source: &source{path: path, settings: s}}
	if err := r.read(text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	rows := make([]int32, len(r.lines))
	for i := range rows {
		rows[i] = int32(i)
	}
	return &Table{source: r.source, rows: rows}, nil
}

// tableReader fills a source.
type tableReader struct {
	*source
	titles, comments, blanks, unwanted omission
}

// omission counts the lines that were left out for one reason.
type omission struct {
	count int
	first []int
}

func (o *omission) add(line int) {
	if o.count++; o.count <= 5 {
		o.first = append(o.first, line)
	}
}

func (o omission) describe(what string) []string {
	if o.count == 0 {
		return nil
	}
	lines := strings.ReplaceAll(strings.Trim(fmt.Sprint(o.first), "[]"), " ", ", ")
	if o.count > len(o.first) {
		lines += ", …"
	}
	return []string{fmt.Sprintf("Left out %d %s: %s %s.", o.count, strings.Replace(what, "row", plural(o.count, "row"), 1), plural(o.count, "line"), lines)}
}

func plural(count int, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}

func (r *tableReader) read(text string) error {
	if err := r.settings.checkTableOptions(); err != nil {
		return err
	}
	text = strings.TrimRight(text, "\n")
	if line, _, _ := strings.Cut(text, "\n"); len(line) == len("sep=;") && strings.HasPrefix(line, "sep=") && r.settings.delimiter == 0 {
		r.settings.delimiter = rune(line[4])
		WithoutLines(1)(&r.settings)
	}
	var err error
	if r.layout, err = findLayout(text, r.settings); err != nil {
		return err
	}
	if err := r.reserve(text); err != nil {
		return err
	}
	if err := r.readRows(text); err != nil {
		return err
	}
	if len(r.lines) == 0 {
		return errNoRows
	}
	if err := r.nameColumns(); err != nil {
		return err
	}
	r.findMarks()
	r.notes = slices.Concat(r.titles.describe("row above the table"), r.comments.describe("comment row"),
		r.blanks.describe("empty row"), r.unwanted.describe("row as asked"), r.dropTotals().describe("row of totals"))
	return nil
}

func (s settings) checkTableOptions() error {
	switch {
	case s.decimal != 0 && s.decimal != '.' && s.decimal != ',':
		return fmt.Errorf("the decimal mark is %q, but must be '.' or ','", s.decimal)
	case s.delimiter < 0 || s.delimiter > unicode.MaxASCII || strings.ContainsRune("\"\r\n", s.delimiter):
		return fmt.Errorf("the delimiter is %q, but must be an ASCII character other than a quotation mark or a line end", s.delimiter)
	case s.skipLines != nil && *s.skipLines < 0:
		return fmt.Errorf("the number of lines to skip is %d, but cannot be negative", *s.skipLines)
	}
	return nil
}

func (s settings) leavesOut(line int) bool {
	return (s.skipLines != nil && line <= *s.skipLines) || s.without[line]
}

// mayBeComment excepts spreadsheets' error values, such as #N/A and #DIV/0!.
func (s settings) mayBeComment(line string) bool {
	if s.comments != nil {
		return *s.comments && strings.HasPrefix(line, "#")
	}
	rest, hash := strings.CutPrefix(line, "#")
	return hash && !slices.ContainsFunc([]string{"N/A", "DIV/0!", "VALUE!", "REF!", "NUM!", "NAME?", "NULL!"},
		func(value string) bool { return strings.HasPrefix(rest, value) })
}

func (s settings) isMissing(cell string) bool {
	return isMissing(cell) || slices.Contains(s.missing, cell)
}

var errTooManyCells = fmt.Errorf("it has more cells than the limit of %d", MaxCells)

// reserve makes room for the cells, or refuses them before they are read.
func (r *tableReader) reserve(text string) error {
	lines := strings.Count(text, "\n") + 1
	cells := len(text)/2 + 1
	if r.delimiter != ' ' {
		cells = lines + strings.Count(text, string(r.delimiter))
	}
	if cells = min(cells, lines*r.width); cells > MaxCells+r.width {
		return errTooManyCells
	}
	r.cells = make([]string, 0, cells)
	return nil
}

func (r *tableReader) readRows(text string) error {
	var buffer []string
	for scan := newScanner(text, r.delimiter); !scan.done(); {
		if r.skips(&scan) {
			continue
		}
		row, err := scan.next(buffer)
		if err != nil {
			return err
		}
		buffer = row.cells
		switch {
		case row.line == r.header.line:
		case row.blank():
			r.blanks.add(row.line)
		default:
			if err := r.addRow(row); err != nil {
				return err
			}
		}
	}
	return nil
}

// skips steps over a line that is no part of the table, and counts it.
func (r *tableReader) skips(scan *scanner) bool {
	switch {
	case scan.line == r.header.line && scan.line >= r.firstLine:
		return false
	case scan.line == r.header.line:
	case r.settings.leavesOut(scan.line):
		r.unwanted.add(scan.line)
	case r.settings.mayBeComment(scan.peekLine()) && !r.couldBeRow(*scan):
		r.comments.add(scan.line)
	case scan.line < r.firstLine && !r.settings.mayBeComment(scan.peekLine()):
		r.titles.add(scan.line)
	default:
		return false
	}
	scan.skipLine()
	return true
}

// couldBeRow reports whether a line that starts with # has the shape of a row of data.
func (r *tableReader) couldBeRow(scan scanner) bool {
	scan.rest = scan.peekLine()
	if r.settings.comments != nil || strings.HasPrefix(scan.rest, "# ") || scan.line < r.header.line {
		return false
	}
	row, err := scan.next(nil)
	return err == nil && len(row.cells) == r.width && row.hasNumber()
}

func (r *tableReader) addRow(row record) error {
	if !row.quoted && r.settings.mayBeComment(row.cells[0]) {
		return fmt.Errorf("line %d starts with # but has the cells of a row; settle it with dataset.WithComments(true) or dataset.WithComments(false)", row.line)
	}
	if len(row.cells) < r.width || slices.ContainsFunc(row.cells[r.width:], isFilled) {
		return fmt.Errorf("line %d has %d %s where the table has %d, split at %q; if it is not data, use dataset.WithoutLines(%d), and for another delimiter dataset.WithDelimiter",
			row.line, len(row.cells), plural(len(row.cells), "cell"), r.width, r.delimiter, row.line)
	}
	if len(r.cells)+r.width > MaxCells {
		return errTooManyCells
	}
	r.cells = append(r.cells, row.cells[:r.width]...)
	r.lines = append(r.lines, int32(row.line))
	return nil
}

// nameColumns gives every column a name of its own, and sets row names and empty columns aside.
func (r *tableReader) nameColumns() error {
	names, err := r.alignHeader()
	if err != nil {
		return err
	}
	uses := map[string]int{}
	for _, name := range names {
		uses[name]++
	}
	for j, name := range names {
		empty := name == "" && r.isEmptyColumn(j)
		switch {
		case empty && (r.header.cells != nil || j == r.width-1):
			continue
		case name == "" && j == 0 && r.header.cells != nil && r.width > 1 && r.couldNameRows():
			r.hasRowNames = true
			continue
		case name == "":
			name = "V" + strconv.Itoa(j+1)
		case uses[name] > 1:
			name = fmt.Sprintf("%s (%d)", name, j+1)
		}
		r.columns = append(r.columns, column{name: name, at: j})
	}
	if len(r.columns) == 0 {
		return errNoRows
	}
	return nil
}

// alignHeader returns one name, perhaps empty, for each cell of a row.
func (r *tableReader) alignHeader() ([]string, error) {
	names := r.header.cells
	switch {
	case names == nil:
		return make([]string, r.width), nil
	case len(names) >= r.width && !slices.ContainsFunc(names[r.width:], isFilled):
		return names[:r.width], nil
	case len(names) == r.width-1 && r.isEmptyColumn(r.width-1):
		return append(names, ""), nil
	case len(names) == r.width-1 && r.couldNameRows():
		return append([]string{""}, names...), nil
	}
	err := fmt.Errorf("line %d has %d names, but the rows have %d cells; if it is a title, use dataset.WithSkipLines(%d)",
		r.header.line, len(names), r.width, r.header.line)
	if r.delimiter == ',' {
		err = errors.Join(err, errors.New("if the numbers have decimal commas, save the file with another delimiter"))
	}
	return nil, err
}

func (r *tableReader) isEmptyColumn(j int) bool {
	for i := range r.lines {
		if r.cell(i, j) != "" {
			return false
		}
	}
	return true
}

// couldNameRows reports whether the first cells are distinct, and no measurements.
func (r *tableReader) couldNameRows() bool {
	seen := make(map[string]struct{}, len(r.lines))
	for i := range r.lines {
		name := r.cell(i, 0)
		if seen[name] = struct{}{}; len(seen) <= i || marksOf(name) != 0 {
			return false
		}
	}
	return true
}

// findMarks notes how each column writes numbers, and how the table does.
func (r *tableReader) findMarks() {
	for c := range r.columns {
		column := &r.columns[c]
		for i := range r.lines {
			cell := r.cell(i, column.at)
			if !column.marks.settled() || (strings.Contains(cell, ",") && strings.Contains(cell, ".")) {
				column.marks |= marksOf(cell)
			}
		}
		r.marks |= column.marks
	}
}

// dropTotals leaves out a last row that calls itself a total and is the sum of a column.
func (r *tableReader) dropTotals() (dropped omission) {
	last := len(r.lines) - 1
	isLabel := func(cell string) bool {
		return slices.Contains([]string{"total", "totals", "sum", "grand total"}, strings.ToLower(strings.TrimSuffix(cell, ":")))
	}
	if last < 2 || !slices.ContainsFunc(r.cells[last*r.width:], isLabel) || slices.ContainsFunc(r.cells[:last*r.width], isLabel) {
		return dropped
	}
	for _, c := range r.columns {
		sum := 0.0
		for i := range last {
			x, _ := r.number(i, c) // as in a spreadsheet, only numbers add to the sum
			sum += x
		}
		if total, err := r.number(last, c); err == nil && total != 0 && math.Abs(sum-total) <= 1e-3*math.Abs(total) {
			dropped.add(int(r.lines[last]))
			r.lines = r.lines[:last]
			break
		}
	}
	return dropped
}
