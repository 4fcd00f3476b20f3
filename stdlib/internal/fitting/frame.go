package fitting

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/internal/fastblas"
	"github.com/planted/planted/stdlib/internal/fitting/em"
	"github.com/planted/planted/stdlib/internal/fitting/spread"
)

const (
	// collinearSpread is the share of its spread that a column must have of its own.
	collinearSpread = 1e-6
	// varianceFloor is the share of that, as a variance, that every group is given.
	varianceFloor = 1e-9
	// mostCoarse is the most columns whose values are taken as intervals. Among more, each one's rounding matters less, and costs more.
	mostCoarse = 4
)

// frame is the columns that a fit uses, and how the others follow from them.
type frame struct {
	columns  []int
	origin   []float64 // for each column of obs
	rounding []float64 // for each of columns, as is floor
	floor    []float64
	coarse   []int // the columns of obs whose values stand for intervals
	// expand takes a row of columns to one of obs, both less the origin. It is nil unless some are collinear.
	expand              *mat.Dense
	constant, collinear []int
	relations           []relation // one for each collinear column
	wide                bool       // the rows are too few for the columns' correlations
}

func (p *problem) newFrame(ctx context.Context) (*frame, error) {
	f := &frame{origin: make([]float64, p.p)}
	profiles := make([]profile, p.p)
	for i := range profiles {
		var err error
		if profiles[i], err = profileOf(mat.Col(nil, i, p.obs)); err != nil {
			return nil, fmt.Errorf("column %d of obs %w", i, err)
		}
		if f.origin[i] = profiles[i].mean; profiles[i].variance == 0 && p.within == nil {
			f.constant = append(f.constant, i)
		} else {
			f.columns = append(f.columns, i)
		}
	}
	if f.columns == nil {
		return nil, errors.New("all rows of obs are equal, so there is nothing to fit")
	}
	own := slices.Repeat([]float64{1}, p.p)
	if p.within == nil && (p.Shape == nil || !p.Shape.Uncorrelated()) {
		if err := f.dropCollinear(ctx, p, profiles, own); err != nil {
			return nil, err
		}
	}
	if unused := slices.Concat(f.constant, f.collinear); p.centers != nil && unused != nil {
		return nil, fmt.Errorf("column %d of obs is constant or follows from the others, so C cannot be estimated around fixed centres; leave it out", unused[0])
	}
	for _, i := range f.columns {
		variance := profiles[i].variance * max(own[i], 1e-5)
		if p.within != nil {
			variance = p.within.At(i, i)
		}
		f.rounding, f.floor = append(f.rounding, profiles[i].step*profiles[i].step/12), append(f.floor, varianceFloor*variance)
		if profiles[i].coarse(p.k) && p.family == nil && p.batches == nil {
			f.coarse = append(f.coarse, i)
		}
	}
	if len(f.coarse) > mostCoarse {
		f.coarse = nil
	}
	return f, nil
}

// dropCollinear leaves out the columns that follow from earlier ones, by Gram–Schmidt. It sets
// own to the share of each column's variance that the earlier ones do not explain.
func (f *frame) dropCollinear(ctx context.Context, p *problem, profiles []profile, own []float64) error {
	centers := p.k
	if p.centers != nil {
		centers = 0
	}
	rows := ordinaryRows(p.obs, profiles)
	if len(rows) < min(p.n, len(f.columns)+p.k+2) { // too few to tell
		return f.checkWidth(p, len(f.columns)+centers > p.n)
	}
	origin := slices.Clone(f.origin)
	var kept, collinear []int
	var bases, loadings [][]float64
	for _, i := range f.columns {
		if err := ctx.Err(); err != nil {
			return err
		}
		column := make([]float64, len(rows))
		for at, j := range rows {
			column[at] = p.obs.At(j, i) - origin[i]
		}
		shift := floats.Sum(column) / float64(len(rows))
		floats.AddConst(-shift, column)
		length := floats.Norm(column, 2)
		for b, basis := range bases {
			loadings[b][i] = floats.Dot(basis, column)
			floats.AddScaled(column, -loadings[b][i], basis)
		}
		rest := floats.Norm(column, 2)
		switch origin[i] += shift; {
		case length == 0: // it varies only in the other rows
			return f.checkWidth(p, len(f.columns)+centers > p.n)
		case rest < collinearSpread*length:
			collinear = append(collinear, i)
			continue
		case len(kept)+centers >= p.n || p.p >= p.n && len(kept)+2 >= p.n:
			return f.checkWidth(p, true)
		}
		floats.Scale(1/rest, column)
		kept, bases, loadings = append(kept, i), append(bases, column), append(loadings, make([]float64, p.p))
		loadings[len(kept)-1][i], own[i] = rest, (rest/length)*(rest/length)
	}
	if f.columns, f.collinear, f.origin = kept, collinear, origin; collinear != nil {
		r := len(kept)
		f.expand = mat.NewDense(r, p.p, slices.Concat(loadings...))
		fastblas.BLAS.Dtrsm(blas.Left, blas.Upper, blas.NoTrans, blas.NonUnit, r, p.p, 1, pick(f.expand, kept).RawMatrix().Data, r, f.expand.RawMatrix().Data, p.p)
		f.relate(func(i int) float64 { return profiles[i].variance })
	}
	return nil
}

func (f *frame) checkWidth(p *problem, wide bool) error {
	if f.wide = wide; wide && (p.Shape != nil || p.family != nil) {
		return fmt.Errorf("%d rows are too few to estimate %d centres and the covariance of %d columns; use fewer columns, such as principal components, "+
			"hold the covariance fixed or, for independent rows and batches, choose the shape Diagonal or Spherical", p.n, p.k, p.p)
	}
	return nil
}

// ordinaryRows returns those that are complete and hold no gross outlier.
func ordinaryRows(obs *mat.Dense, profiles []profile) (rows []int) {
	for j := range obs.RawMatrix().Rows {
		ordinary := true
		for i, x := range obs.RawRowView(j) {
			ordinary = ordinary && profiles[i].low <= x && x <= profiles[i].high
		}
		if ordinary {
			rows = append(rows, j)
		}
	}
	return rows
}

func pick(x *mat.Dense, columns []int) *mat.Dense {
	picked := mat.NewDense(x.RawMatrix().Rows, len(columns), nil)
	for j := range x.RawMatrix().Rows {
		from, to := x.RawRowView(j), picked.RawRowView(j)
		for at, i := range columns {
			to[at] = from[i]
		}
	}
	return picked
}

// enter takes rows of obs, or centres, into the frame.
func (f *frame) enter(rows *mat.Dense) *mat.Dense {
	x := pick(rows, f.columns)
	for j := range x.RawMatrix().Rows {
		row := x.RawRowView(j)
		for at, i := range f.columns {
			row[at] -= f.origin[i]
		}
		f.deduce(row, rows.RawRowView(j))
	}
	return x
}

// widen takes differences of rows back to the columns of obs.
func (f *frame) widen(x *mat.Dense) *mat.Dense {
	if f.expand != nil {
		return fastblas.Mul(x, f.expand)
	}
	wide := mat.NewDense(x.RawMatrix().Rows, len(f.origin), nil)
	for at, i := range f.columns {
		wide.SetCol(i, mat.Col(nil, at, x))
	}
	return wide
}

func (f *frame) widenCovariance(c spread.Matrix) spread.Matrix {
	if f.expand != nil {
		return spread.Of(fastblas.Mul(f.expand.T(), fastblas.Mul(mat.DenseCopyOf(c.Symmetric()), f.expand)))
	}
	wide := spread.Zero(len(f.origin), c.IsDiagonal())
	wide.AddAt(f.columns, 1, c)
	return wide
}

// given returns the problem in a frame.
func (p *problem) given(f *frame) em.Given {
	given := em.Given{X: f.enter(p.obs), K: p.k, Rounding: f.rounding, Floor: f.floor, Batches: p.batches, Labels: p.Labels, Rho: p.rho, Sizes: p.Sizes}
	given.Gauges = p.gauges(f, given.X)
	// Among so many columns, a slight difference in variance would outweigh the centres, and sort the rows by their noise.
	given.OneVariance = len(f.columns) > p.n/p.k
	if p.PerBatch != nil {
		given.Sizes, given.PerBatch = p.PerBatch, true
	}
	if p.centers != nil {
		given.Centers = f.enter(p.centers)
	}
	if p.within != nil {
		given.Within = new(spread.Of(p.within))
	}
	if !math.IsInf(p.freedom, 1) {
		given.Freedom = p.freedom
	}
	return given
}

// countDistinct counts different rows, up to enough.
func countDistinct(x *mat.Dense, enough int) int {
	seen := map[string]bool{}
	for j := 0; j < x.RawMatrix().Rows && len(seen) < enough; j++ {
		seen[fmt.Sprint(x.RawRowView(j))] = true
	}
	return len(seen)
}
