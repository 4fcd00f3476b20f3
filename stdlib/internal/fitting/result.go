package fitting

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/fitting/counts"
	"github.com/planted/planted/stdlib/internal/fitting/doubt"
	"github.com/planted/planted/stdlib/internal/fitting/em"
	"github.com/planted/planted/stdlib/internal/fitting/spread"
	"github.com/planted/planted/stdlib/partition"
)

// Result is a fit, in the columns and units of the observations.
type Result struct {
	em.Parameters // Theta is that of the Layout, also for batches
	Layout        Layout
	// Asked is the family that was asked for, which the Layout's is unless SetAside says why not.
	Asked, SetAside string
	// Columns lists those that were used, and Rounding the variance of each one's rounding error.
	Columns  []int
	Rounding []float64
	Coarse   []int // the columns whose values stand for intervals
	Piles    []Pile
	// Sizes and PerBatch are nil unless they were given.
	Sizes, PerBatch []int
	// Balanced is how often BIC chose to have each label in each batch, or 0.
	Balanced int

	Labels        []int
	Probabilities *mat.Dense
	Corrected     *mat.Dense
	Disputed      []int

	LogLikelihood, BIC  float64
	ResidualCorrelation float64
	NoGroups            bool
	Warnings            []string
	Alternative         *Result
}

func (f *Fitter) result(ctx context.Context, c candidate, noGroups bool) (*Result, error) {
	labels, err := label(c)
	if err != nil {
		return nil, err
	}
	if c.Probabilities, err = doubt.Probabilities(ctx, c.data, c.Fit, f.Seed); err != nil {
		return nil, err
	}
	r := &Result{
		Parameters: c.Parameters, Asked: f.Layout.Family, Columns: f.frame.columns, Rounding: f.frame.rounding, Coarse: f.frame.coarse, Piles: f.piles, Sizes: f.Sizes, PerBatch: f.PerBatch,
		Labels: labels, Probabilities: mat.NewDense(f.n, f.k, c.Probabilities), Corrected: f.obs,
		LogLikelihood: c.LogLikelihood, BIC: c.BIC, NoGroups: noGroups,
	}
	if f.dependent(c) || f.sigma != nil {
		r.Layout = f.Layout
	}
	if c.data.PerBatch && f.PerBatch == nil {
		r.Balanced = c.data.Sizes[0]
	}
	if r.Theta = nil; f.sigma == nil {
		r.Theta = Theta(&c.Parameters)
	}
	f.widenParameters(&r.Parameters)
	if c.Trend != nil {
		r.Corrected = f.frame.widen(c.Trend)
		r.Corrected.Sub(f.obs, r.Corrected)
	}
	for j, disputed := range c.Disputed {
		if disputed {
			r.Disputed = append(r.Disputed, j)
		}
	}
	if err := f.diagnose(r, c); err != nil {
		return nil, err
	}
	if f.centers == nil && f.Sizes == nil && f.PerBatch == nil && !slices.ContainsFunc(f.Labels, func(a int) bool { return a >= 0 }) {
		r.numberByAppearance()
	}
	return r, nil
}

func (f *Fitter) widenParameters(p *em.Parameters) {
	p.Centers, p.Within = f.frame.widen(p.Centers), slices.Clone(p.Within)
	for a := range f.k {
		floats.Add(p.Centers.RawRowView(a), f.frame.origin)
	}
	if f.centers != nil {
		p.Centers = f.centers // to the last digit
	}
	for a, within := range p.Within {
		p.Within[a] = f.frame.widenCovariance(within)
	}
	if p.Between.Order > 0 {
		p.Between = f.frame.widenCovariance(p.Between)
	}
}

// label returns the labels that are expected to make the fewest errors, among
// those with the known sizes. It brings the probabilities into line with fixed sizes.
func label(c candidate) ([]int, error) {
	d, deck := c.data, counts.Deck(c.data.Sizes)
	if deck == nil {
		return c.Labels(), nil
	}
	if !d.PerBatch {
		scores, err := d.LogProbabilities(c.Fit)
		if err != nil {
			return nil, err
		}
		labels := deck.Best(scores)
		deck.Exactly(scores)
		c.Probabilities = scores
		return labels, nil
	}
	labels := make([]int, d.N)
	for _, rows := range d.Batches {
		var scores []float64
		for _, j := range rows {
			for a, chance := range c.Probabilities[int(j)*d.K:][:d.K] {
				if !d.Allows(int(j), a) {
					chance = math.Inf(-1)
				}
				scores = append(scores, chance)
			}
		}
		for at, a := range deck.Best(scores) {
			labels[rows[at]] = a
		}
	}
	return labels, nil
}

// numberByAppearance renames the groups in order of their first rows, with empty groups last.
func (r *Result) numberByAppearance() {
	n, k := r.Probabilities.Dims()
	listed := slices.Grow(r.Labels, k)
	for a := range k {
		listed = append(listed, a)
	}
	listed = partition.Canonical(listed)
	name := listed[n:]
	r.Labels, r.Weights = listed[:n:n], slices.Clone(r.Weights)

	centers, within := mat.DenseCopyOf(r.Centers), slices.Clone(r.Within)
	for a, b := range name {
		if r.Centers.SetRow(b, centers.RawRowView(a)); len(within) > 1 {
			r.Within[b] = within[a]
		}
	}
	if order := r.Order; len(order) > 1 {
		r.Order = make([]float64, k*k)
		for at, logChance := range order {
			r.Order[name[at/k]*k+name[at%k]] = logChance
		}
	}
	old := make([]float64, k)
	for _, values := range [][]float64{r.Weights, r.Probabilities.RawMatrix().Data} {
		for row := range slices.Chunk(values, k) {
			copy(old, row)
			for a, b := range name {
				row[b] = old[a]
			}
		}
	}
}

// narrowed returns the parameters in a frame.
func (r *Result) narrowed(f *frame) em.Parameters {
	p := r.Parameters
	p.Centers, p.Within = f.enter(p.Centers), make([]spread.Matrix, len(p.Within))
	for a, within := range r.Within {
		p.Within[a] = within.Select(f.columns)
	}
	if p.Between.Order > 0 {
		p.Between = p.Between.Select(f.columns)
	}
	return p
}
