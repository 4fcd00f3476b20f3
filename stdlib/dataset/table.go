package dataset

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/partition"
	"github.com/planted/planted/stdlib/report"
)

// Table holds the cells of a file, as text until they are asked for as
// numbers or labels. Its methods find a column whatever its case and padding,
// and take spaces, dots and underscores in its name to be the same.
// A Table is immutable and safe to share.
type Table struct {
	source *source
	rows   []int32  // of the source
	notes  []string // on the rows that were dropped
}

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.rows) }

// Dropped returns the number of rows of data that [Table.DropMissing] has left out.
func (t *Table) Dropped() int { return len(t.source.lines) - len(t.rows) }

// Columns returns the names of the columns.
func (t *Table) Columns() []string {
	names := make([]string, len(t.source.columns))
	for i, c := range t.source.columns {
		names[i] = c.name
	}
	return names
}

// RowNames returns the unnamed first column that R and pandas write, or nil.
func (t *Table) RowNames() []string {
	if !t.source.hasRowNames {
		return nil
	}
	return t.texts(0)
}

// Strings returns the cells of a column as text, missing ones included.
func (t *Table) Strings(column string) ([]string, error) {
	c, err := t.source.find(column)
	if err != nil {
		return nil, err
	}
	return t.texts(c.at), nil
}

func (t *Table) texts(at int) []string {
	cells := make([]string, len(t.rows))
	for i, row := range t.rows {
		cells[i] = norm.NFC.String(t.source.cell(int(row), at))
	}
	return cells
}

// DropMissing returns the table without the rows that lack a value in any of
// the columns, or in any column at all if none is named.
func (t *Table) DropMissing(columns ...string) (*Table, error) {
	s := t.source
	chosen, err := s.findAll(columns)
	if err != nil {
		return nil, err
	}
	var dropped omission
	rows := slices.DeleteFunc(slices.Clone(t.rows), func(row int32) bool {
		lacks := slices.ContainsFunc(chosen, func(c column) bool { return s.settings.isMissing(s.cell(int(row), c.at)) })
		if lacks {
			dropped.add(int(s.lines[row]))
		}
		return lacks
	})
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s: every row lacks a value in one of %s", s.path, listNames(chosen))
	}
	return &Table{source: s, rows: rows, notes: slices.Concat(t.notes, dropped.describe("row with missing values"))}, nil
}

// Matrix returns the named columns, or all if none is named, with a row for
// each row of the table. A cell that is missing or not a finite number is an
// error that gives its row and column.
func (t *Table) Matrix(columns ...string) (*mat.Dense, error) {
	chosen, err := t.source.findAll(columns)
	if err != nil {
		return nil, err
	}
	data := make([]float64, 0, len(t.rows)*len(chosen))
	for _, row := range t.rows {
		for _, c := range chosen {
			x, err := t.source.number(int(row), c)
			if err != nil {
				return nil, t.source.cellError(int(row), c, err)
			}
			data = append(data, x)
		}
	}
	return mat.NewDense(len(t.rows), len(chosen), data), nil
}

// Floats returns one column as numbers, with the errors of [Table.Matrix].
func (t *Table) Floats(column string) ([]float64, error) {
	m, err := t.Matrix(column)
	if err != nil {
		return nil, err
	}
	return m.RawMatrix().Data, nil
}

// Labels numbers the distinct values of a column from 0: numbers in rising
// order, and text in order of first appearance. A missing cell is an error.
func (t *Table) Labels(column string) ([]int, error) {
	if numbers, err := t.Floats(column); err == nil && !slices.ContainsFunc(numbers, isTooLongForCode) {
		return ranks(numbers), nil
	}
	c, err := t.source.find(column)
	if err != nil {
		return nil, err
	}
	names := t.texts(c.at)
	if i := slices.IndexFunc(names, t.source.settings.isMissing); i >= 0 {
		return nil, t.source.cellError(int(t.rows[i]), c, errMissing)
	}
	return partition.FromNames(names), nil
}

// isTooLongForCode spots identifiers that would be rounded into each other.
func isTooLongForCode(x float64) bool { return x >= 1<<53 || x <= -1<<53 }

func ranks(numbers []float64) []int {
	rank := map[float64]int{}
	for _, x := range numbers {
		rank[x] = 0
	}
	for i, x := range slices.Sorted(maps.Keys(rank)) {
		rank[x] = i
	}
	labels := make([]int, len(numbers))
	for i, x := range numbers {
		labels[i] = rank[x]
	}
	return labels
}

// Levels returns the value that each of [Table.Labels] stands for.
func (t *Table) Levels(column string) ([]string, error) {
	labels, err := t.Labels(column)
	if err != nil {
		return nil, err
	}
	cells, err := t.Strings(column)
	if err != nil {
		return nil, err
	}
	levels := make([]string, slices.Max(labels)+1)
	for i, label := range slices.Backward(labels) {
		levels[label] = cells[i]
	}
	return levels, nil
}

// Summary shows the first rows, and counts what was left out and what is missing.
func (t *Table) Summary() report.Table {
	const shownRows, shownColumns = 6, 20
	s := t.source
	shown := s.columns[:min(len(s.columns), shownColumns)]
	summary := report.Table{
		Title: fmt.Sprintf("%s: %d %s, %d %s", filepath.Base(s.path),
			len(t.rows), plural(len(t.rows), "row"), len(s.columns), plural(len(s.columns), "column")),
		Columns: t.Columns()[:len(shown)],
	}
	for _, row := range t.rows[:min(len(t.rows), shownRows)] {
		cells := make([]any, len(shown))
		for j, c := range shown {
			cells[j] = shorten(s.cell(int(row), c.at))
		}
		summary.Add(cells...)
	}
	if len(t.rows) > shownRows || len(s.columns) > shownColumns {
		summary.Notes = []string{fmt.Sprintf("Shown: the first %d rows of %d columns.", len(summary.Rows), len(shown))}
	}
	summary.Notes = slices.Concat(summary.Notes, s.notes, t.notes, t.describeMissing(shown))
	return summary
}

func (t *Table) describeMissing(columns []column) []string {
	var counts []string
	for _, c := range columns {
		missing := 0
		for _, row := range t.rows {
			if t.source.settings.isMissing(t.source.cell(int(row), c.at)) {
				missing++
			}
		}
		if missing > 0 {
			counts = append(counts, fmt.Sprintf("%d in %s", missing, shorten(c.name)))
		}
	}
	if counts == nil {
		return nil
	}
	return []string{"Missing values: " + strings.Join(counts, ", ") + "."}
}

// String returns the summary as text.
func (t *Table) String() string { return t.Summary().String() }
