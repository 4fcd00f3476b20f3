package plotting

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/planted/planted/stdlib/partition"
)

// Observations returns a chart of the rows of obs, marked by label. With one
// column it is drawn against the row's number, and with more than two on the
// first two principal components of the standardised columns.
//
// If truth is not nil, vertices whose label differs from it get a ring. Labels
// are compared as they are; for labels whose names are arbitrary, as from a
// fit, pass [partition.Align](labels, truth).
func Observations(obs mat.Matrix, labels, truth []int) *Figure {
	rows, columns := dims("Observations", obs)
	if len(labels) != rows {
		refuse("Observations: there are %d labels for %d rows", len(labels), rows)
	}
	wrong := differing("Observations", labels, truth)
	f := New()
	switch {
	case rows == 0 || columns == 0:
		return f.Note("There is no data.")
	case columns == 1:
		f.XLabel("vertex").YLabel("observation").addLabelled(indices(rows), mat.Col(nil, 0, obs), labels, wrong)
	case columns == 2:
		f.XLabel("column 0").YLabel("column 1").addLabelled(mat.Col(nil, 0, obs), mat.Col(nil, 1, obs), labels, wrong)
	default:
		scores, shares := principalPlane(obs)
		f.XLabel(fmt.Sprintf("principal component 1 (%.0f%% of variance)", 100*shares[0]))
		f.YLabel(fmt.Sprintf("principal component 2 (%.0f%%)", 100*shares[1]))
		f.addLabelled(mat.Col(nil, 0, scores), mat.Col(nil, 1, scores), labels, wrong)
	}
	if truth != nil {
		if fewest := partition.Errors(labels, truth); fewest < count(wrong) {
			f.Note(fmt.Sprintf("With the labels renamed by partition.Align, %d would be wrong.", fewest))
		}
	}
	return f
}

// differing marks where labels and truth differ. It is nil if truth is.
func differing(function string, labels, truth []int) []bool {
	if truth == nil {
		return nil
	}
	if len(truth) != len(labels) {
		refuse("%s: truth has %d labels and labels has %d; they must have as many", function, len(truth), len(labels))
	}
	wrong := make([]bool, len(labels))
	for i := range wrong {
		wrong[i] = labels[i] != truth[i]
	}
	return wrong
}

func count(marks []bool) int {
	total := 0
	for _, marked := range marks {
		if marked {
			total++
		}
	}
	return total
}

// principalPlane returns the scores on the first two principal components of
// the standardised columns, and each one's share of the variance.
func principalPlane(obs mat.Matrix) (scores *mat.Dense, shares [2]float64) {
	standard := standardised(obs)
	rows, columns := standard.Dims()
	scores = mat.NewDense(rows, 2, nil)
	var svd mat.SVD
	if !svd.Factorize(standard, mat.SVDThinV) {
		refuse("Observations: the principal components could not be computed")
	}
	var directions mat.Dense
	svd.VTo(&directions)
	values, total := svd.Values(nil), mat.Norm(standard, 2)
	for k := 0; k < min(2, rows) && total > 0; k++ {
		direction := mat.NewVecDense(columns, mat.Col(nil, k, &directions))
		if mat.Max(direction) < -mat.Min(direction) { // a component's sign is arbitrary, so fix one
			direction.ScaleVec(-1, direction)
		}
		scores.ColView(k).(*mat.VecDense).MulVec(standard, direction)
		shares[k] = values[k] * values[k] / (total * total)
	}
	return scores, shares
}

func standardised(obs mat.Matrix) *mat.Dense {
	rows, columns := obs.Dims()
	standard := mat.NewDense(rows, columns, nil)
	for j := range columns {
		column := mat.Col(nil, j, obs)
		if i := slices.IndexFunc(column, func(v float64) bool { return !finite(v) }); i >= 0 {
			refuse("Observations: row %d, column %d is %v; principal components need finite numbers", i, j, column[i])
		}
		mean, deviation := stat.PopMeanStdDev(column, nil)
		if nearlyEqual(slices.Min(column), slices.Max(column)) || !(deviation > 0 && finite(deviation)) {
			continue
		}
		for i, v := range column {
			standard.Set(i, j, (v-mean)/deviation)
		}
	}
	return standard
}
