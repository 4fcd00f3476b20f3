package experiment

import "fmt"

// verdict is what became of one trial at one point.
type verdict uint8

const (
	pending verdict = iota
	exact
	failed
	undecided
)

func (o Outcome) verdict() verdict {
	switch {
	case o.Undecided:
		return undecided
	case o.Errors > 0:
		return failed
	}
	return exact
}

// results gathers a plan's records, in any order.
type results struct {
	*plan
	verdicts []verdict // trial by trial, and within a trial by point
	tallies  []tally   // by point
	finished int
	students students
}

func newResults(p *plan) *results {
	return &results{plan: p, verdicts: make([]verdict, p.points()*p.Trials), tallies: make([]tally, p.points()), students: students{}}
}

func (r *results) verdict(point, trial int) verdict { return r.verdicts[trial*r.points()+point] }

// add counts a record, unless its trial is counted already.
func (r *results) add(rec record) (added bool) {
	slot := &r.verdicts[rec.trial*r.points()+rec.point]
	if *slot != pending {
		return false
	}
	*slot = rec.verdict()
	r.tallies[rec.point].add(rec.Outcome)
	r.finished++
	return true
}

func (r *results) curve(study int) *Curve {
	s := r.studies[study]
	c := &Curve{
		Name: s.Name, Axis: s.Axis, Seed: r.Seed, Trials: r.Trials,
		Forecast: s.Forecast, ForecastExact: s.ForecastExact, Threshold: s.Threshold,
	}
	for i, x := range r.Grid {
		point := study*len(r.Grid) + i
		t := &r.tallies[point]
		c.Points = append(c.Points, t.point(x, r.forecasts[point], r.students.quantile(t.trials)))
	}
	return c
}

func (r *results) curves() []*Curve {
	curves := make([]*Curve, len(r.studies))
	for i := range curves {
		curves[i] = r.curve(i)
	}
	return curves
}

// stopped adds to err how far the sweep came, and which function has its results.
func (r *results) stopped(err error, accessor string) error {
	return fmt.Errorf("%w\n%d of %d trials had finished; experiment.%s() returns them", err, r.finished, len(r.verdicts), accessor)
}
