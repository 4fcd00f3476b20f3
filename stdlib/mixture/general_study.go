package mixture

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/internal/forecast"
	"github.com/planted/planted/stdlib/internal/noise"
	"github.com/planted/planted/stdlib/partition"
)

// neighbourhood is what the local changes of one truth cost.
type neighbourhood struct {
	separation float64
	profile    forecast.Profile
}

// Separation returns [General.SeparationAt] a typical truth: one fixed shuffle of
// the known sizes, or of balanced ones.
func (g *General) Separation() float64 { return g.typical().separation }

// SeparationAt returns the least Distance from the truth of a change of one label
// that alters the signal. If none stays on the support it is half the least of a
// swap, and +Inf if there is none either.
func (g *General) SeparationAt(truth []int) float64 { return g.surroundings(truth).separation }

func (g *General) surroundings(truth []int) neighbourhood {
	signal, x := g.checkedMean("truth", truth), slices.Clone(truth)
	changed := func(i, a, j, b int) float64 {
		x[i], x[j] = a, b
		distance := g.distance(g.checkedMean("labels", x), signal)
		x[i], x[j] = truth[i], truth[j]
		return distance
	}
	single := func(c Change) float64 { return changed(c.Vertex, c.Label, c.Vertex, c.Label) }
	if g.separable() {
		single = g.pairwiseDistances(truth)
	}
	near := g.singleChanges(truth, single)
	if !math.IsInf(near.separation, 1) {
		return near
	}
	for i, a := range truth {
		for j, b := range truth[:i] {
			if a == b {
				continue
			}
			if distance := changed(i, b, j, a); distance > 0 {
				near.separation = min(near.separation, distance/2)
				near.profile.Free.Add(distance, 1)
			}
		}
	}
	return near
}

func (g *General) singleChanges(truth []int, distanceOf func(Change) float64) neighbourhood {
	near, pools := neighbourhood{separation: math.Inf(1)}, make([]forecast.Exchange, g.k*g.k)
	for j, a := range truth {
		for b := range g.k {
			if a == b {
				continue
			}
			distance, pool := distanceOf(Change{j, b}), &pools[max(a, b)*g.k+min(a, b)]
			if distance > 0 {
				near.separation = min(near.separation, distance)
			}
			switch pool.Copies = 1; {
			case g.sizes == nil:
				near.profile.Free.Add(distance, 1)
			case a < b:
				pool.Forward.Add(distance, 1)
			default:
				pool.Backward.Add(distance, 1)
			}
		}
	}
	near.profile.Exchanges = slices.DeleteFunc(pools, func(e forecast.Exchange) bool { return e.Forward.Empty() })
	return near
}

// WithSeparation returns the model with its signal multiplied by the number that
// makes Separation equal delta. It panics unless both are positive and finite.
func (g *General) WithSeparation(delta float64) *General {
	if !(delta > 0) || math.IsInf(delta, 1) {
		panic(fmt.Errorf("mixture: delta is %v, but must be positive and finite", delta))
	}
	if err := g.checkScalable(); err != nil {
		panic(err)
	}
	return g.scaled(math.Sqrt(delta) / math.Sqrt(g.Separation()))
}

func (g *General) checkScalable(grid ...float64) error {
	if math.IsInf(g.Separation(), 1) {
		return errors.New("mixture: the separation is +Inf at every scale, because each change and each swap of labels leaves the signal as it is or leaves the support of the noise")
	}
	return checkScalable(g.N(), g.Separation(), grid...)
}

func (g *General) scaled(scale float64) *General {
	other := *g
	other.scale *= scale
	return other.finish()
}

// Forecast returns the product of Φ(√D/2) over the single changes
// of a typical truth, paired if the sizes are known. It estimates the probability of exact recovery.
func (g *General) Forecast() float64 {
	near := g.typical()
	return near.profile.Recovery(1)
}

// Trial returns a trial of the MLE, which is judged as [Model.Trial] judges it.
// Of the options it heeds the budget.
func (g *General) Trial(options ...Option) experiment.Trial {
	options = slices.Clone(options)
	return func(ctx context.Context, rng *rand.Rand) (experiment.Outcome, error) {
		truth := partition.OfSizes(truthSizes(g.N(), g.k, g.sizes), rng)
		obs, started := g.Sample(truth, rng), time.Now()
		estimate, err := g.MLE(ctx, obs, slices.Concat(options, []Option{WithStart(truth)})...)
		if err != nil {
			return experiment.Outcome{}, err
		}
		elapsed := time.Since(started)
		outcome := experiment.Outcome{Errors: g.Errors(estimate.Labels, truth), Vertices: g.N()}
		if !estimate.Optimal {
			outcome = unproved(outcome.Errors > 0 && estimate.Objective < g.Objective(obs, truth)*(1-1e-12), g.N())
		}
		outcome.Time = elapsed
		return outcome, nil
	}
}

// Study returns the study of the MLE against Δ/log n, solved point by point. It
// has a Key only for the pairwise signal; to store trials of another, set one.
// It panics if the separation is infinite.
func (g *General) Study(options ...Option) experiment.Study {
	if err := g.checkScalable(); err != nil {
		panic(err)
	}
	near, logN := g.typical(), math.Log(float64(g.N()))
	study := experiment.Study{
		Name: "MLE", Axis: separationAxis,
		At: func(x float64) experiment.Trial {
			return g.scaled(scaleFor(x, g.N(), near.separation)).Trial(options...)
		},
		Forecast:  func(x float64) float64 { return near.profile.Recovery(max(0, x) * logN / near.separation) },
		Threshold: &experiment.Threshold{X: near.profile.Threshold(near.separation, g.N()), Note: reckonedThreshold},
	}
	if g.pairwise {
		study.Key = fmt.Sprintf("pairwise signal, n = %d, MLE, %s", g.N(), noise.Fingerprint(g.k, g.noise.Key(), g.sizes, settle(options).Budget))
	}
	return study
}

// RecoveryCurve runs [General.Study] on the sweep's grid, which is in units of Δ/log n.
func (g *General) RecoveryCurve(ctx context.Context, sweep experiment.Sweep) (*experiment.Curve, error) {
	if err := g.checkScalable(sweep.Grid...); err != nil {
		return nil, err
	}
	return sweep.Run(ctx, g.Study())
}
