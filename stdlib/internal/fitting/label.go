package fitting

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/noise"
	"github.com/planted/planted/stdlib/internal/solve"
)

// label returns the MLE of the labels under s. sizes and start may be nil.
func (f *fitter) label(ctx context.Context, v view, sizes, start []int) ([]int, error) {
	n, r := v.x.Dims()
	if f.K == 1 {
		return make([]int, n), nil
	}
	if f.identity == nil {
		var err error
		if f.identity, err = noise.FactorCovariance(ctx, "I", mat.NewDiagDense(r, slices.Repeat([]float64{1}, r))); err != nil {
			return nil, err
		}
	}
	form := solve.NewForm(v.centers.RawMatrix().Data, noise.New("", v.rows, f.identity), sizes)
	_, labels, err := solveLabels(ctx, form, v.x, start)
	return labels, err
}

// solveLabels is exact where the noise has an exact method. Elsewhere its search
// is cut short, since a proof under estimated parameters is worth little.
func solveLabels(ctx context.Context, form *solve.Form, obs *mat.Dense, start []int) (*solve.Solver, []int, error) {
	const workPerChoice = 500
	solver := form.NewSolver()
	solver.Observe(obs.RawMatrix().Data)
	result, err := solver.Solve(ctx, solve.Options{Start: start, Budget: workPerChoice * form.N * form.K})
	return solver, slices.Clone(result.Labels), err
}
