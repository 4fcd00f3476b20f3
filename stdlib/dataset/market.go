package dataset

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"
)

const marketBanner = "%%MatrixMarket"

func isMarket(text string) bool {
	text = strings.TrimLeft(text, " \t\n")
	return strings.EqualFold(text[:min(len(text), len(marketBanner))], marketBanner)
}

// marketReader reads the Matrix Market exchange format.
type marketReader struct {
	scan       scanner
	checkShape func(rows, cols int) error
	cells      []string // of the current line
	line       int
	coordinate bool
	pattern    bool
	mirror     float64 // what an entry is multiplied by across the diagonal; 0 in a general matrix
	rows, cols int
	entries    int
}

func parseMarket(text string) (*mat.Dense, error) {
	r := marketReader{scan: newScanner(text, ' '), checkShape: checkShape}
	m, err := r.read()
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", r.line, err)
	}
	return m, nil
}

func (r *marketReader) read() (*mat.Dense, error) {
	if err := r.readBanner(); err != nil {
		return nil, err
	}
	if err := r.readSize(); err != nil {
		return nil, err
	}
	m := mat.NewDense(r.rows, r.cols, nil)
	fill := func(m *mat.Dense) error { return r.readArray(func(i, j int, x float64) { r.set(m, i, j, x) }) }
	if r.coordinate {
		fill = r.readCoordinates
	}
	if err := fill(m); err != nil {
		return nil, err
	}
	return m, r.readEnd()
}

func (r *marketReader) readEnd() error {
	if r.skipComments(); !r.scan.done() {
		r.line = r.scan.line
		return fmt.Errorf("there are more entries than the %d declared", r.entries)
	}
	return nil
}

func (r *marketReader) readBanner() error {
	for !r.scan.done() && r.scan.peekLine() == "" {
		r.scan.skipLine()
	}
	r.line = r.scan.line
	words := strings.Fields(strings.ToLower(fmt.Sprintf("%.100s", r.scan.peekLine())))
	r.scan.skipLine()
	if len(words) != 5 || words[1] != "matrix" ||
		!slices.Contains([]string{"array", "coordinate"}, words[2]) ||
		!slices.Contains([]string{"real", "double", "integer", "unsigned-integer", "pattern"}, words[3]) ||
		!slices.Contains([]string{"general", "symmetric", "skew-symmetric"}, words[4]) {
		return fmt.Errorf("the banner is %q, but must be %s matrix array|coordinate real|integer|pattern general|symmetric|skew-symmetric",
			strings.Join(words, " "), marketBanner)
	}
	r.coordinate, r.pattern = words[2] == "coordinate", words[3] == "pattern"
	r.mirror = map[string]float64{"symmetric": 1, "skew-symmetric": -1}[words[4]]
	return nil
}

func (r *marketReader) readSize() error {
	size := make([]int, 2, 3)
	if r.coordinate {
		size = size[:3]
	}
	if err := r.nextLine(len(size)); err != nil {
		return err
	}
	for i := range size {
		var err error
		if size[i], err = r.integer(i, 0, math.MaxInt); err != nil {
			return err
		}
	}
	r.rows, r.cols = size[0], size[1]
	if err := r.checkShape(r.rows, r.cols); err != nil {
		return err
	}
	switch {
	case r.mirror != 0 && r.rows != r.cols:
		return fmt.Errorf("a symmetric matrix cannot be %d×%d", r.rows, r.cols)
	case r.coordinate:
		r.entries = size[2]
	case r.mirror == 0:
		r.entries = r.rows * r.cols
	default:
		r.entries = r.rows * (r.rows + int(r.mirror)) / 2
	}
	if lines := strings.Count(r.scan.rest, "\n") + 1; lines < r.entries {
		return fmt.Errorf("%d entries are declared, but the file ends before them", r.entries)
	}
	return nil
}

// readArray goes down each column, from the diagonal if the rest is its mirror image.
func (r *marketReader) readArray(visit func(i, j int, x float64)) error {
	for j := range r.cols {
		for i := range r.rows {
			if (r.mirror != 0 && i < j) || (r.mirror < 0 && i == j) {
				continue
			}
			if err := r.nextLine(1); err != nil {
				return err
			}
			x, err := r.value(0)
			if err != nil {
				return err
			}
			visit(i, j, x)
		}
	}
	return nil
}

func (r *marketReader) readCoordinates(m *mat.Dense) error {
	for range r.entries {
		i, j, x, err := r.nextEntry()
		if err != nil {
			return err
		}
		if r.mirror != 0 && m.At(i, j) != 0 {
			return fmt.Errorf("entry (%d, %d) is given twice; a symmetric file holds one triangle", i+1, j+1)
		}
		sum := m.At(i, j) + x // as SciPy and R read a repeated entry
		if math.IsInf(sum, 0) {
			return fmt.Errorf("the values given for entry (%d, %d) have no finite sum", i+1, j+1)
		}
		r.set(m, i, j, sum)
	}
	return nil
}

func (r *marketReader) nextEntry() (i, j int, x float64, err error) {
	cells := 3
	if r.pattern {
		cells, x = 2, 1
	}
	if err = r.nextLine(cells); err == nil {
		i, err = r.integer(0, 1, r.rows)
	}
	if err == nil {
		j, err = r.integer(1, 1, r.cols)
	}
	if err == nil && !r.pattern {
		x, err = r.value(2)
	}
	return i - 1, j - 1, x, err
}

func (r *marketReader) set(m *mat.Dense, i, j int, x float64) {
	if r.mirror != 0 {
		m.Set(j, i, r.mirror*x)
	}
	m.Set(i, j, x)
}

func (r *marketReader) skipComments() {
	for !r.scan.done() {
		if line := r.scan.peekLine(); line != "" && line[0] != '%' {
			return
		}
		r.scan.skipLine()
	}
}

func (r *marketReader) nextLine(cells int) error {
	if r.skipComments(); r.scan.done() {
		return errors.New("the file ends before all that it declares")
	}
	r.line = r.scan.line
	row, err := r.scan.next(r.cells)
	if err != nil {
		return errors.Unwrap(err) // the caller names the line
	}
	if r.cells = row.cells; len(r.cells) != cells {
		return fmt.Errorf("it has %d values where %d belong", len(r.cells), cells)
	}
	return nil
}

func (r *marketReader) integer(at, least, most int) (int, error) {
	n, err := strconv.Atoi(r.cells[at])
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%q is not an integer from %d to %d", shorten(r.cells[at]), least, most)
	}
	return n, nil
}

func (r *marketReader) value(at int) (float64, error) {
	x, ok := parsePlain(r.cells[at])
	if !ok {
		return 0, fmt.Errorf("%q is not a finite number", shorten(r.cells[at]))
	}
	return x, nil
}

// writeMarket uses the coordinate layout, since R's readMM reads no other.
func writeMarket(w io.Writer, m mat.Matrix) error {
	rows, cols := m.Dims()
	entries := 0
	for i := range rows {
		for j := range cols {
			if m.At(i, j) != 0 {
				entries++
			}
		}
	}
	_, err := fmt.Fprintf(w, "%s matrix coordinate real general\n%d %d %d\n", marketBanner, rows, cols, entries)
	for i := 0; i < rows && err == nil; i++ {
		for j := 0; j < cols && err == nil; j++ {
			if x := m.At(i, j); x != 0 {
				_, err = fmt.Fprintln(w, i+1, j+1, x)
			}
		}
	}
	return err
}
