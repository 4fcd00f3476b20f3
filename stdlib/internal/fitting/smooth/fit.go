// Package smooth fits Gaussian mixtures whose noise is R(θ) ⊗ C, so that
// neighbours predict part of a row's noise.
//
// It climbs by EM. Along a chain the sums over labelings are exact. Elsewhere
// they are taken over a sampler's draws.
package smooth

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/fitting/em"
	"github.com/planted/planted/stdlib/internal/fitting/seeds"
	"github.com/planted/planted/stdlib/internal/noise"
	"github.com/planted/planted/stdlib/internal/parallel"
	"github.com/planted/planted/stdlib/progress"
)

// Fitter fits a family. Noise that is no Kronecker product needs rows with no hidden entry.
type Fitter struct {
	*em.Data
	Family *Family
	Starts int
	Seed   uint64
}

// state is a fit on its way.
type state struct {
	em.Fit
	at     []float64 // θ in the family's coordinates
	labels []int     // where the sampler stands
}

func (f Fitter) rand(stream int) *rand.Rand {
	return rand.New(rand.NewPCG(f.Seed, 2<<32+uint64(stream)))
}

// Search starts from the given labels and from clusterings of what the neighbours do not
// predict of each row. It fits labels that are mixed, and labels that follow their
// neighbours, and returns the better.
func (f Fitter) Search(ctx context.Context, labels []int) (fit *Fit, err error) {
	task := progress.Start(ctx, "Fitting dependent noise", 0)
	defer task.Finish()
	ctx = progress.Mute(ctx)
	h := f.holes()
	if err := h.prime(ctx); err != nil {
		return nil, err
	}
	f = h.Fitter
	labelings, at, err := f.propose(ctx, labels)
	if err != nil {
		return nil, err
	}
	task.Add(1)
	best, others, err := f.searchMixed(ctx, labelings, at)
	if err != nil {
		return nil, err
	}
	task.Add(1)
	var start []int
	if ordered := f.searchOrdered(ctx, labelings, at); ordered != nil && ordered.BIC < best.BIC {
		best, start, others = ordered, ordered.labels, nil // fits that missed the order are no rivals
	}
	if err = h.settle(ctx, best); err != nil {
		return nil, err
	}
	if fit, err = h.assess(ctx, best.Parameters, start); err != nil {
		return nil, err
	}
	fit.Converged = best.Converged
	for _, s := range others {
		if s != nil && s.BIC < best.BIC+f.Nearly() {
			fit.Dispute(&s.Fit, s.BIC-best.BIC)
		}
	}
	return fit, nil
}

// searchMixed gives each start a few rounds, and the best of them the rest. Some of the others may be nil.
func (f Fitter) searchMixed(ctx context.Context, labelings [][]int, at []float64) (best *state, others []*state, err error) {
	const firstRounds, mostRounds = 6, 200
	// Starts keep to equal shares, or a few outlying rows would draw a group to themselves.
	states := make([]*state, len(labelings))
	parallel.For(len(states), func(i int) {
		if s, err := f.fromLabels(ctx, labelings[i], at, f.Sizes == nil && f.K > 1); err == nil {
			states[i], _ = f.climb(ctx, s, firstRounds, f.rand(i))
		}
	})
	first := leader(states)
	if first == nil {
		return nil, nil, cmp.Or(ctx.Err(), em.ErrBreakdown)
	}
	if best, err = f.climb(ctx, first, mostRounds, f.rand(-1)); err == nil && best.EqualShares {
		free := *best
		free.EqualShares = false
		if other, err := f.climb(ctx, &free, mostRounds, f.rand(-1)); err == nil && !f.Lonely(&other.Fit) {
			best = leader([]*state{best, other})
		}
	}
	return best, slices.DeleteFunc(states, func(s *state) bool { return s == first }), err
}

// leader is [em.Best] for states.
func leader(states []*state) (best *state) {
	for _, s := range states {
		if s != nil && (best == nil || em.Best(&best.Fit, &s.Fit) == &s.Fit) {
			best = s
		}
	}
	return best
}

// propose returns labelings to start from, and the θ of noise without groups.
func (f Fitter) propose(ctx context.Context, labels []int) (labelings [][]int, at []float64, err error) {
	if f.K == 1 || f.Family.joint != nil {
		return [][]int{labels}, nil, nil
	}
	alone := f
	alone.Data = f.Ungrouped()
	one, err := alone.fromLabels(ctx, make([]int, f.N), nil, false)
	if err != nil {
		return nil, nil, err
	}
	labelings = [][]int{labels}
	for _, theta := range slices.CompactFunc([][]float64{one.at, f.Family.strengthen(one.at)}, slices.Equal) {
		rows, err := f.Family.quickly(ctx, theta)
		if err != nil {
			return nil, nil, err
		}
		labelings = append(labelings, f.clusterings(ctx, unpredicted(rows, f.X))...)
	}
	if f.Family.detrend != nil {
		labelings = append(labelings, f.clusterings(ctx, f.Family.detrend(f.X))...)
	}
	return seeds.Distinct(labelings), one.at, ctx.Err()
}

// clusterings returns that of k-means and that of a mixture. Rows that are too alike give none.
func (f Fitter) clusterings(ctx context.Context, x *mat.Dense) (labelings [][]int) {
	tame, _ := seeds.Tame(x)
	filtered := em.New(em.Given{X: tame, K: f.K, Rounding: f.Rounding, Floor: f.Floor, Labels: f.Labels, Within: f.Within})
	labelings, _ = filtered.Propose(ctx, tame, seeds.Plan{K: f.K, Starts: 1, Seed: f.Seed, Uncorrelated: true})
	if fit, err := filtered.Search(ctx, em.Plan{Shapes: []em.Shape{em.Shared}, Gaussian: true, Starts: (f.Starts + 1) / 2, Seed: f.Seed}, math.Inf(1)); err == nil {
		labelings = append(labelings, fit.Labels())
	}
	for _, labels := range labelings {
		f.Arrange(labels)
	}
	return labelings
}

// unpredicted returns each row less what the other rows predict of it.
func unpredicted(rows precision, x *mat.Dense) *mat.Dense {
	n, r := x.Dims()
	left := mat.NewDense(n, r, nil)
	rows.Solve(left.RawMatrix().Data, x.RawMatrix().Data, r)
	for j := range n {
		floats.Scale(1/rows.Precision(j, j), left.RawRowView(j))
	}
	return left
}

// fromLabels fits the parameters as if the labels were known. The search for θ begins at the given one, which may be nil.
func (f Fitter) fromLabels(ctx context.Context, labels []int, at []float64, equalShares bool) (*state, error) {
	s := &state{at: at, labels: slices.Clone(labels)}
	s.EqualShares = equalShares
	return s, f.maximise(ctx, s, f.expectDraws([][]int{labels}), true)
}

// climb returns s after some rounds of EM, with its likelihood and rough probabilities.
func (f Fitter) climb(ctx context.Context, from *state, rounds int, rng *rand.Rand) (*state, error) {
	s := *from
	s.labels = slices.Clone(s.labels)
	rows, err := f.Family.quickly(ctx, s.at)
	if err != nil {
		return nil, err
	}
	if _, chain := rows.(noise.Autoregressive); chain {
		err = f.climbChain(ctx, &s, rounds)
	} else {
		err = f.climbField(ctx, &s, rounds, rng)
	}
	if err != nil {
		return nil, err
	}
	return &s, nil
}
