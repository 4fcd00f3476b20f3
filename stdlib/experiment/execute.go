package experiment

import (
	"cmp"
	"context"
	"errors"

	"github.com/planted/planted/stdlib/progress"
)

// execute runs a design. The results are nil if it could not start.
func (s Sweep) execute(ctx context.Context, d design) (*results, error) {
	p, err := newPlan(ctx, s, d)
	if err != nil {
		return nil, err
	}
	if s.File != "" {
		return nil, errors.ErrUnsupported
	}
	r := newResults(p)
	task := progress.Start(ctx, cmp.Or(s.Name, "trials"), p.points()*s.Trials)
	defer task.Finish()
	q := queue{length: len(p.steps) * s.Trials, at: func(i int) (job, bool) {
		return job{step: &p.steps[i%len(p.steps)], trial: i / len(p.steps)}, true
	}}
	return r, p.runQueue(ctx, q, func(batch []record) error {
		for _, rec := range batch {
			r.add(rec)
		}
		task.Add(len(batch))
		return nil
	})
}
