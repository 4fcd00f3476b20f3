package smooth

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/internal/fastblas"
	"github.com/planted/planted/stdlib/internal/fitting/em"
	"github.com/planted/planted/stdlib/internal/fitting/spread"
	"github.com/planted/planted/stdlib/internal/noise"
	"github.com/planted/planted/stdlib/internal/solve"
)

// Fit is an assessed fit.
type Fit struct {
	*em.Fit
	// Surprises holds what the other rows do not predict of each row's residual, in standard deviations.
	// Under the model, those of the family's Pairs have the correlation Expected.
	Surprises *mat.Dense
	Expected  float64
	// Sharpening is the mean factor by which the other rows raise the precision of a row's noise.
	Sharpening float64
}

// Assess returns the probabilities, the trend and the likelihood that the parameters give.
func (f Fitter) Assess(ctx context.Context, p em.Parameters) (*Fit, error) {
	return f.holes().assess(ctx, p, nil)
}

// assess starts a sampler at the given labels, which it changes, or at the likeliest if they are nil.
func (h *holes) assess(ctx context.Context, p em.Parameters, start []int) (*Fit, error) {
	f := h.Fitter
	rows, err := f.Family.exactly(ctx, p.Theta)
	if err != nil {
		return nil, err
	}
	var logLikelihood float64
	fit := &Fit{Fit: &em.Fit{Parameters: p, Disputed: make([]bool, f.N)}}
	fit.Probabilities, logLikelihood, err = h.sum(ctx, &p, rows, start, func(labels []int) (probabilities []float64, logLikelihood float64, err error) {
		v, err := f.viewOf(&p, rows)
		if err != nil {
			return nil, 0, err
		}
		if _, chain := rows.(noise.Autoregressive); !chain {
			return f.sumField(ctx, v, rows, labels, p.Order != nil)
		}
		probabilities, _, logLikelihood = v.sumChain(p.Order)
		return probabilities, logLikelihood, nil
	})
	if err != nil {
		return nil, err
	}
	if !(math.Abs(logLikelihood) < math.Inf(1)) {
		return nil, em.ErrBreakdown
	}
	fit.Score(f.Data, logLikelihood)
	v, err := f.viewOf(&p, rows)
	if err != nil {
		return nil, err
	}
	f.examine(fit, v, h.asDrawn(fit.Fit))
	return fit, ctx.Err()
}

func (f Fitter) sumField(ctx context.Context, v view, rows noise.Factor, labels []int, inPatches bool) (probabilities []float64, logLikelihood float64, err error) {
	const stints = 10
	if labels == nil {
		if labels, err = f.likeliest(ctx, v, rows); err != nil {
			return nil, 0, err
		}
	}
	s := f.newSampler(v, labels, f.rand(-2))
	if inPatches {
		probabilities, logLikelihood = f.sumPatches(s)
		return probabilities, logLikelihood, nil
	}
	if f.K == 1 {
		return slices.Repeat([]float64{1}, f.N), s.logJoint, nil
	}
	s.near, probabilities = strongest(s.medium, f.N, f.R), make([]float64, f.N*f.K)
	s.average(f.sweeps(3, 20))
	for stint := 0; stint < stints && ctx.Err() == nil; stint++ {
		floats.AddScaled(probabilities, 1.0/stints, s.average(f.sweeps(3*stints, 300)/stints))
	}
	if err := ctx.Err(); err != nil {
		return nil, 0, err
	}
	return probabilities, s.logEvidence(probabilities, f.sweeps(20, 300)), nil
}

// likeliest returns the labels from which the sampler starts. The solver's search is cut short, since no proof is needed.
func (f Fitter) likeliest(ctx context.Context, v view, rows noise.Factor) ([]int, error) {
	const workPerChoice = 500
	if f.K == 1 {
		return make([]int, f.N), nil
	}
	sigma := f.Family.joint
	if sigma == nil {
		identity, err := noise.FactorCovariance(ctx, "I", mat.NewDiagDense(f.R, slices.Repeat([]float64{1}, f.R)))
		if err != nil {
			return nil, err
		}
		sigma = noise.New("", rows, identity)
	}
	costs := make([]float64, f.N*f.K)
	for at := range costs {
		if costs[at] = -2 * v.priors[at%f.K]; !f.Allows(at/f.K, at%f.K) {
			costs[at] = math.Inf(1)
		}
	}
	solver := solve.NewForm(v.centers.RawMatrix().Data, sigma, nil).NewSolver()
	solver.SetCosts(solve.Costs{Labels: costs})
	solver.Observe(v.x.RawMatrix().Data)
	result, err := solver.Solve(ctx, solve.Options{Budget: workPerChoice * f.N * f.K})
	return slices.Clone(result.Labels), err
}

// examine fills in all that follows from the residuals, which are those of shown.
func (f Fitter) examine(fit *Fit, v view, shown *em.Fit) {
	fit.Trend = fastblas.Mul(mat.NewDense(f.N, f.K, shown.Probabilities), fit.Centers)
	fit.Trend.Sub(f.X, fit.Trend)
	residuals := mat.NewDense(f.N, f.R, v.residuals(shown.Labels()))
	if sigma := f.Family.joint; sigma != nil {
		fit.Trend.Sub(fit.Trend, unpredictedJoint(sigma, fit.Trend))
		fit.Surprises, fit.Sharpening = sigma.Whiten(residuals), math.Inf(1)
		return
	}
	fit.Trend.Sub(fit.Trend, unpredicted(v.rows, fit.Trend))
	fit.Surprises = unpredicted(v.rows, residuals)
	for j := range f.N {
		floats.Scale(math.Sqrt(v.rows.Precision(j, j)), fit.Surprises.RawRowView(j))
		fit.Sharpening += v.rows.Precision(j, j) / float64(f.N)
	}
	for _, pair := range f.Family.Pairs {
		i, j := int(pair[0]), int(pair[1])
		fit.Expected += v.rows.Precision(i, j) / math.Sqrt(v.rows.Precision(i, i)*v.rows.Precision(j, j)) / float64(len(f.Family.Pairs))
	}
}

// unpredictedJoint is unpredicted for noise that is no Kronecker product.
func unpredictedJoint(sigma *noise.Covariance, x *mat.Dense) *mat.Dense {
	left, p := sigma.Solve(x), sigma.P
	for j := range sigma.N {
		block := spread.Zero(p, false)
		for at := range block.Entries {
			block.Entries[at] = sigma.Rows.Precision(j*p+at/p, j*p+at%p)
		}
		if factored, ok := block.Factor(); ok {
			left.SetRow(j, factored.Inverse.AddProduct(nil, left.RawRowView(j)))
		}
	}
	return left
}
