package fitting

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/internal/fitting/em"
	"github.com/planted/planted/stdlib/progress"
)

// marks returns the codes that mark a group, as an income of zero does those out of work, given the fit that was made without them.
// A code does so if the other values put its rows in a group of their own. Failing that, it does so
// if it has rows enough for a group, and the other values have no use for one of the groups.
func (f *Fitter) marks(ctx context.Context, made contest) (marks []Pile, err error) {
	const most, smallestGroup = 0.75, 0.25 // shares of a pile and of a group, and of the mean group
	var large []Pile
	for _, p := range f.piles {
		inside, sizes := make([]float64, f.k), make([]float64, f.k)
		for j := range f.n {
			chances := made.winner.Probabilities[j*f.k:][:f.k]
			if floats.Add(sizes, chances); f.recorded.At(j, p.Column) == p.Value {
				floats.Add(inside, chances)
			}
		}
		switch a := floats.MaxIdx(inside); {
		case p.Means != code:
		case inside[a] >= most*max(sizes[a], float64(p.Rows)):
			marks = append(marks, p)
		case float64(p.Rows*f.k) >= smallestGroup*float64(f.n):
			large = append(large, p)
		}
	}
	if marks != nil || large == nil {
		return marks, nil
	}
	free, every := f.given, made
	free.Labels, free.Centers, free.Sizes, free.PerBatch = nil, nil, nil, false
	if f.Labels != nil || f.centers != nil || f.given.Sizes != nil {
		if every, err = f.compete(progress.Mute(ctx), em.New(free)); err != nil {
			return nil, err
		}
	}
	free.K--
	fewer, err := f.compete(progress.Mute(ctx), em.New(free))
	if err != nil || every.lowest.evidence() < fewer.lowest.evidence() {
		return nil, err
	}
	return large, nil
}

// fitMarked fits again, with the marks as measurements.
func (f *Fitter) fitMarked(ctx context.Context, marks []Pile) (*Result, error) {
	marked, err := f.fitter(ctx, slices.DeleteFunc(slices.Clone(f.piles), func(p Pile) bool { return slices.ContainsFunc(marks, p.goesWith) }))
	if err != nil {
		return nil, err
	}
	r, err := marked.Fit(ctx)
	for i := 0; i < len(marks) && err == nil; i++ {
		r.warn("Column %d has the value %v in %d rows, which is taken to mark a group. If it is a code for a missing value, read it as missing.", marks[i].Column, marks[i].Value, marks[i].Rows)
	}
	return r, err
}
