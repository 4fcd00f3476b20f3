package em

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/internal/fitting/counts"
	"github.com/planted/planted/stdlib/internal/fitting/spread"
	"github.com/planted/planted/stdlib/internal/labeling"
)

// branch is labels for the first rows of a batch. Given them, the log-density
// is score + pull·b − bᵀ·precision·b/2, where b is the effect less a first guess.
type branch struct {
	labels    []int
	score     float64
	pull      []float64
	precision spread.Matrix
	value     float64 // with b integrated out
	mean      []float64
}

// sumByLabelings serves Gaussian rows of any shape, with missing values. It goes through the labelings a row
// at a time, and drops those that fall far behind. It reports false for other rows, or after the most steps.
func (v *visitor) sumByLabelings(rows []int32, e *effect, most int) bool {
	const beam = 25
	d := v.data
	if v.Student || d.Gauges != nil {
		return false
	}
	v.scoreRows(rows, e.mean, v.blur)
	root := branch{score: v.logPrior(e.mean), pull: v.between.Inverse.Times(-1).AddProduct(nil, e.mean), precision: v.between.Inverse}
	branches := []branch{root}
	for at, j := range rows {
		if most -= len(branches) * d.K; most < 0 {
			return false
		}
		var next []branch
		top := math.Inf(-1)
		for a, score := range v.probabilities[at*d.K:][:d.K] {
			v.residual(v.e, v.shifted(j), a, d.pattern[j])
			own := branch{labels: []int{a}, score: score, pull: v.precision(a).AddProduct(nil, v.e), precision: v.seenPrecision(a, d.pattern[j])}
			for _, b := range branches {
				if !d.Allows(int(j), a) || d.PerBatch && d.counts(b.labels)[a] == d.Sizes[a] {
					continue
				}
				longer, ok := b.join(own)
				if !ok {
					return false
				}
				next, top = append(next, longer), max(top, longer.value)
			}
		}
		branches = slices.DeleteFunc(next, func(b branch) bool { return !(b.value > top-beam) })
	}
	if len(branches) == 0 {
		return false
	}
	chances, mean := make([]float64, len(branches)), slices.Clone(e.mean)
	for at, b := range branches {
		if chances[at] = b.value; d.PerBatch {
			chances[at] += d.deck().LogChance(d.counts(b.labels))
		}
	}
	v.logLikelihood += counts.Softmax(chances)
	for at, b := range branches {
		floats.AddScaled(mean, chances[at], b.mean)
		for row, a := range b.labels {
			v.out[int(rows[row])*d.K+a] += chances[at]
		}
	}
	e.mean = mean
	return true
}

func (d *Data) counts(labels []int) []int { return labeling.Space{K: d.K}.Counts(labels) }

func (b branch) join(other branch) (branch, bool) {
	both := branch{labels: slices.Concat(b.labels, other.labels), score: b.score + other.score, pull: slices.Clone(b.pull), precision: b.precision.Times(1)}
	floats.Add(both.pull, other.pull)
	both.precision.Add(1, other.precision)
	factored, ok := both.precision.Factor()
	if ok {
		both.mean = factored.Inverse.AddProduct(nil, both.pull)
		both.value = both.score + (floats.Dot(both.mean, both.pull)-factored.LogDet)/2
	}
	return both, ok
}

// seenPrecision returns that of the entries that a pattern has, with zeros for the others.
func (s *density) seenPrecision(a int, pattern int32) spread.Matrix {
	precision, column := s.precision(a).Times(1), make([]float64, s.data.R)
	for _, i := range s.data.gaps[pattern] {
		for l := range column {
			column[l] = precision.At(i, l)
		}
		precision.AddOuter(-1/column[i], column)
	}
	return precision
}
