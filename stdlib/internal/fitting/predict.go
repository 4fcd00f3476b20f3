package fitting

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/fitting/em"
	"github.com/planted/planted/stdlib/internal/fitting/smooth"
	"github.com/planted/planted/stdlib/internal/fitting/spread"
	"github.com/planted/planted/stdlib/internal/noise"
)

// Prediction is the labels of new rows, and what to know before trusting them.
type Prediction struct {
	Labels        []int
	Probabilities *mat.Dense
	Warnings      []string
}

// Predict labels new rows by the fitted parameters. Their noise is independent of that of the fitted rows.
func (r *Result) Predict(ctx context.Context, request Request) (*Prediction, error) {
	p, err := r.checkNewRows(request)
	if err != nil {
		return nil, err
	}
	p.heed(r.Piles)
	f := &frame{columns: r.Columns, origin: r.Centers.RawRowView(0), rounding: r.Rounding, coarse: r.Coarse}
	if !p.complete {
		f.relateBy(r.Pooled())
	}
	parameters := r.narrowed(f)
	if p.sigma != nil {
		within := spread.Of(p.within)
		if parameters.Within, parameters.Between = []spread.Matrix{within}, (spread.Matrix{}); p.rho != nil {
			parameters.Within[0], parameters.Between = within.Times(1-*p.rho), within.Times(max(*p.rho, 1e-9))
		}
	}
	c := candidate{data: em.New(p.given(f))}
	if p.family == nil {
		c.Fit, err = c.data.Assess(ctx, &em.Fit{Parameters: parameters}, p.Seed)
	} else if c.smooth, err = (smooth.Fitter{Data: c.data, Family: p.family, Seed: p.Seed}).Assess(ctx, parameters); err == nil {
		c.Fit = c.smooth.Fit
	}
	if errors.Is(err, em.ErrBreakdown) {
		return nil, errors.New("some rows lie too far from the fitted groups to compute with; look for a code for missing values")
	}
	if err != nil {
		return nil, err
	}
	return predict(c)
}

func predict(c candidate) (*Prediction, error) {
	labels, err := label(c)
	if err != nil {
		return nil, err
	}
	_, squares, err := c.surprises(labels)
	if err != nil {
		return nil, err
	}
	prediction := &Prediction{Labels: labels, Probabilities: mat.NewDense(c.data.N, c.data.K, c.Probabilities)}
	if outliers := c.outliers(squares); outliers != nil {
		prediction.Warnings = []string{fmt.Sprintf(farFromEveryGroup+" Check that the columns have the order and the units of the fitted ones.", listed(outliers))}
	}
	return prediction, nil
}

func (r *Result) checkNewRows(request Request) (*problem, error) {
	k, columns := r.Centers.Dims()
	p, err := request.read(k)
	if err != nil {
		return nil, err
	}
	given := p.Layout.Family
	if p.Covariance != nil {
		given = cmp.Or(given, Known)
	}
	switch {
	case p.p != columns:
		return nil, fmt.Errorf("obs has %d columns, but the fit has %d", p.p, columns)
	case p.Starts != nil || p.Shape != nil || p.Freedom != nil || p.Centers != nil || p.Within != nil:
		return nil, errors.New("the options for starts, shape, tails, centres and C do not apply to Predict, which estimates nothing")
	case given != Independent && given != r.Asked || p.Covariance != nil && given != Known:
		return nil, fmt.Errorf("the options give the new rows %s noise, but the fit was made with %s noise", cmp.Or(given, Known), cmp.Or(r.Asked, "independent"))
	case given == Independent && p.PerBatch != nil:
		return nil, errNoBatches
	case given == Independent:
		if p.Layout, err = r.defaultLayout(p.n); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(p.place(), p.checkCovariance(), p.checkLabels()); err != nil {
		return nil, err
	}
	if r.Layout.Family == Independent { // the family was set aside
		if p.family = nil; p.PerBatch != nil {
			return nil, errors.New("WithSizesPerBatch needs a fit with batches, but this one set them aside; fit with the same option, or use its Alternative")
		}
		p.batches = nil
	}
	return p, p.checkComplete()
}

// defaultLayout returns the layout of n new rows of which the options say nothing.
func (r *Result) defaultLayout(n int) (Layout, error) {
	switch l := r.Layout; {
	case l.Family == Batches:
		l.Batch = make([]int, n)
		for j := range l.Batch {
			l.Batch[j] = j
		}
		return l, nil
	case l.Family == Known && noise.Independent(l.Known.Rows):
		return Layout{}, nil
	case l.Family == Lattice || l.Family == Spatial || l.Family == Known:
		option := map[string]string{Lattice: "WithLattice", Spatial: "WithSpatial", Known: "WithFixedCovariance"}[l.Family]
		return l, fmt.Errorf("the fit has %s noise, so Predict needs %s for the new rows", l.Family, option)
	}
	return Layout{Family: r.Layout.Family}, nil
}
