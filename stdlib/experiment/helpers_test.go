package experiment_test

import (
	"context"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/planted/planted/stdlib/experiment"
)

// counts is the part of a point that a seed fixes.
type counts struct {
	trials, exact, undecided int
	errors, share            experiment.Mean
}

func countsOf(curves ...*experiment.Curve) []counts {
	var all []counts
	for _, c := range curves {
		for _, p := range c.Points {
			all = append(all, counts{p.Trials, p.Exact, p.Undecided, p.Errors, p.ErrorShare})
		}
	}
	return all
}

func run(t *testing.T, sweep experiment.Sweep, study experiment.Study) *experiment.Curve {
	t.Helper()
	curve, err := sweep.Run(t.Context(), study)
	if err != nil {
		t.Fatal(err)
	}
	return curve
}

func wantSameCounts(t *testing.T, got, want *experiment.Curve) {
	t.Helper()
	if !reflect.DeepEqual(countsOf(got), countsOf(want)) {
		t.Errorf("got\n%v\nwant\n%v", got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

// always is the study with the same trial at every value.
func always(trial experiment.Trial) experiment.Study {
	return experiment.Study{Key: "always", At: func(float64) experiment.Trial { return trial }}
}

// hooked calls before at the start of each trial, with the number of trials started.
func hooked(study experiment.Study, before func(started int64)) experiment.Study {
	at, started := study.At, new(atomic.Int64)
	study.At = func(x float64) experiment.Trial {
		trial := at(x)
		return func(ctx context.Context, rng *rand.Rand) (experiment.Outcome, error) {
			before(started.Add(1))
			return trial(ctx, rng)
		}
	}
	return study
}

// signsAcross is signs(n), judging one draw at the whole grid.
func signsAcross(n int) experiment.Study {
	return experiment.Study{Key: "signs across", Across: func(grid []float64) experiment.GridTrial {
		return func(_ context.Context, rng *rand.Rand, outcomes []experiment.Outcome) error {
			for range n {
				noise := rng.NormFloat64()
				for i, x := range grid {
					outcomes[i].Vertices++
					if x+noise < 0 {
						outcomes[i].Errors++
					}
				}
			}
			return nil
		}
	}}
}

func smallSweep() experiment.Sweep {
	return experiment.Sweep{Grid: []float64{1, 2, 3}, Trials: 40, Seed: 7}
}
