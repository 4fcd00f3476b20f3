package experiment

import (
	"fmt"
	"math"
)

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
}

func newResults(p *plan) *results {
	return &results{plan: p, verdicts: make([]verdict, p.points()*p.Trials), tallies: make([]tally, p.points())}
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
		c.Points = append(c.Points, r.tallies[point].point(x, r.forecasts[point]))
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

// tally sums the outcomes at one point. The sums of whole numbers are exact
// below 2⁵³, and so do not depend on the order of the trials.
type tally struct {
	trials, exact, undecided int
	uncounted, unsized       bool
	errors, vertices, time   moments
	errorsByVertices         float64
}

func (t *tally) add(o Outcome) {
	t.trials++
	if o.Exact() {
		t.exact++
	}
	if o.Undecided {
		t.undecided++
	}
	t.uncounted = t.uncounted || o.Uncounted
	t.unsized = t.unsized || o.Vertices == 0
	t.errors.add(float64(o.Errors))
	t.vertices.add(float64(o.Vertices))
	t.time.add(o.Time.Seconds())
	t.errorsByVertices += float64(o.Errors) * float64(o.Vertices)
}

func (t *tally) point(x, forecast float64) Point {
	n := float64(t.trials)
	p := Point{
		X: x, Trials: t.trials, Exact: t.exact, Undecided: t.undecided, Forecast: forecast,
		Rate: float64(t.exact) / n, Errors: unknown(), ErrorShare: unknown(), Seconds: t.time.mean(n),
	}
	p.Low, _ = wilson(float64(t.exact), n)
	_, p.High = wilson(float64(t.exact+t.undecided), n)
	if t.trials > 0 && !t.uncounted {
		p.Errors = t.errors.mean(n)
		if !t.unsized {
			p.ErrorShare = t.errorShare()
		}
	}
	return p
}

// errorShare gives wrong vertices over all vertices. Mistakes within a trial
// are dependent, so its Wilson interval counts only as many vertices as the
// variance between trials justifies (Kish's effective sample size).
func (t *tally) errorShare() Mean {
	n, total := float64(t.trials), t.vertices.sum
	share := t.errors.sum / total
	effective := 1.0
	if t.trials > 1 {
		effective = total
		residual := t.errors.squares - 2*share*t.errorsByVertices + share*share*t.vertices.squares
		if residual > 0 {
			variance := residual / (total * total) * n / (n - 1)
			effective = math.Min(total, share*(1-share)/variance*math.Pow(z95/student95(n-1), 2))
		}
	}
	low, high := wilson(share*effective, effective)
	return Mean{Value: share, Low: low, High: high}
}
