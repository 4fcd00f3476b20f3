package graphfile

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/planted/planted/stdlib/dataset/internal/delimited"
	"github.com/planted/planted/stdlib/dataset/internal/message"
	"github.com/planted/planted/stdlib/dataset/internal/number"
)

// judgeWeights works out from the first rows how weights are written, and doubts those that look like times.
func (r *edgeListReader) judgeWeights(first []delimited.Record) error {
	var marks number.Marks
	for _, row := range first {
		marks.Add(r.weightCell(row.Cells))
	}
	r.notation = number.NewReader(r.rows.settings.Decimal, r.rows.delimiter, marks, marks)
	column, rows := "V3", first
	if r.header.Cells != nil {
		column, rows = r.weightCell(r.header.Cells), first[1:]
	}
	if (column == "V3" || column == "2") && r.Weights == "" && !r.Unweighted && r.couldBeTimes(rows) {
		return message.AtLine(rows[0].Line, "its third cell could be a time or a weight; settle it with dataset.WithoutWeights() or dataset.WithWeights(%q)", column)
	}
	return nil
}

// couldBeTimes reports whether the weights are huge like Unix times, large and close together like
// years and dates, or whole numbers that only rise, as in a log.
func (r *edgeListReader) couldBeTimes(rows []delimited.Record) bool {
	var values []float64
	whole := true
	for _, row := range rows {
		x, err := r.notation.Read(r.weightCell(row.Cells))
		if err != nil {
			return false
		}
		values, whole = append(values, x), whole && x == math.Trunc(x)
	}
	if len(values) == 0 {
		return false
	}
	least, greatest := slices.Min(values), slices.Max(values)
	return least > 1e8 || least >= 1500 && greatest <= 1.25*least || whole && slices.IsSorted(values) && len(slices.Compact(values)) >= 20
}

var dictionaryEntry = regexp.MustCompile(`['"]([^'"]+)['"]: *([^,} ]+)`)

func (r *edgeListReader) weightOf(cells []string) (float64, error) {
	if last := cells[len(cells)-1]; len(cells) > 2 && isDictionary(last) && r.header.Cells == nil {
		var names, values []string
		for _, entry := range dictionaryEntry.FindAllStringSubmatch(last, -1) {
			names, values = append(names, entry[1]), append(values, entry[2])
		}
		return r.weightAmong(names, values)
	}
	cell := r.weightCell(cells)
	missing := r.rows.settings.IsMissing(cell)
	switch {
	case r.header.Cells == nil && len(cells) > 2 && !r.rows.settings.IsMissing(cells[2]) && !number.Valid(cells[2]) && !strings.EqualFold(cells[2], "inf"):
		return 0, fmt.Errorf(`its third cell, %q, is not a weight: quote names that hold spaces, or name the columns "source" and "target"`, message.Shorten(cells[2]))
	case r.header.Cells == nil && len(cells) != r.usual && !r.Unweighted:
		return 0, fmt.Errorf("it has %d cells and the first row has %d, so weights are missing, or this is an adjacency list, which is not read; %s", len(cells), r.usual, weightAdvice)
	case r.weight < 0 || missing && (r.Unweighted || len(cells) == 2 && r.header.Cells == nil):
		return 1, nil
	case missing:
		return 0, errors.New("its weight is missing; " + weightAdvice)
	}
	return r.readWeight(cell, r.notation)
}
