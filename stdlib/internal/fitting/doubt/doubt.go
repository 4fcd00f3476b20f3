// Package doubt counts the uncertainty of a fit's parameters in the probabilities of its labels.
//
// A fit is too sure of a row because the row helped to make the estimates, and because
// other estimates would do nearly as well. So a Gibbs sampler draws each label from what the other
// rows predict, with the parameters summed out. It sees the rows less their trend as independent,
// and supplies only the change in a row's odds. All else that the odds rest on, such as the
// neighbours' labels or known sizes, stays as the fit has it, so one sampler serves every family.
package doubt

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/internal/fitting/counts"
	"github.com/planted/planted/stdlib/internal/fitting/em"
)

// Probabilities returns those of an assessed fit, with the doubt about its parameters.
// Where that is too slight to be told from the noise of the draws, it returns the fit's own.
func Probabilities(ctx context.Context, d *em.Data, f *em.Fit, seed uint64) ([]float64, error) {
	const slight = 1.15 // a ratio of expected errors
	sweeps := affordableSweeps(d, f)
	if sweeps == 0 {
		return f.Probabilities, nil
	}
	values, weights, err := d.Completed(f)
	if err != nil {
		return nil, err
	}
	s := &sampler{Data: d, fit: f, values: values, weights: weights}
	mean := s.run(ctx, sweeps, rand.New(rand.NewPCG(seed, 3<<32)))
	if mean == nil {
		return f.Probabilities, ctx.Err()
	}
	s.addRivals(mean)
	s.keepSizes(mean)
	own, widened := 0.0, 0.0
	for j, a := range f.Labels() {
		keepLikeliest(mean[j*d.K:][:d.K], f.Probabilities[j*d.K:][:d.K], a)
		own, widened = own+1-f.Probabilities[j*d.K+a], widened+1-mean[j*d.K+a]
	}
	if widened < slight*own+0.01 {
		return f.Probabilities, nil
	}
	return mean, nil
}

// addRivals gives other maxima a say in the rows that they label otherwise. Each maximum owes part of its
// likelihood to chance, the more so the more coordinates its centres have, so only a lead beyond that counts.
func (s *sampler) addRivals(chances []float64) {
	own, labels, total := slices.Clone(chances), s.fit.Labels(), 1.0
	for _, rival := range s.fit.Rivals {
		weight, names := math.Exp(-math.Pow(rival.Behind/(4+float64(s.K*s.R)/5), 2)), s.names(rival.Probabilities)
		for j, label := range labels {
			row, theirs := chances[j*s.K:][:s.K], rival.Probabilities[j*s.K:][:s.K]
			if names[floats.MaxIdx(theirs)] == label {
				floats.AddScaled(row, weight, own[j*s.K:][:s.K])
				continue
			}
			for a, chance := range theirs {
				row[names[a]] += weight * chance
			}
		}
		total += weight
	}
	floats.Scale(1/total, chances)
}

// keepSizes makes probabilities add up to the known sizes again.
func (s *sampler) keepSizes(chances []float64) {
	batches := s.Batches
	if !s.PerBatch {
		batches = [][]int32{make([]int32, s.N)}
		for j := range s.N {
			batches[0][j] = int32(j)
		}
	}
	for g := 0; g < len(batches) && s.Sizes != nil; g++ {
		var scores []float64
		for _, j := range batches[g] {
			for _, chance := range chances[int(j)*s.K:][:s.K] {
				scores = append(scores, math.Log(chance))
			}
		}
		counts.Deck(s.Sizes).Roughly(scores)
		for at, j := range batches[g] {
			copy(chances[int(j)*s.K:], scores[at*s.K:][:s.K])
		}
	}
}

// keepLikeliest moves a row's probabilities towards the fit's own until the fit's label is the likeliest.
// The draws say how sure a label is, but they are too few to choose a better one.
func keepLikeliest(chances, own []float64, label int) {
	const lead = 1e-6
	share := 0.0
	for b, chance := range chances {
		if excess := chance - chances[label]; b != label && excess >= 0 {
			share = max(share, min(1, (excess+lead)/(excess+own[label]-own[b])))
		}
	}
	floats.Scale(1-share, chances)
	floats.AddScaled(chances, share, own)
}

// affordableSweeps returns 0 if the rows are so many that a sweep is dear, and the parameters are well known.
func affordableSweeps(d *em.Data, f *em.Fit) int {
	const work, dearWork, least, enough, most, rowsPerParameter = 6e7, 2e9, 8, 40, 300, 20
	cost := 200 + d.R*d.R
	if f.Shape.Uncorrelated() {
		cost = 200 + 20*d.R
	}
	sweep := float64(d.N) * float64((d.K+2)*cost)
	switch {
	case work/sweep >= enough:
		return min(int(work/sweep), most)
	case d.N > rowsPerParameter*f.Estimated:
		return 0
	}
	return min(max(int(dearWork/sweep), least), enough)
}
