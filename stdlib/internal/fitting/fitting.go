// Package fitting estimates the labels and the parameters of a mixture, and says how far to trust them.
//
// It checks a [Request], finds the values that are codes or limits, leaves out the columns that add nothing, and
// always fits independent rows (package em). If a family of noise is named it fits that too, by
// package em for batches and package smooth for the rest, and chooses between the two.
// Package doubt then widens the probabilities.
package fitting

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/planted/planted/stdlib/internal/fitting/em"
	"github.com/planted/planted/stdlib/internal/labeling"
	"github.com/planted/planted/stdlib/progress"
)

// Fitter is a checked request.
type Fitter struct {
	*problem
	frame *frame
	given em.Given
}

// New checks a request for at most k groups.
func New(ctx context.Context, request Request, k int) (*Fitter, error) {
	p, err := request.check(ctx, k)
	if err != nil {
		return nil, err
	}
	if p.joint() {
		return p.fitter(ctx, nil)
	}
	return p.fitter(ctx, findPiles(p.obs))
}

// fitter reads the given piles as they say, and all else as measurements.
func (p problem) fitter(ctx context.Context, piles []Pile) (f *Fitter, err error) {
	p.heed(piles)
	f = &Fitter{problem: &p}
	if f.frame, err = p.newFrame(ctx); err != nil {
		return nil, err
	}
	f.given = p.given(f.frame)
	if distinct := countDistinct(f.given.X, p.k); p.centers == nil && distinct < p.k {
		return nil, fmt.Errorf("k is %d, but obs has only %d distinct rows", p.k, distinct)
	}
	return f, nil
}

// Fit returns the fit of the request's groups.
func (f *Fitter) Fit(ctx context.Context) (*Result, error) {
	data := em.New(f.given)
	contest, err := f.compete(ctx, data)
	if err != nil {
		return nil, err
	}
	marks, err := f.marks(ctx, contest)
	if err != nil {
		return nil, err
	}
	if marks != nil {
		return f.fitMarked(ctx, marks)
	}
	one, err := f.compete(progress.Mute(ctx), data.Ungrouped())
	if err != nil {
		return nil, err
	}
	ungrouped := one.lowest.evidence() + f.labelsBIC()
	result, err := f.result(ctx, contest.winner, contest.lowest.evidence() >= ungrouped)
	if err != nil {
		return nil, err
	}
	if result.SetAside = contest.setAside; contest.loser != nil {
		result.Alternative, err = f.result(ctx, *contest.loser, contest.loser.evidence() >= ungrouped)
	}
	return result, err
}

// labelsBIC returns the BIC of the known labels alone, which a fit of one group leaves unexplained.
func (f *Fitter) labelsBIC() float64 {
	known := slices.DeleteFunc(slices.Clone(f.Labels), func(a int) bool { return a < 0 })
	if len(known) == 0 {
		return 0
	}
	bic := float64(f.k-1) * math.Log(float64(f.n))
	for _, count := range (labeling.Space{K: f.k}).Counts(known) {
		bic -= 2 * float64(count) * math.Log(max(float64(count), 1)/float64(len(known)))
	}
	return bic
}

// Score is what a choice between numbers of groups keeps of one fit.
type Score struct {
	LogLikelihood, BIC float64
	Smallest           int
	Noise, Shape       string
	SetAside           string
	Flat               bool
}

// Score fits k groups, of which nothing must be known.
func (f *Fitter) Score(ctx context.Context, k int) (Score, error) {
	given := f.given
	given.K = k
	contest, err := f.compete(ctx, em.New(given))
	if err != nil {
		return Score{}, err
	}
	best := contest.winner
	score := Score{
		LogLikelihood: contest.lowest.LogLikelihood, BIC: contest.lowest.evidence(), Smallest: slices.Min(best.sizes()),
		Noise: "independent", Shape: DescribeForm(&best.Parameters), SetAside: contest.setAside, Flat: f.flat(best),
	}
	switch {
	case contest.lowest.Fit != best.Fit || best.Order != nil:
		score.Noise = f.Layout.Family + ", ordered labels"
	case best.data.PerBatch:
		score.Noise = f.Layout.Family + ", balanced"
	case f.dependent(best):
		score.Noise = f.Layout.Family
	}
	return score, nil
}

func (f *Fitter) dependent(c candidate) bool { return c.smooth != nil || c.data.Batches != nil }

// plan returns the forms to search.
func (f *Fitter) plan(data *em.Data) em.Plan {
	k := data.K
	plan := em.Plan{Starts: f.starts, Seed: f.Seed, Gaussian: f.freedom == 0 || math.IsInf(f.freedom, 1), Student: !math.IsInf(f.freedom, 1)}
	switch r := len(f.frame.columns); {
	case f.within != nil:
		plan.Shapes, plan.Student = []em.Shape{em.Shared}, false
	case f.Shape != nil:
		plan.Shapes, plan.Reluctant = []em.Shape{*f.Shape}, plan.Gaussian
	case f.frame.wide:
		plan.Shapes = []em.Shape{em.Diagonal}
	case data.Batches != nil && k > 1: // freer shapes take up the effects, and split groups for it
		plan.Shapes = []em.Shape{em.Shared, em.Scaled}
	case data.Batches != nil:
		plan.Shapes = []em.Shape{em.Shared}
	default:
		plan.Shapes = slices.DeleteFunc([]em.Shape{em.Shared, em.Scaled, em.Diagonal, em.Full}, func(s em.Shape) bool {
			repeats := r == 1 && (s == em.Diagonal || s == em.Full) || k == 1 && (s == em.Scaled || s == em.Full)
			return repeats || s == em.Full && f.n < 2*k*r
		})
	}
	if plan.Gaussian && len(f.frame.coarse) == len(f.frame.columns) { // tails are judged by the exact values
		plan.Student = false
	}
	if k == 1 {
		plan.Starts = 1
	}
	return plan
}
