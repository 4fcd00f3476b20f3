package fitting

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/fitting/em"
	"github.com/planted/planted/stdlib/internal/fitting/smooth"
	"github.com/planted/planted/stdlib/internal/labeling"
	"github.com/planted/planted/stdlib/internal/noise"
)

// Limits on the work that a fit takes on.
const (
	MaxGroups = 1000
	MaxStarts = 10_000
)

var errNoBatches = errors.New("WithSizesPerBatch needs WithBatches, to say which batch each row is in")

// Request is a user's arguments and options, as they came. A nil field was not given.
type Request struct {
	Obs     mat.Matrix
	Layouts []Layout
	Seed    uint64

	Starts          *int
	Shape           *em.Shape
	Freedom         *float64
	Centers, Within *mat.Matrix
	Covariance      *noise.Sealed
	Sizes, PerBatch []int
	Labels          []int
}

// problem is a request whose shapes agree, and whose numbers are allowed.
type problem struct {
	Request
	recorded *mat.Dense
	obs      *mat.Dense // that, with NaN for the codes among the piles
	piles    []Pile
	n, p, k  int
	complete bool
	starts   int
	freedom  float64 // 0 if unknown

	centers *mat.Dense
	within  mat.Matrix
	sigma   *noise.Covariance
	rho     *float64 // of sigma's batches

	// The rows are independent unless there is a family or there are batches.
	Layout       Layout
	family       *smooth.Family
	batches      [][]int32
	unidentified string // why the layout's parameters cannot be estimated
}

func (r Request) check(ctx context.Context, k int) (*problem, error) {
	const defaultStarts = 10
	p, err := r.read(k)
	if err != nil {
		return nil, err
	}
	if p.starts = defaultStarts; r.Starts != nil {
		p.starts = *r.Starts
	}
	switch {
	case k < 2 || k > min(p.n, MaxGroups):
		return nil, fmt.Errorf("k is %d, but must be at least 2, and at most %d and the number of rows, %d", k, MaxGroups, p.n)
	case p.starts < 1 || p.starts > MaxStarts:
		return nil, fmt.Errorf("starts is %d, but must be between 1 and %d", p.starts, MaxStarts)
	case r.Covariance != nil && (r.Layouts != nil || r.Within != nil):
		return nil, errors.New("WithFixedCovariance fixes all of the noise, so it cannot go with a family or WithFixedC")
	}
	for _, check := range []func() error{p.checkCenters, func() error { return p.checkWithin(ctx) }, p.checkCovariance, p.checkLayout, p.checkForm, p.checkLabels} {
		if err := check(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// read copies the observations.
func (r Request) read(k int) (p *problem, err error) {
	p = &problem{Request: r, k: k, complete: true}
	if p.n, p.p, err = noise.Shape("obs", r.Obs); err != nil {
		return nil, err
	}
	if p.p > noise.MaxDenseOrder {
		return nil, fmt.Errorf("obs has %d columns, but a model has at most %d; use fewer, such as principal components", p.p, noise.MaxDenseOrder)
	}
	p.obs = mat.DenseCopyOf(r.Obs)
	p.recorded = p.obs
	for at, x := range p.obs.RawMatrix().Data {
		if math.IsInf(x, 0) {
			return nil, fmt.Errorf("obs has %v at row %d, column %d, but every entry must be finite, or NaN if it is missing", x, at/p.p, at%p.p)
		}
		p.complete = p.complete && !math.IsNaN(x)
	}
	if len(r.Layouts) > 1 {
		return nil, fmt.Errorf("the options name two families of noise, %s and %s, but a fit has one", r.Layouts[0].Family, r.Layouts[1].Family)
	}
	if r.Layouts != nil {
		p.Layout = r.Layouts[0]
	}
	return p, nil
}

// joint reports whether the noise is no Kronecker product, so that every value must be exact.
func (p *problem) joint() bool { return p.sigma != nil && p.sigma.Within == nil }

// readShaped copies a finite matrix that must have the given numbers of rows and columns. −1 allows any columns.
func readShaped(name string, m mat.Matrix, rows, cols int) (*mat.Dense, error) {
	data, r, c, err := noise.Read(name, m)
	switch {
	case err != nil:
		return nil, err
	case r != rows:
		return nil, fmt.Errorf("%s has %d rows, but must have %d", name, r, rows)
	case cols >= 0 && c != cols:
		return nil, fmt.Errorf("%s has %d columns, but must have %d, as obs does", name, c, cols)
	}
	return mat.NewDense(r, c, data), nil
}

func (p *problem) checkCenters() (err error) {
	if p.Centers == nil {
		return nil
	}
	if p.centers, err = readShaped("centers", *p.Centers, p.k, p.p); err != nil {
		return err
	}
	for a := range p.k {
		for b := range a {
			if slices.Equal(p.centers.RawRowView(a), p.centers.RawRowView(b)) {
				return fmt.Errorf("centres %d and %d are equal, but must differ", b, a)
			}
		}
	}
	return nil
}

func (p *problem) checkWithin(ctx context.Context) error {
	if p.Within == nil {
		return nil
	}
	c, err := readShaped("c", *p.Within, p.p, p.p)
	if err != nil {
		return err
	}
	factor, err := noise.FactorCovariance(ctx, "c", c)
	if p.within = c; err == nil && factor.Null() != nil {
		return errors.New("c is singular, but must be invertible to be held fixed; leave out the columns that follow from others")
	}
	return err
}

// checkCovariance also finds the method that suits a fixed covariance.
func (p *problem) checkCovariance() (err error) {
	if p.Covariance == nil {
		return nil
	}
	switch p.sigma, err = noise.Of("the fixed covariance", *p.Covariance); {
	case err != nil:
		return err
	case p.sigma.N != p.n || p.sigma.P != p.p:
		return fmt.Errorf("obs is %d×%d, but the fixed covariance is that of a %d×%d array", p.n, p.p, p.sigma.N, p.sigma.P)
	case p.sigma.Singular():
		return errors.New("the fixed covariance is singular, but must be invertible; with known centres, Model.MLE takes singular noise")
	}
	p.Layout, p.within = Layout{Family: Known, Known: p.sigma}, p.sigma.RowCovariance()
	if rows, ok := p.sigma.Rows.(noise.Batched); ok && rows.Correlation() >= 0 {
		p.batches, p.rho = rows.Batches(), new(rows.Correlation())
	} else if !noise.Independent(p.sigma.Rows) {
		p.family = smooth.Fixed(p.sigma)
	}
	return nil
}

func (p *problem) checkLayout() error {
	if err := p.place(); err != nil {
		return err
	}
	if p.unidentified = p.whyUnidentified(); p.unidentified != "" && p.PerBatch == nil {
		p.family, p.batches = nil, nil
	}
	return p.checkComplete()
}

func (p *problem) checkComplete() error {
	if !p.joint() || p.complete {
		return nil
	}
	at := slices.IndexFunc(p.obs.RawMatrix().Data, math.IsNaN)
	return fmt.Errorf("obs has NaN at row %d, column %d, but a fixed covariance that is no Kronecker product allows no missing values", at/p.p, at%p.p)
}

func (p *problem) checkForm() error {
	if p.Freedom != nil {
		p.freedom = *p.Freedom
	}
	unshared, student := p.Shape != nil && *p.Shape != em.Shared, p.freedom > 0 && !math.IsInf(p.freedom, 1)
	switch {
	case p.Shape != nil && (*p.Shape < em.Shared || *p.Shape > em.Full):
		return fmt.Errorf("the shape is %d, but must be Shared, Spherical, Scaled, Diagonal or Full", *p.Shape)
	case p.Freedom != nil && !(p.freedom >= 1 && (p.freedom <= 1e6 || !student)):
		return fmt.Errorf("the degrees of freedom are %v, but must be between 1 and 1e6, or +Inf for Gaussian noise", p.freedom)
	case (unshared || student) && p.within != nil:
		return errors.New("a fixed covariance is that of Gaussian noise in all groups, so it cannot go with another shape or with Student tails")
	case (unshared || student) && p.family != nil:
		return fmt.Errorf("%s noise is Gaussian with one C for all groups, so it cannot go with another shape or with Student tails", p.Layout.Family)
	}
	return nil
}

// checkLabels checks all that is known about the labels.
func (p *problem) checkLabels() error {
	space := labeling.Space{N: p.n, K: p.k}
	if p.Labels != nil && len(p.Labels) != p.n {
		return fmt.Errorf("there are %d known labels, but obs has %d rows; give -1 where a label is unknown", len(p.Labels), p.n)
	}
	if j := slices.IndexFunc(p.Labels, func(a int) bool { return a < -1 || a >= p.k }); j >= 0 {
		return fmt.Errorf("the known label of row %d is %d, but must be between 0 and %d, or -1 if it is unknown", j, p.Labels[j], p.k-1)
	}
	var quota *labeling.Quota
	var err error
	switch {
	case p.Sizes != nil && p.PerBatch != nil:
		return errors.New("WithFixedSizes cannot go with WithSizesPerBatch")
	case p.Sizes != nil && (space.CheckSizes(p.Sizes) != nil || slices.Contains(p.Sizes, 0)):
		return fmt.Errorf("sizes is %v, but must be %d positive numbers that add up to %d", p.Sizes, p.k, p.n)
	case p.PerBatch != nil && p.batches == nil:
		return errNoBatches
	case slices.Contains(p.PerBatch, 0):
		return fmt.Errorf("the sizes per batch are %v, but must be positive", p.PerBatch)
	case p.PerBatch != nil:
		quota, err = labeling.NewQuota(p.batches, p.PerBatch, p.k)
	}
	if err != nil || p.Labels == nil {
		return err
	}
	for a, count := range space.Counts(slices.DeleteFunc(slices.Clone(p.Labels), func(a int) bool { return a < 0 })) {
		if p.Sizes != nil && count > p.Sizes[a] {
			return fmt.Errorf("%d rows are known to have label %d, but the fixed sizes are %v", count, a, p.Sizes)
		}
	}
	return quota.Check("WithKnownLabels", p.Labels)
}
