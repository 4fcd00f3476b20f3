package dataset

import (
	"fmt"
	"slices"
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
	if r.hasRowNames {
		r.notes = append(r.notes, "The first cell of each row has no column name, and is taken as the row's name.")
	}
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
