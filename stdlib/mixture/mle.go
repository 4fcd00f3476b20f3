package mixture

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/noise"
	"github.com/planted/planted/stdlib/internal/solve"
)

// DefaultBudget is the work after which the search for the MLE stops, some seconds' worth.
const DefaultBudget = solve.DefaultBudget

// Option changes how the MLE is sought.
type Option func(*solve.Options)

// WithBudget sets the work after which the search stops with the best labels and
// bound that it has. A unit is about one multiplication and addition, so a result
// does not depend on the speed of the machine. Exact methods and a first bound
// run whatever the budget. It panics unless work is positive.
func WithBudget(work int) Option {
	if work < 1 {
		panic(fmt.Errorf("mixture: the budget is %d, but must be positive; the default is %d", work, DefaultBudget))
	}
	return func(o *solve.Options) { o.Budget = work }
}

// WithStart begins the search at the given labels. If they are feasible, the estimate is at least as good.
func WithStart(labels []int) Option {
	labels = append([]int{}, labels...)
	return func(o *solve.Options) { o.Start = labels }
}

func settle(options []Option) solve.Options {
	var settled solve.Options
	for _, option := range options {
		if option != nil {
			option(&settled)
		}
	}
	return settled
}

// UnexplainedError is the error for an observation that no labeling was found to
// explain, because each residual was off the support of singular noise. Its field
// Proved says whether there is none, and Residual is the smallest distance found.
type UnexplainedError = solve.Unexplained

// MLE returns the labels that minimise the Objective for the n×p observation,
// among those with the known sizes.
//
// It uses the exact method for the structure of the noise if there is one.
// Otherwise it reduces, bounds and branches until it has a proof or the budget is
// used up; check the estimate's Optimal. A long search reports its progress on ctx.
// If singular noise cannot explain obs, the error wraps an [*UnexplainedError].
func (m *Model) MLE(ctx context.Context, obs mat.Matrix, options ...Option) (*Estimate, error) {
	settled := settle(options)
	if settled.Start != nil {
		if err := m.labelsError("the start", settled.Start); err != nil {
			return nil, err
		}
	}
	data, err := flatten(obs, m.noise)
	if err != nil {
		return nil, err
	}
	solver := m.idle.Get().(*solve.Solver)
	if !solver.Observe(data) {
		if err := noise.CheckFinite("obs", data, m.P()); err != nil {
			return nil, fmt.Errorf("mixture: %w", err)
		}
	}
	result, err := solver.Solve(ctx, settled)
	observed := solver.Detach()
	m.idle.Put(solver)
	if err != nil {
		return nil, fmt.Errorf("mixture: %w", err)
	}
	return m.describe(data, result, func() *solve.Solver { return observed }), nil
}
