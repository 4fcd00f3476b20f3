package blockfit

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/planted/planted/stdlib/internal/parallel"
)

// attempt gives a fit that uses all k groups, or one without labels if it has none to offer.
type attempt func(ctx context.Context, k int, rng *rand.Rand) (Fit, error)

func each(fits []Fit, step func(context.Context, Fit, int, *rand.Rand) (Fit, error)) (attempts []attempt) {
	for _, f := range fits {
		attempts = append(attempts, func(ctx context.Context, k int, rng *rand.Rand) (Fit, error) { return step(ctx, f, k, rng) })
	}
	return attempts
}

// run gives each attempt a stream of its own, so that they can share the cores.
func (s *Search) run(ctx context.Context, attempts []attempt, k int) ([]Fit, error) {
	fits, errs, seed := make([]Fit, len(attempts)), make([]error, len(attempts)), s.rng.Uint64()
	parallel.For(len(attempts), func(i int) {
		fits[i], errs[i] = attempts[i](ctx, k, rand.New(rand.NewPCG(seed, uint64(i))))
		s.task.Add(1)
	})
	return slices.DeleteFunc(fits, func(f Fit) bool { return f.Labels == nil }), cmp.Or(errs...)
}

// improve refines a fit under its form, and again for as long as another form suits the result better.
func (g *Graph) improve(ctx context.Context, fit Fit, k int) (Fit, error) {
	for range 3 {
		form := fit.Form
		labels, err := g.refine(ctx, fit.Labels, k, form)
		if err != nil {
			return Fit{}, err
		}
		if fit = g.Score(labels); fit.Form == form {
			break
		}
	}
	return fit, nil
}
