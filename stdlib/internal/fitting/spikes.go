package fitting

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/fitting/smooth"
)

// mostSpikes is the largest share of the rows that can be outliers.
const mostSpikes = 0.05

// fitSmooth fits the family, whose tails are Gaussian. It goes without the rows that lie far out
// in the independent fit and, for as long as that lowers the BIC, those that do in its own.
func (f *Fitter) fitSmooth(ctx context.Context, independent candidate) (candidate, error) {
	const rounds = 3
	_, squares, err := independent.surprises(independent.Labels())
	if err != nil {
		return candidate{}, err
	}
	spare := func(rows []int) bool { return !f.joint() && float64(len(rows)) <= max(1, mostSpikes*float64(f.n)) }
	spikes := independent.outliers(squares)
	if !spare(spikes) {
		spikes = nil
	}
	best, err := f.fitWithout(ctx, independent, spikes)
	for round := 0; round < rounds && err == nil; round++ {
		if spikes = slices.Concat(best.spikes, f.spikes(best)); len(spikes) == len(best.spikes) || !spare(spikes) {
			break
		}
		next, err := f.fitWithout(ctx, independent, spikes)
		if err != nil || next.BIC >= best.BIC {
			break
		}
		best = next
	}
	return best, cmp.Or(err, ctx.Err())
}

// fitWithout takes the values of some rows as missing. In the likelihood those rows may lie anywhere
// in the columns' ranges, but are no likelier than in the independent fit, so that they cannot favour the family.
func (f *Fitter) fitWithout(ctx context.Context, independent candidate, spikes []int) (c candidate, err error) {
	data := independent.data
	if c = (candidate{data: data, spikes: spikes}); spikes != nil {
		c.data = data.Without(spikes)
	}
	if c.smooth, err = (smooth.Fitter{Data: c.data, Family: f.family, Starts: f.starts, Seed: f.Seed}).Search(ctx, independent.Labels()); err != nil {
		return c, err
	}
	if c.Fit = c.smooth.Fit; spikes == nil {
		return c, nil
	}
	rest, err := c.data.Assess(ctx, independent.Fit, f.Seed)
	if err != nil {
		return c, err
	}
	anywhere := math.Log(float64(len(spikes)) / float64(f.n))
	for i, floor := range data.Floor {
		column := slices.DeleteFunc(mat.Col(nil, i, data.X), math.IsNaN)
		anywhere -= math.Log(slices.Max(column) - slices.Min(column) + math.Sqrt(floor))
	}
	c.Score(data, c.LogLikelihood+min(anywhere*float64(len(spikes)), independent.LogLikelihood-rest.LogLikelihood))
	return c, nil
}

// spikes returns the rows that are far beyond what the others predict, or are in a group of
// very few. An outlier makes its neighbours seem far out too, but
// much less. A jump to a new level surprises both sides alike, and is no outlier.
func (f *Fitter) spikes(c candidate) (rows []int) {
	labels, sizes, around := c.Labels(), c.sizes(), f.family.Neighbours(f.n)
	_, squares, _ := c.surprises(labels) // only independent rows and batches can fail
	for j, square := range squares {
		peak := square > c.data.StrayDistance() && !slices.ContainsFunc(around[j], func(i int32) bool { return 2*squares[i] > square })
		few := float64(sizes[labels[j]]*c.data.K) <= max(mostSpikes*float64(f.n), float64(c.data.K)) && c.data.Labels == nil && c.data.Sizes == nil
		if (peak || few) && !slices.Contains(c.spikes, j) {
			rows = append(rows, j)
		}
	}
	return rows
}
