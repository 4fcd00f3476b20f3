package mixture

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/internal/noise"
	"github.com/planted/planted/stdlib/partition"
	"github.com/planted/planted/stdlib/progress"
)

const (
	// localStarts is the number of labelings that a local search descends from.
	localStarts = 10
	// callWork is the fixed work of judging one labeling.
	callWork = 500
)

// MLE returns the labels that minimise the Objective, among those with the known sizes.
//
// It tries every labeling if the budget allows, and otherwise searches locally
// from several starts, which proves nothing. For the pairwise signal with two
// labels in uncorrelated noise, a semidefinite certificate often proves the local
// optimum. The estimate has margins if the default budget, or the one given if that
// is greater, covers every change.
func (g *General) MLE(ctx context.Context, obs mat.Matrix, options ...Option) (*Estimate, error) {
	data, err := readObservation(obs, g.noise)
	if err != nil {
		return nil, err
	}
	settled := settle(options)
	start, budget := settled.Start, cmp.Or(settled.Budget, DefaultBudget)
	if start != nil {
		if err := labelsError("the start", start, g.N(), g.k); err != nil {
			return nil, err
		}
		if !hasSizes(start, g.sizes) {
			return nil, fmt.Errorf("mixture: the start has the sizes %v, but the model's known sizes are %v", partition.Sizes(start), g.sizes)
		}
	}
	solve := g.solveByWalking
	if g.separable() {
		solve = g.solvePairwise
	}
	e, err := solve(ctx, data, start, budget)
	if err != nil {
		return nil, err
	}
	labels := slices.Clone(e.Labels) // the user may change theirs
	e.k, e.margins = g.k, sync.OnceValue(func() []float64 { return g.margins(data, labels, max(budget, DefaultBudget)) })
	return e, nil
}

func (g *General) solveByWalking(ctx context.Context, data []float64, start []int, budget int) (*Estimate, error) {
	mean := make([]float64, len(data))
	w := g.newWalk(ctx, budget, g.evaluationWork(), func(labels []int) (fit, error) {
		err := g.meanTo(mean, labels)
		return g.fit(data, mean), err
	})
	complete := w.affordsAll()
	if complete {
		w.enumerate()
	} else {
		w.searchLocally(start)
	}
	if w.err == nil && w.least.violated {
		w.err = fmt.Errorf("mixture: %w", &UnexplainedError{Proved: complete, Residual: w.least.residual})
	}
	if w.err != nil {
		return nil, w.err
	}
	return w.estimate(complete), nil
}

func (g *General) evaluationWork() int {
	n, p := g.N(), g.P()
	work := callWork + 8*n*p + 50*g.k*p
	if g.weights == nil {
		work += (n + p) * p * p
	}
	if _, dense := g.noise.Rows.(*noise.Dense); dense {
		work += n * p * g.noise.Rows.Order()
	}
	return work
}

// fit is how well a labeling explains an observation.
type fit struct {
	violated            bool    // the residual is off the support
	residual, quadratic float64 // its distance from the support, and its quadratic form
}

// fit overwrites mean.
func (g *General) fit(obs, mean []float64) fit {
	misfit := g.noise.Misfit(obs, mean)
	floats.Sub(mean, obs)
	return fit{misfit.Violated, misfit.Residual(), g.quadratic(mean)}
}

func (f fit) objective() float64 {
	if f.violated {
		return math.Inf(1)
	}
	return f.quadratic
}

// beats orders fits by their distance from the support, so that a search can find its way onto it.
func (f fit) beats(other fit) bool {
	return cmp.Or(cmp.Compare(f.residual, other.residual), cmp.Compare(f.quadratic, other.quadratic)) < 0
}

// walk judges labelings one by one within a budget, and keeps the best.
type walk struct {
	*General
	ctx                context.Context
	judge              func(labels []int) (fit, error)
	budget, step, work int
	task               *progress.Task // started once the walk proves long

	best  []int
	least fit
	err   error
}

func (g *General) newWalk(ctx context.Context, budget, step int, judge func([]int) (fit, error)) *walk {
	return &walk{General: g, ctx: ctx, judge: judge, budget: budget, step: step}
}

func (w *walk) visit(labels []int) fit {
	f, err := w.judge(labels)
	if w.err = cmp.Or(w.err, err, w.ctx.Err()); w.best == nil || f.beats(w.least) {
		w.best, w.least = append(w.best[:0], labels...), f
	}
	percent := w.budget/100 + 1
	if w.work += w.step; w.work/percent > (w.work-w.step)/percent && w.work > DefaultBudget/50 {
		if w.task == nil {
			w.task = progress.Start(w.ctx, "Search budget used (%)", 100)
			w.task.Add((w.work - w.step) / percent)
		}
		w.task.Add(w.work/percent - (w.work-w.step)/percent)
	}
	return f
}

func (w *walk) finishTask() {
	if w.task != nil {
		w.task.Finish()
	}
}

func (w *walk) stopped() bool { return w.err != nil || w.work >= w.budget }

func (w *walk) estimate(complete bool) *Estimate {
	e := &Estimate{Labels: w.best, Objective: w.least.objective(), Method: "local search", Work: w.work, exhausted: w.stopped()}
	if complete {
		e.LowerBound, e.Optimal, e.Method = e.Objective, true, "enumeration"
	}
	return e
}

// affordsAll reports whether the budget covers every labeling.
func (w *walk) affordsAll() bool {
	logCount := float64(w.N()) * math.Log(float64(w.k))
	if w.sizes != nil {
		logCount, _ = math.Lgamma(float64(w.N() + 1))
		for _, size := range w.sizes {
			orders, _ := math.Lgamma(float64(size + 1))
			logCount -= orders
		}
	}
	return math.Exp(logCount)*float64(w.step) <= float64(w.budget)
}

func (w *walk) enumerate() {
	defer w.finishTask()
	labels, left := make([]int, w.N()), slices.Clone(w.sizes)
	if left == nil {
		left = slices.Repeat([]int{w.N()}, w.k)
	}
	var extend func(j int)
	extend = func(j int) {
		if j == len(labels) {
			w.visit(labels)
			return
		}
		for a := 0; a < w.k && w.err == nil; a++ {
			if left[a] > 0 {
				labels[j] = a
				left[a]--
				extend(j + 1)
				left[a]++
			}
		}
	}
	extend(0)
}

func (w *walk) searchLocally(start []int) {
	defer w.finishTask()
	rng := experiment.Rand(0) // the same observation always gets the same labels
	for attempt := 0; attempt < localStarts && (attempt == 0 || !w.stopped()); attempt++ {
		labels := partition.OfSizes(truthSizes(w.N(), w.k, w.sizes), rng)
		if attempt == 0 {
			copy(labels, start)
		}
		w.descend(labels)
	}
}

// descend changes single labels while that helps. Where the sizes or a null space constrain them, it also swaps.
func (w *walk) descend(labels []int) {
	current, improved := w.visit(labels), true
	try := func(i, a, j, b int) {
		oldI, oldJ := labels[i], labels[j]
		if a == oldI || w.stopped() {
			return
		}
		labels[i], labels[j] = a, b
		if f := w.visit(labels); f.beats(current) {
			current, improved = f, true
		} else {
			labels[i], labels[j] = oldI, oldJ
		}
	}
	for improved {
		improved = false
		for i := 0; i < len(labels) && w.sizes == nil; i++ {
			for a := range w.k {
				try(i, a, i, a)
			}
		}
		if improved || w.sizes == nil && !w.noise.Singular() {
			continue
		}
		for i := 0; i < len(labels) && !w.stopped(); i++ {
			for j := range i {
				try(i, labels[j], j, labels[i])
			}
		}
	}
}
