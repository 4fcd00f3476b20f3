package experiment

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
)

var errNoTrial = errors.New("experiment: the study has no At function, so there is nothing to try")

// design is the studies that one sweep runs side by side.
type design struct {
	studies []Study
	rows    []float64 // each study's value of a second parameter, in a phase diagram
}

// plan is a design made ready to run. Its points are numbered study by study,
// and within a study in the order of the grid.
type plan struct {
	Sweep
	design
	steps     []step    // what each trial number has to run
	forecasts []float64 // by point
}

// step is one call that gives the outcomes of count points, starting at first.
type step struct {
	first, count int
	run          GridTrial
}

func newPlan(ctx context.Context, s Sweep, d design) (*plan, error) {
	if err := s.check(len(d.studies)); err != nil {
		return nil, err
	}
	s.Grid = slices.Clone(s.Grid)
	p := &plan{Sweep: s, design: d}
	for _, study := range d.studies {
		if study.At == nil && study.Across == nil {
			return nil, errNoTrial
		}
		if err := p.addStudy(ctx, study); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *plan) addStudy(ctx context.Context, study Study) error {
	for i, x := range p.Grid {
		err := guard(ctx, func() error {
			err := p.addStep(study, i)
			forecast := math.NaN()
			if study.Forecast != nil {
				forecast = study.Forecast(x)
			}
			p.forecasts = append(p.forecasts, forecast)
			return err
		})
		if err != nil {
			return fmt.Errorf("experiment: preparing the study at %v: %w", x, err)
		}
	}
	return nil
}

// addStep adds the step that starts at the grid's value i, if there is one.
func (p *plan) addStep(study Study, i int) error {
	next := step{first: len(p.forecasts), count: 1}
	switch {
	case study.Across == nil:
		next.run = atOnePoint(study.At(p.Grid[i]))
	case i == 0:
		next.count, next.run = len(p.Grid), study.Across(slices.Clone(p.Grid))
	default:
		return nil
	}
	if next.run == nil {
		return errors.New("it gave a nil trial")
	}
	p.steps = append(p.steps, next)
	return nil
}

func atOnePoint(trial Trial) GridTrial {
	if trial == nil {
		return nil
	}
	return func(ctx context.Context, rng *rand.Rand, outcomes []Outcome) (err error) {
		outcomes[0], err = trial(ctx, rng)
		return err
	}
}

func (p *plan) points() int { return len(p.forecasts) }

// locate returns a point's study and its index in the grid.
func (p *plan) locate(point int) (study, index int) {
	return point / len(p.Grid), point % len(p.Grid)
}

// stepOf returns the step that gives a point's outcomes.
func (p *plan) stepOf(point int) *step {
	return &p.steps[sort.Search(len(p.steps), func(i int) bool { return p.steps[i].first > point })-1]
}

// describe names a record's trial.
func (p *plan) describe(rec record) string {
	study, index := p.locate(rec.point)
	return fmt.Sprintf("trial %d%s at %v", rec.trial, quoted(" of ", p.studies[study].Name), p.Grid[index])
}

// trialError describes the failure of a trial at a point.
func (p *plan) trialError(point, trial int, err error) *TrialError {
	study, index := p.locate(point)
	return &TrialError{Study: p.studies[study].Name, X: p.Grid[index], Seed: p.Seed, Trial: trial, Err: err}
}
