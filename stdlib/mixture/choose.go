package mixture

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/fitting"
	"github.com/planted/planted/stdlib/progress"
	"github.com/planted/planted/stdlib/report"
)

// Choice compares numbers of groups by the Bayesian information criterion.
type Choice struct {
	// K has the lowest BIC.
	K int
	// BIC[i] is that of i+1 groups. It counts the shares as parameters even if they are equal.
	// Where the labels are ordered, it is that of the fit in which they follow their neighbours.
	BIC []float64

	table report.Table
}

// ChooseK fits 1 to most groups, with the options of [Fit]. BIC counts the
// components that the data need, which are more than the groups if these are skewed.
func ChooseK(ctx context.Context, obs mat.Matrix, most int, options ...FitOption) (*Choice, error) {
	fitter, err := newFitter(ctx, obs, most, options)
	if err != nil {
		return nil, named(err)
	}
	if fitter.Centers != nil || fitter.Sizes != nil || fitter.PerBatch != nil || fitter.Labels != nil {
		return nil, errors.New("mixture: fixed centres or sizes, or known labels, leave no k to choose")
	}
	task := progress.Start(ctx, "Choosing k", most)
	defer task.Finish()
	scores := make([]fitting.Score, most)
	for i := range slices.Backward(scores) { // too large a k fails first
		if scores[i], err = fitter.Score(progress.Mute(ctx), i+1); err != nil {
			return nil, named(err)
		}
		task.Add(1)
	}
	return newChoice(scores, fitter.Readings()), nil
}

func newChoice(scores []fitting.Score, notes []string) *Choice {
	c := &Choice{}
	for _, s := range scores {
		c.BIC = append(c.BIC, s.BIC)
	}
	c.K = floats.MinIdx(c.BIC) + 1
	best := scores[c.K-1]
	c.table = report.Table{
		Title:   fmt.Sprintf("BIC is lowest at k = %d", c.K),
		Columns: []string{"k", "log-likelihood", "BIC", "above the lowest", "smallest group", "noise", "shape"},
		Notes:   notes,
	}
	for i, s := range scores {
		c.table.Add(i+1, fmt.Sprintf("%.1f", s.LogLikelihood), fmt.Sprintf("%.1f", s.BIC), fmt.Sprintf("%.1f", s.BIC-best.BIC), s.Smallest, s.Noise, s.Shape)
	}
	if best.SetAside != "" {
		c.table.Notes = append(c.table.Notes, "Fit would say of that k: "+best.SetAside)
	}
	if c.K == len(scores) {
		c.table.Notes = append(c.table.Notes, "That is the largest k tried, so a larger one may be lower still.")
	}
	if best.Flat {
		c.table.Notes = append(c.table.Notes, "At that k the groups have no spread in some direction, so its BIC means little.")
	}
	c.table.Notes = append(c.table.Notes, "BIC counts components: a skewed group can take several.")
	return c
}

// Summary lists the fits.
func (c *Choice) Summary() report.Table { return c.table }

// String returns the summary as text.
func (c *Choice) String() string { return c.table.String() }
