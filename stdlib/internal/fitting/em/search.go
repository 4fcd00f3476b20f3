package em

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/internal/fitting/seeds"
	"github.com/planted/planted/stdlib/internal/parallel"
	"github.com/planted/planted/stdlib/progress"
)

// Plan says which forms to try, and how hard.
type Plan struct {
	// Shapes has the shape to search hardest first.
	Shapes            []Shape
	Gaussian, Student bool
	// Reluctant keeps to Gaussian tails unless they give a few outlying rows a group to themselves.
	Reluctant bool
	Starts    int
	Seed      uint64
}

func (p Plan) rand(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(p.Seed, 1<<32+stream)) }

// race gives each start a few steps in the given form, and takes the leaders on, unless they
// are hopelessly behind the BIC to beat. It returns them, the best first. A start that breaks down drops out.
func (d *Data) race(ctx context.Context, form Form, labelings [][]int, from []*Fit, toBeat float64) []*Fit {
	const firstSteps, leaders, stints, stintSteps, patience = 8, 3, 12, 16, 4
	tolerance := 1e-5 * float64(d.N)
	fits := make([]*Fit, len(from)+len(labelings))
	parallel.For(len(fits), func(i int) {
		var start *Fit
		if i >= len(from) {
			start, _ = d.FromLabels(ctx, labelings[i-len(from)], form)
		} else if from[i] != nil {
			start, _ = d.climb(ctx, d.recast(from[i], form), 1, 0, false)
		}
		if start != nil {
			fits[i], _ = d.climb(ctx, start, firstSteps, tolerance, false)
		}
	})
	fits = ranked(fits)
	fits = fits[:min(len(fits), leaders)]
	if len(fits) > 0 {
		toBeat = min(toBeat, fits[0].BIC)
	}
	parallel.For(len(fits), func(i int) {
		for stint := 0; stint < stints && !fits[i].Converged; stint++ {
			before := fits[i]
			next, err := d.climb(ctx, before, min(stintSteps, 2+firstSteps*stint), tolerance, false)
			if err != nil {
				return
			}
			if fits[i] = next; next.BIC-toBeat > 2*patience*firstSteps*(before.BIC-next.BIC)/float64(1+3*stint) {
				return
			}
		}
	})
	return ranked(fits)
}

// ranked sorts fits by BIC, and leaves out nil and each that repeats the one before.
func ranked(fits []*Fit) (sorted []*Fit) {
	for best := Best(fits...); best != nil; best = Best(fits...) {
		sorted = append(sorted, best)
		fits = slices.DeleteFunc(slices.Clone(fits), func(f *Fit) bool {
			return f == nil || f == best || f.Form == best.Form && f.BIC < best.BIC+0.1 // a huge BIC absorbs the 0.1
		})
	}
	return sorted
}

// explorer gathers the maxima of several forms.
type explorer struct {
	*Data
	Plan
	labelings [][]int
	found     []*Fit
}

// explore returns the maxima that it finds, the best first.
func (d *Data) explore(ctx context.Context, plan Plan) ([]*Fit, error) {
	const fewRows = 0.012 // a share: three rows of 250
	first := plan.Shapes[0]
	labelings, err := d.propose(ctx, seeds.Plan{K: d.K, Starts: plan.Starts, Seed: plan.Seed, OwnUnits: first == Spherical, Uncorrelated: first.Uncorrelated()})
	if err != nil {
		return nil, err
	}
	task := progress.Start(ctx, "Fitting", 0) // a task of unknown length is shown only if it turns out slow
	defer task.Finish()
	x := &explorer{Data: d, Plan: plan, labelings: labelings}
	form := Form{Shape: first, Student: !plan.Gaussian, Tied: d.Batches != nil && first == Shared && (d.Within != nil || len(d.Batches) == 1)}
	base := x.try(ctx, form, labelings)
	if d.Batches != nil && d.Sizes == nil && d.K > 1 {
		form.EqualShares = true
		base = Best(base, x.try(ctx, form, labelings, base))
		form.EqualShares = false
		base = Best(base, x.try(ctx, form, nil, base))
	}
	if base != nil {
		form = base.Form
	}
	var robust *Fit
	for _, shape := range plan.Shapes {
		task.Add(1)
		own := base
		form.Shape, form.Student, form.Tied = shape, !plan.Gaussian, form.Tied && shape == Shared
		if shape != first {
			own = x.try(ctx, form, x.affordableLabelings(shape), base, robust)
		}
		if form.Student = true; plan.Gaussian && plan.Student && (!plan.Reluctant || own == nil || d.Lonely(own) || floats.Min(own.Weights) < fewRows) {
			student := x.try(ctx, form, x.robustLabelings(shape), own, robust)
			if robust, form.Student = cmp.Or(robust, student), false; student != nil && Best(x.found...) == student {
				x.try(ctx, form, nil, student) // its gain may come from a better maximum, and not from its tails
			}
		}
	}
	if base != nil && d.Batches != nil && first == Shared && !base.Tied {
		form = base.Form
		form.Tied = true
		x.try(ctx, form, nil, base)
	}
	if err := ctx.Err(); err != nil || len(x.found) == 0 {
		return nil, cmp.Or(err, ErrBreakdown)
	}
	return ranked(x.found), nil
}

// affordableLabelings returns as many as a later shape can be started from.
func (x *explorer) affordableLabelings(shape Shape) [][]int {
	const work = 4e6
	cost := float64(x.N * x.K * x.R)
	if !shape.Uncorrelated() {
		cost *= float64(x.R+4) / 2
	}
	return x.labelings[:min(len(x.labelings), int(work/cost))]
}

// robustLabelings returns fresh starts for Student noise, since heavy tails can lead every Gaussian start astray.
func (x *explorer) robustLabelings(shape Shape) [][]int {
	if shape != x.Shapes[0] {
		return nil
	}
	if _, wild := x.tame(); wild {
		return x.labelings
	}
	return x.affordableLabelings(shape)
}

// relocations returns how many moves in a row may fail. Where columns outnumber a group's rows, each row
// holds its centre in place: EM then stops at once, so moves are both cheaper and more needed.
func (x *explorer) relocations() int {
	if x.R*x.K > x.N && x.Shapes[0].Uncorrelated() {
		return 4 * x.Starts
	}
	return (x.Starts + 1) / 2
}

// try searches one form, and returns its best fit, or nil. It searches harder if that is the best so far, or nearly.
func (x *explorer) try(ctx context.Context, form Form, labelings [][]int, from ...*Fit) *Fit {
	toBeat := math.Inf(1)
	if best := Best(x.found...); best != nil {
		toBeat = best.BIC
	}
	fits := x.race(ctx, form, labelings, from, toBeat+x.Nearly())
	if len(fits) == 0 {
		return nil
	}
	best := fits[0]
	if best.BIC < toBeat && len(labelings) > 0 {
		best, _ = x.relocate(ctx, best, x.relocations(), x.rand(uint64(len(x.found))))
		if s, err := x.density(&best.Parameters, false); err == nil && x.Batches != nil {
			best = Best(append(x.race(ctx, form, nil, []*Fit{{Parameters: best.Parameters, effects: s.reseat(best.effects)}}, best.BIC), best)...)
		}
	}
	x.found = append(append(x.found, best), fits...)
	return best
}
