package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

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
