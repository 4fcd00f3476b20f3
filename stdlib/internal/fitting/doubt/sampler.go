package doubt

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/internal/fastblas"
	"github.com/planted/planted/stdlib/internal/fitting/counts"
	"github.com/planted/planted/stdlib/internal/fitting/em"
	"github.com/planted/planted/stdlib/internal/solve"
)

// sampler holds, in each of its slices, an entry for every row and label.
type sampler struct {
	*em.Data
	fit     *em.Fit
	values  [][]float64
	weights []float64
	offset  []float64 // what the fit knows of a label's log-odds, and the clouds do not
}

// run returns the mean probabilities of some sweeps, or nil if the arithmetic breaks down.
func (s *sampler) run(ctx context.Context, sweeps int, rng *rand.Rand) []float64 {
	k, likeliest := s.K, s.fit.Labels()
	prior := s.prior()
	if prior == nil {
		return nil
	}
	flat := s.gather(s.flattened(prior), s.fit.Probabilities)
	if flat == nil {
		return nil
	}
	s.calibrate(flat, likeliest)
	labels, chances := make([]int, s.N), make([]float64, s.N*k)
	for j := range labels {
		labels[j] = counts.Pick(s.fit.Probabilities[j*k:][:k], rng.Float64())
		chances[j*k+labels[j]] = 1
	}
	clouds, mean := s.gather(prior, chances), make([]float64, s.N*k)
	for sweep := -sweeps / 4; sweep < sweeps && clouds != nil; sweep++ {
		for j, a := range labels {
			if j%256 == 0 && ctx.Err() != nil {
				return nil
			}
			row, at := chances[j*k:][:k], j*k
			clouds[a].add(s.values[at+a], s.weights[at+a], -1)
			for b := range row {
				row[b] = s.together()*clouds[b].predict(s.values[at+b], s.weights[at+b]) + s.offset[at+b]
			}
			if math.IsNaN(counts.Softmax(row)) {
				return nil
			}
			a = counts.Pick(row, rng.Float64())
			clouds[a].add(s.values[at+a], s.weights[at+a], 1)
			labels[j] = a
		}
		if names := s.names(chances); sweep >= 0 {
			for at, chance := range chances {
				mean[at-at%k+names[at%k]] += chance / float64(sweeps)
			}
		}
	}
	if clouds == nil {
		return nil
	}
	return mean
}

// together returns how much more the parameters move a row's odds than its own values show. Sizes per batch call for
// swaps, in which a second row counts too. The figure is from simulation: much more, and single rows run away.
func (s *sampler) together() float64 {
	if s.PerBatch {
		return 1.15
	}
	return 1
}

// names returns the fit's label for each of the sampler's, since groups that overlap can trade places.
func (s *sampler) names(chances []float64) []int {
	costs := fastblas.Mul(mat.NewDense(s.N, s.K, chances).T(), mat.NewDense(s.N, s.K, s.fit.Probabilities)).RawMatrix().Data
	floats.Scale(-1, costs)
	for a := 0; a < s.K && (s.Labels != nil || s.Centers != nil); a++ {
		costs[a*s.K+a] -= float64(s.N)
	}
	return solve.Assign(costs, s.K, slices.Repeat([]int{1}, s.K))
}

// calibrate makes the estimates of the clouds give the fit's odds. A label can be likelier in the fit than
// the row's values say, because other rows would change with it. The values under that label then move towards its centre.
func (s *sampler) calibrate(clouds []cloud, likeliest []int) {
	const lost = -30 // log-odds
	s.offset = make([]float64, s.N*s.K)
	for at := range s.offset {
		j, a := at/s.K, at%s.K
		top := j*s.K + likeliest[j]
		best := clouds[likeliest[j]].estimate(s.values[top], s.weights[top])
		gap, odds := clouds[a].estimate(s.values[at], s.weights[at])-best, math.Log(s.fit.Probabilities[at]/s.fit.Probabilities[top])
		if s.fit.Probabilities[at] <= 0 && s.Allows(j, a) {
			odds = min(gap, lost)
		}
		if odds > gap {
			s.values[at] = clouds[a].approach(s.values[at], s.weights[at], clouds[likeliest[j]].mean, odds-gap)
			gap = clouds[a].estimate(s.values[at], s.weights[at]) - best
		}
		s.offset[at] = odds - s.together()*gap
	}
}
