package smooth

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/internal/fitting/counts"
	"github.com/planted/planted/stdlib/internal/noise"
	"github.com/planted/planted/stdlib/internal/parallel"
)

// cohesion is what a neighbour with the same label adds to a label's log-probability in a patch.
const cohesion = 1.0

// searchOrdered fits labels that follow their neighbours, from those labelings that
// already do so. It returns nil if there are none, or if R is known.
func (f Fitter) searchOrdered(ctx context.Context, labelings [][]int, at []float64) *state {
	if f.K == 1 || len(at) == 0 {
		return nil
	}
	rows, err := f.Family.quickly(ctx, at)
	if err != nil {
		return nil
	}
	_, chain := rows.(noise.Autoregressive)
	around, states := f.Family.Neighbours(f.N), make([]*state, len(labelings))
	parallel.For(len(states), func(i int) {
		if chain {
			states[i] = f.runs(ctx, labelings[i], at)
		} else {
			states[i] = f.patches(ctx, labelings[i], at, around, f.rand(-3-i))
		}
	})
	return leader(states)
}

// runs fits labels that form a Markov chain.
func (f Fitter) runs(ctx context.Context, labels []int, at []float64) *state {
	const rounds = 30
	pairs, sizes := make([]float64, f.K*f.K), make([]float64, f.K)
	for j, b := range labels[1:] {
		pairs[labels[j]*f.K+b]++
		sizes[b]++
	}
	follows := logRows(pairs, f.K)
	if floats.Dot(pairs, follows)-floats.Dot(sizes, logRows(sizes, f.K)) < f.clearOrder() {
		return nil
	}
	s, err := f.fromLabels(ctx, labels, at, false)
	if s.Order = follows; err != nil || f.climbChain(ctx, s, rounds) != nil {
		return nil
	}
	return s
}

// clearOrder is the gain in the log-probability of labels from which they are worth fitting as ordered.
func (f Fitter) clearOrder() float64 { return math.Log(float64(f.N)) + float64(f.N)/20 }

// patches finds one labeling in patches. Its likelihood is that of the rows and
// those labels together, which is no more than the sum over all labelings.
func (f Fitter) patches(ctx context.Context, start []int, at []float64, around [][]int32, rng *rand.Rand) *state {
	const rounds, sweeps, loyalty = 4, 10, 2
	if logPatches(start, around, f.K)+float64(f.N)*math.Log(float64(f.K)) < f.clearOrder() {
		return nil
	}
	// The labels are first smoothed without the noise, which could absorb them while they are ragged.
	labels, scores := slices.Clone(start), make([]float64, f.K)
	for sweep := range 2 * sweeps {
		for j, first := range start {
			clear(scores)
			scores[first] = loyalty
			if lean(scores, around[j], labels, 1+float64(sweep)/4); f.Labels == nil || f.Labels[j] < 0 {
				counts.Softmax(scores)
				labels[j] = counts.Pick(scores, rng.Float64())
			}
		}
	}
	for round := 0; ; round++ {
		s, err := f.fromLabels(ctx, labels, at, false)
		if err != nil {
			return nil
		}
		at, s.Order = s.at, []float64{cohesion}
		v, err := f.quickView(ctx, s)
		if err != nil {
			return nil
		}
		sampler := f.newSampler(v, labels, rng)
		if round == rounds {
			s.Score(f.Data, sampler.logJoint+logPatches(labels, around, f.K))
			s.Converged = true
			return s
		}
		for sweep := range sweeps {
			sampler.sweep(func(j int, scores []float64) { lean(scores, around[j], labels, 1+float64(sweep)/2) }, nil)
		}
	}
}

// lean favours the labels of some neighbours, and then multiplies the scores by sharpness.
func lean(scores []float64, neighbours []int32, labels []int, sharpness float64) {
	for _, i := range neighbours {
		scores[labels[i]] += cohesion
	}
	floats.Scale(sharpness, scores)
}

// sumPatches returns each row's probabilities, and the log-density of the rows and the labels at which it starts.
func (f Fitter) sumPatches(s *sampler) (probabilities []float64, logLikelihood float64) {
	around, sweeps := f.Family.Neighbours(f.N), f.sweeps(20, 100)
	probabilities, logLikelihood = make([]float64, f.N*f.K), s.logJoint+logPatches(s.labels, around, f.K)
	for sweep := range 2 * sweeps {
		if sweep == sweeps {
			clear(probabilities)
		}
		s.sweep(func(j int, scores []float64) { lean(scores, around[j], s.labels, 1) }, probabilities)
	}
	floats.Scale(1/float64(sweeps), probabilities)
	return probabilities, logLikelihood
}

// logPatches returns the log-probability of labels that each lean towards those of
// their earlier neighbours, as strongly as suits them best.
func logPatches(labels []int, around [][]int32, k int) float64 {
	highest, scores := math.Inf(-1), make([]float64, k)
	for _, strength := range []float64{0.25, 0.5, 1, 1.5, 2, 3, 4} {
		sum := 0.0
		for j, a := range labels {
			clear(scores)
			for _, i := range around[j] {
				if int(i) < j {
					scores[labels[i]] += strength
				}
			}
			sum += scores[a]
			sum -= counts.Softmax(scores)
		}
		highest = max(highest, sum)
	}
	return highest
}
