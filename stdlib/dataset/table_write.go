package dataset

import (
	"encoding/csv"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/planted/planted/internal/atomicfile"
	"github.com/planted/planted/internal/spreadsheet"
)

// WriteLabels writes the rows of the original file with one more column, which
// holds a label for each row of t and NA for the rows that were dropped.
// Cells are separated by tabs in a .tsv file; otherwise by semicolons if the
// original's were, or else by commas. Text that a spreadsheet would run as a
// formula gets a leading apostrophe.
func (t *Table) WriteLabels(path, column string, labels []int) error {
	s := t.source
	if len(labels) != len(t.rows) {
		return fmt.Errorf("write %s: there are %d labels for %d rows", path, len(labels), len(t.rows))
	}
	if key := nameKey(column); key == "" || slices.ContainsFunc(t.Columns(), func(name string) bool { return nameKey(name) == key }) {
		return fmt.Errorf("write %s: the labels' column needs a name of its own, and %q is empty or taken", path, column)
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		out := newCSVWriter(w, path)
		if s.delimiter == ';' && out.Comma == ',' {
			out.Comma = ';'
		}
		header := append(t.Columns(), column)
		if s.hasRowNames {
			header = slices.Insert(header, 0, "")
		}
		if err := out.Write(guard(header)); err != nil {
			return err
		}
		var cells []string
		next := 0
		for row := range s.lines {
			label := "NA"
			if next < len(t.rows) && int(t.rows[next]) == row {
				label = strconv.Itoa(labels[next])
				next++
			}
			cells = append(s.appendRow(cells[:0], row), label)
			if err := out.Write(guard(cells)); err != nil {
				return err
			}
		}
		out.Flush()
		return out.Error()
	})
}

func (s *source) appendRow(cells []string, row int) []string {
	if s.hasRowNames {
		cells = append(cells, s.cell(row, 0))
	}
	for _, c := range s.columns {
		cells = append(cells, s.cell(row, c.at))
	}
	return cells
}

// guard makes the cells safe for a spreadsheet, in place.
func guard(cells []string) []string {
	for i, cell := range cells {
		if guarded := spreadsheet.Text(cell); guarded != cell && !isNumber(cell) {
			cells[i] = guarded
		}
	}
	return cells
}

func newCSVWriter(w io.Writer, path string) *csv.Writer {
	out := csv.NewWriter(w)
	if strings.EqualFold(filepath.Ext(path), ".tsv") {
		out.Comma = '\t'
	}
	return out
}
