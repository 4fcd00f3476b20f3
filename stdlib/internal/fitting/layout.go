package fitting

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/internal/fitting/em"
	"github.com/planted/planted/stdlib/internal/fitting/smooth"
	"github.com/planted/planted/stdlib/internal/noise"
)

// The families of noise. Saved fits hold these names.
const (
	Independent  = ""
	AR1          = "AR(1)"
	Batches      = "batches"
	CommonFactor = "common factor"
	Lattice      = "lattice"
	Spatial      = "spatial"
	Known        = "fixed"
)

// MaxSpatialRows is the most rows with spatial noise, whose covariance is dense.
const MaxSpatialRows = 5000

// Layout is a family of noise, and where the rows lie in it.
type Layout struct {
	Family     string
	Batch      []int
	Rows, Cols int
	Sites      mat.Matrix
	Known      *noise.Covariance
}

// ParameterNames returns the names of what [Theta] returns.
func (l Layout) ParameterNames() []string {
	return map[string][]string{AR1: {"phi"}, Batches: {"rho"}, CommonFactor: {"rho"}, Lattice: {"rho"}, Spatial: {"range", "share"}}[l.Family]
}

// Theta returns a family's parameters. For batches that is the effects' share of the
// variance in the directions that part the centres, which are all that the MLE of one share looks at.
func Theta(p *em.Parameters) []float64 {
	if p.Between.Order == 0 {
		return p.Theta
	}
	within, _ := p.Pooled().Factor()
	effects, own, gap := 0.0, 0.0, make([]float64, p.Between.Order)
	for a := range p.Weights {
		for b := range a {
			floats.SubTo(gap, p.Centers.RawRowView(a), p.Centers.RawRowView(b))
			if length := within.Inverse.Quadratic(gap); length > 0 { // the closest pairs decide the errors
				effects += p.Between.Quadratic(within.Inverse.AddProduct(nil, gap)) / length / length
				own += 1 / length
			}
		}
	}
	if own == 0 {
		effects, own = within.Inverse.Trace(p.Between), float64(p.Between.Order)
	}
	odds := effects / own
	return []float64{min(odds/(1+odds), 1-1e-9)}
}

// place checks the layout against the rows, and sets their family or their batches.
func (p *problem) place() error {
	switch l := &p.Layout; l.Family {
	case AR1:
		p.family = smooth.AR1(p.n)
	case Batches, CommonFactor:
		if l.Family == Batches && len(l.Batch) != p.n {
			return fmt.Errorf("batch has %d entries, but obs has %d rows", len(l.Batch), p.n)
		}
		groups, _ := noise.NewGroups(p.n, l.Batch, 0) // no correlation is always allowed
		p.batches = groups.Batches()
	case Lattice:
		if l.Rows < 1 || p.n%l.Rows != 0 || p.n/l.Rows != l.Cols {
			return fmt.Errorf("the lattice is %d×%d, but obs has %d rows", l.Rows, l.Cols, p.n)
		}
		p.family = smooth.Lattice(l.Rows, l.Cols)
	case Spatial:
		if p.n > MaxSpatialRows {
			return fmt.Errorf("obs has %d rows, but spatial noise is fitted to at most %d; a lattice has no such limit", p.n, MaxSpatialRows)
		}
		sites, err := readShaped("sites", l.Sites, p.n, -1)
		if err != nil {
			return err
		}
		l.Sites, p.family = sites, smooth.Spatial(sites)
	}
	return nil
}

func (p *problem) whyUnidentified() string {
	switch {
	case p.sigma != nil:
	case p.Layout.Family == Spatial && countDistinct(p.Layout.Sites.(*mat.Dense), 2) == 1:
		return "The range and the share are not estimated: all rows are at one site."
	case len(p.batches) == p.n:
		return "ρ is not estimated: no two rows share a batch."
	case len(p.batches) == 1 && p.centers == nil:
		return "ρ is not estimated: a factor that all rows share moves all centres alike, so one sample cannot tell it from them. " +
			"The labels do not depend on it. The centres include it, and C is that of the rest of the noise."
	}
	return ""
}

// Noise returns the covariance that comes closest to the fitted noise with one C for all groups.
func (r *Result) Noise(ctx context.Context) (sigma covariance.Covariance, err error) {
	defer func() { // a file may hold any numbers, and these constructors panic at bad ones
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
	}()
	n, c, l := len(r.Labels), r.C(), r.Layout
	switch l.Family {
	case AR1:
		return covariance.AR1(n, r.Theta[0], c), nil
	case Batches:
		return covariance.Batches(l.Batch, r.Theta[0], c), nil
	case CommonFactor:
		return covariance.CommonFactor(n, r.Theta[0], c), nil
	case Lattice:
		return covariance.Lattice(l.Rows, l.Cols, r.Theta[0], c), nil
	case Spatial:
		return covariance.Spatial(ctx, l.Sites, r.Theta[0], r.Theta[1], c)
	case Known:
		return l.Known, nil
	}
	return covariance.Independent(n, c), nil
}

// C returns the covariance within a row that Noise has.
func (r *Result) C() *mat.SymDense {
	pooled := r.Pooled()
	if r.Layout.Family == Known {
		return r.Layout.Known.RowCovariance()
	}
	if slices.Contains([]string{Batches, CommonFactor}, r.Layout.Family) {
		pooled = pooled.Times(1 / (1 - r.Theta[0]))
	}
	return pooled.Symmetric()
}
