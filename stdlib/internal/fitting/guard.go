package fitting

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/planted/planted/stdlib/internal/fitting/em"
	"github.com/planted/planted/stdlib/internal/fitting/smooth"
	"github.com/planted/planted/stdlib/internal/labeling"
)

// candidate is a fit with one kind of noise.
type candidate struct {
	*em.Fit
	data   *em.Data
	smooth *smooth.Fit // nil unless that package made the fit
	spikes []int       // the outliers that it was made without
}

func (c candidate) sizes() []int { return labeling.Space{K: c.data.K}.Counts(c.Labels()) }

// contest is the outcome of fitting some groups with and without the family of noise.
type contest struct {
	winner   candidate
	loser    *candidate
	setAside string // why the family is not the winner's
	// lowest is the winner, or the fit that shows its labels to be ordered.
	lowest candidate
}

// evidence returns the BIC by which numbers of groups are compared. It pays for the shares even
// if they are equal: otherwise a second group can cost one parameter, which noise often earns.
func (c candidate) evidence() float64 {
	if !c.data.EvenedShares(c.Fit) {
		return c.BIC
	}
	return c.BIC + float64(c.data.K-1)*math.Log(float64(c.data.N))
}

// compete fits both kinds of noise, and chooses by BIC, unless the family has absorbed the groups.
func (f *Fitter) compete(ctx context.Context, data *em.Data) (contest, error) {
	if data.Batches != nil && (data.PerBatch || f.sigma != nil) {
		return alone(f.search(ctx, data, math.Inf(1)))
	}
	independent, err := f.search(ctx, data.Unbatched(), math.Inf(1))
	if err != nil || f.family == nil && data.Batches == nil {
		c, err := alone(independent, err)
		c.setAside = f.unidentified
		return c, err
	}
	var dependent candidate
	if f.family != nil {
		dependent, err = f.fitSmooth(ctx, independent)
	} else {
		dependent, err = f.fitBatches(ctx, data)
	}
	if err != nil || f.sigma != nil {
		return alone(dependent, err)
	}
	tried := fmt.Sprintf("the %s fit (%s = %.4g)", f.Layout.Family, f.Layout.ParameterNames()[0], Theta(&dependent.Parameters)[0])
	if ordered, err := f.absorbed(ctx, data, independent, dependent); err != nil || ordered != nil && ordered.BIC < independent.BIC {
		return contest{independent, &dependent, "This is the fit with independent noise. The labels are ordered, so that neighbours tend to share them, " +
			"and dependent noise can imitate such labels. Alternative holds " + tried + ".", candidate{Fit: ordered, data: data}}, err
	}
	if independent.BIC-f.sharesCredit(independent, dependent) <= dependent.BIC {
		return contest{independent, &dependent, "This is the fit with independent noise: " + tried + " has no lower BIC.", independent}, nil
	}
	return contest{dependent, &independent, "", dependent}, nil
}

// absorbed returns the family's fit with ordered labels if that cannot tell the groups from its noise, and else nil.
//
// Where labels come in runs or patches, a family sees the groups only in the jumps at their borders, and
// real noise jumps too. So its groups must gain more over one group than heavy tails
// would gain on the noise that they leave. Groups of whole batches have no borders to be seen.
func (f *Fitter) absorbed(ctx context.Context, data *em.Data, independent, dependent candidate) (*em.Fit, error) {
	if data.Batches != nil && data.K > 1 {
		if whole, err := data.WholeBatches(ctx, independent.Fit); err == nil && whole.BIC < dependent.BIC {
			return whole, nil
		}
	}
	if dependent.Order == nil {
		return nil, ctx.Err()
	}
	plain, err := f.search(ctx, data.Ungrouped(), math.Inf(1))
	if err != nil {
		return nil, err
	}
	drifting, err := f.fitSmooth(ctx, plain)
	if err != nil {
		return nil, err
	}
	jumps, err := tailsGain(ctx, dependent.smooth.Surprises)
	if err != nil || jumps <= max(0, drifting.BIC-dependent.BIC) {
		return nil, err
	}
	return dependent.Fit, nil
}

// tailsGain returns by how much Student's tails lower the BIC of standardised noise, in each column in which they do.
func tailsGain(ctx context.Context, noise *mat.Dense) (gain float64, err error) {
	n, r := noise.Dims()
	for i := range r {
		column := em.New(em.Given{X: mat.NewDense(n, 1, mat.Col(nil, i, noise)), K: 1, Rounding: []float64{0}, Floor: []float64{varianceFloor}})
		var bic [2]float64
		for tails := range bic {
			fit, err := column.Search(ctx, em.Plan{Shapes: []em.Shape{em.Shared}, Gaussian: true, Student: tails == 1, Starts: 1}, math.Inf(1))
			if err != nil {
				return 0, err
			}
			bic[tails] = fit.BIC
		}
		gain += bic[0] - bic[1]
	}
	return gain, nil
}

// sharesCredit returns about what the independent fit's BIC would gain by equal shares, if the dependent fit has had that gain.
func (f *Fitter) sharesCredit(independent, dependent candidate) float64 {
	k := float64(len(independent.Weights))
	if !dependent.EqualShares {
		return 0
	}
	return max(0, (k-1)*math.Log(float64(f.n))-2*float64(f.n)*(math.Log(k)-stat.Entropy(independent.Weights)))
}

func alone(c candidate, err error) (contest, error) { return contest{winner: c, lowest: c}, err }

func (f *Fitter) search(ctx context.Context, data *em.Data, toBeat float64) (candidate, error) {
	fit, err := data.Search(ctx, f.plan(data), toBeat)
	return candidate{Fit: fit, data: data}, err
}

// fitBatches also tries the batches as blocks that hold every label equally often, if their lengths allow it.
func (f *Fitter) fitBatches(ctx context.Context, data *em.Data) (candidate, error) {
	const strongEvidence = 10 // in BIC, since a few batches can be balanced by chance
	blocks := data.Balanced()
	if blocks == nil {
		return f.search(ctx, data, math.Inf(1))
	}
	balanced, err := f.search(ctx, blocks, math.Inf(1))
	if err != nil {
		return balanced, err
	}
	free, err := f.search(ctx, data, balanced.BIC+strongEvidence)
	if err == nil && free.Fit == nil {
		return balanced, nil
	}
	return free, err
}
