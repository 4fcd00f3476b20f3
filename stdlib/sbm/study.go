package sbm

import (
	"context"
	"fmt"
	"math"

	"github.com/planted/planted/stdlib/experiment"
)

// RecoveryCurve measures how often [Bisect] recovers SparseBisection(n, a, b)
// exactly, for each a of the sweep's grid. The curve carries
// [Model.BalancedForecast] and [Threshold]. Where a < b, the sides to be found
// are those with more edges between them.
func RecoveryCurve(ctx context.Context, n int, b float64, sweep experiment.Sweep) (*experiment.Curve, error) {
	if err := checkSweep(n, []float64{b}, sweep); err != nil {
		return nil, err
	}
	study := RecoveryStudy(n, b, ByBisect())
	study.Name = fmt.Sprintf("Bisect, n = %d, b = %g", n, b)
	return sweep.Run(ctx, study)
}

// Compare is [RecoveryCurve] for several estimators, all on the same graphs.
func Compare(ctx context.Context, n int, b float64, sweep experiment.Sweep, estimators ...Estimator) (*experiment.Comparison, error) {
	if err := checkSweep(n, []float64{b}, sweep, estimators...); err != nil {
		return nil, err
	}
	studies := make([]experiment.Study, len(estimators))
	for i, estimator := range estimators {
		studies[i] = RecoveryStudy(n, b, estimator)
	}
	return sweep.Compare(ctx, studies...)
}

// PhaseDiagram is [RecoveryCurve] for each of several values of b. It carries
// the theory's boundary, |√a − √b| = 1. One estimator may take the place of [Bisect].
func PhaseDiagram(ctx context.Context, n int, b []float64, sweep experiment.Sweep, estimator ...Estimator) (*experiment.Diagram, error) {
	if len(estimator) > 1 {
		return nil, fmt.Errorf("sbm: there are %d estimators, want at most one for a phase diagram", len(estimator))
	}
	if err := checkSweep(n, b, sweep, estimator...); err != nil {
		return nil, err
	}
	chosen := ByBisect()
	if len(estimator) == 1 {
		chosen = estimator[0]
	}
	if sweep.Name == "" {
		sweep.Name = fmt.Sprintf("%s, n = %d", chosen.name, n)
	}
	return sweep.Phase(ctx, experiment.Family{Axis: "b", Values: b, At: func(b float64) experiment.Study {
		return RecoveryStudy(n, b, chosen)
	}})
}

// RecoveryStudy returns the study of an estimator on SparseBisection(n, a, b)
// over a, for the methods of [experiment.Sweep]. Its key derives from n, b and
// the estimator's, and is empty if that is. It panics on a bad n or b.
func RecoveryStudy(n int, b float64, estimator Estimator) experiment.Study {
	check(checkRate("b", n, b))
	if estimator.estimate == nil {
		panic(errNoEstimator)
	}
	study := experiment.Study{
		Name: estimator.name,
		Axis: "a",
		At:   func(a float64) experiment.Trial { return SparseBisection(n, a, b).TrialWith(estimator) },
		Threshold: &experiment.Threshold{
			X: Threshold(b), Lower: math.Pow(max(0, math.Sqrt(b)-1), 2), Proved: true,
			Note: "As n grows, exact recovery is possible if and only if |√a − √b| ≥ 1 (Mossel, Neeman and Sly).",
		},
	}
	if estimator.key != "" {
		study.Key = fmt.Sprintf("sbm bisection n=%d b=%v %s", n, b, estimator.key)
	}
	if estimator.forecast != nil {
		study.Forecast = func(a float64) float64 {
			if checkRate("a", n, a) != nil {
				return math.NaN()
			}
			return estimator.forecast(SparseBisection(n, a, b))
		}
	}
	return study
}

// checkSweep finds bad arguments before any trial has run.
func checkSweep(n int, bs []float64, sweep experiment.Sweep, estimators ...Estimator) error {
	for _, b := range bs {
		if err := checkRate("b", n, b); err != nil {
			return err
		}
	}
	for _, a := range sweep.Grid {
		if err := checkRate("a", n, a); err != nil {
			return err
		}
	}
	for _, estimator := range estimators {
		if estimator.estimate == nil {
			return errNoEstimator
		}
		if sweep.File != "" && estimator.key == "" {
			return fmt.Errorf(`sbm: to be stored in a file, %q needs a key, such as .WithKey("version 1")`, estimator.name)
		}
	}
	return nil
}
