package fitting

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/planted/planted/stdlib/internal/fitting/seeds"
)

const (
	// constantSpread is the spread, as a share of a column's size, that is put down to rounding.
	constantSpread = 1e-14
	// extremeSpread bounds a spread whose square is still far from over- and underflow.
	extremeSpread = 1e140
)

// profile describes a column.
type profile struct {
	low, high      float64 // beyond these, a value is a gross outlier
	mean, variance float64 // with such values pulled in; the variance is 0 if the column is constant
	step           float64 // to which the values seem rounded, or 0
	steps          int     // between the different values
	wild           bool    // there are gross outliers
}

// coarse reports whether one of k groups may well be narrower than a step. It is not so if the column
// could be the groups' names, or has outliers, since intervals would hide how far out those are.
func (p profile) coarse(k int) bool {
	return p.step > 0.4*math.Sqrt(p.variance) && p.steps >= k && !p.wild
}

// profileOf overwrites the column.
func profileOf(column []float64) (profile, error) {
	if column = slices.DeleteFunc(column, math.IsNaN); len(column) == 0 {
		return profile{}, errors.New("has only missing values; leave it out")
	}
	low, high := floats.Min(column), floats.Max(column)
	switch width := high - low; {
	case width <= constantSpread*max(-low, high):
		return profile{low: low, high: high, mean: low}, nil
	case width > extremeSpread || width < 1/extremeSpread:
		return profile{}, fmt.Errorf("runs from %g to %g, so its variance is beyond floating point; rescale it", low, high)
	}
	var p profile
	p.step, p.steps = roundingStep(column)
	p.low, p.high = seeds.Fences(column)
	for j, x := range column {
		if x < p.low || x > p.high {
			column[j], p.wild = min(max(x, p.low), p.high), true
		}
	}
	p.mean, p.variance = stat.PopMeanVariance(column, nil)
	return p, nil
}

// roundingStep returns a typical gap between neighbouring values if many values
// are repeated, and else 0. Gaps widen in the tails, so it takes the lower quartile.
// It also returns the number of gaps.
func roundingStep(column []float64) (step float64, steps int) {
	const mostRows = 2000
	sample := make([]float64, min(len(column), mostRows))
	for j := range sample {
		sample[j] = column[j*len(column)/len(sample)]
	}
	slices.Sort(sample)
	near := constantSpread * 100 * max(-sample[0], sample[len(sample)-1]) // as sums of rounded values are
	var gaps []float64
	for j, x := range sample[1:] {
		if gap := x - sample[j]; gap > min(near, 1e-9*math.Abs(x)) {
			gaps = append(gaps, gap)
		}
	}
	if len(gaps) == 0 || 2*len(gaps) >= len(sample) {
		return 0, len(gaps)
	}
	slices.Sort(gaps)
	return gaps[len(gaps)/4], len(gaps)
}
