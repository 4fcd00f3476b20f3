package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/internal/atomicfile"
)

// ReadMatrix reads a NumPy .npy file, a Matrix Market file, or a table whose
// columns are all numbers, as [ReadTable] does. The contents decide which,
// not the name. A vector becomes one column. A value that is missing or not
// finite is an error that gives its row and column.
func ReadMatrix(path string, options ...Option) (*mat.Dense, error) {
	data, err := readBytes(path)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(data, npyMagic) {
		m, err := parseNPY(data)
		return m, inFile(path, err)
	}
	s := newSettings(options)
	text, err := decodeText(data, s.encoding)
	if err != nil {
		return nil, inFile(path, err)
	}
	if isMarket(text) {
		m, err := parseMarket(text)
		return m, inFile(path, err)
	}
	table, err := parseTable(path, text, s)
	if err != nil {
		return nil, err
	}
	return table.Matrix()
}

func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, err)
}

// checkShape refuses a declared shape before anything is allocated for it.
func checkShape(rows, cols int) error {
	switch {
	case rows < 1 || cols < 1:
		return fmt.Errorf("the matrix is %d×%d, but needs at least one row and column", rows, cols)
	case rows > MaxCells/cols:
		return fmt.Errorf("the matrix is %d×%d, which is more than the limit of %d cells", rows, cols, MaxCells)
	}
	return nil
}

func checkFinite(m mat.Matrix) error {
	rows, cols := m.Dims()
	for i := range rows {
		for j := range cols {
			if x := m.At(i, j); math.IsNaN(x) || math.IsInf(x, 0) {
				return fmt.Errorf("row %d, column %d holds %v, which is not a finite number", i+1, j+1, x)
			}
		}
	}
	return nil
}

// WriteMatrix writes m in the format that the path's extension names: .csv or
// .tsv (with no header), .npy, or .mtx. [ReadMatrix] gives back the same numbers.
func WriteMatrix(path string, m mat.Matrix) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		if dense, ok := m.(*mat.Dense); m == nil || (ok && dense == nil) {
			return errors.New("the matrix is nil")
		}
		if err := checkShape(m.Dims()); err != nil {
			return err
		}
		if err := checkFinite(m); err != nil {
			return err
		}
		switch extension := strings.ToLower(filepath.Ext(path)); extension {
		case ".csv":
			return writeDelimited(w, m, ',')
		case ".tsv":
			return writeDelimited(w, m, '\t')
		case ".npy":
			return writeNPY(w, m)
		case ".mtx":
			return writeMarket(w, m)
		default:
			return fmt.Errorf("the extension is %q, but must be .csv, .tsv, .npy or .mtx", extension)
		}
	})
}

func writeDelimited(w io.Writer, m mat.Matrix, delimiter byte) error {
	rows, cols := m.Dims()
	var line []byte
	for i := range rows {
		line = line[:0]
		for j := range cols {
			start := len(line)
			line = strconv.AppendFloat(line, m.At(i, j), 'g', -1, 64)
			if i == 0 && !bytes.ContainsAny(line[start:], ".e") {
				line = append(line, ".0"...) // a first row of 0,1,2 could be taken for names
			}
			line = append(line, delimiter)
		}
		line[len(line)-1] = '\n'
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return nil
}
