package mixture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/internal/noise"
)

const separationAxis = "Δ / log n"

var (
	errOneVertex          = errors.New("mixture: n is 1, but must be at least 2 for Δ/log n to have a meaning")
	errInfiniteSeparation = errors.New("mixture: the separation is +Inf at every scale, because each change and each swap of labels leaves the support of the singular noise")
)

// RecoveryCurve returns how often the MLE recovers every label at each value of
// the sweep's grid, which is in units of Δ/log n. It runs [Model.Study].
func (m *Model) RecoveryCurve(ctx context.Context, sweep experiment.Sweep) (*experiment.Curve, error) {
	if err := checkScalable(m.N(), m.Separation(), sweep.Grid...); err != nil {
		return nil, err
	}
	return sweep.Run(ctx, m.Study())
}

// Study returns the study of the MLE against Δ/log n, with the model's forecast
// and threshold. Of the options it heeds the budget. It panics if n is 1 or the
// separation is infinite.
//
// On one draw the MLE is exact precisely above a critical separation. So a
// labeling that beats the truth settles all separations below its own, one
// proof settles all above, and a whole curve takes little more than one solve
// for each trial. Where no proof is found, the next point is solved by itself.
// Failures are known without their errors; [Model.StudyOf] counts those.
func (m *Model) Study(options ...Option) experiment.Study {
	s := m.mustSimulate(ByMLE(options...), nil)
	study := s.study("critical separation")
	study.Across = s.criticalTrial
	return study
}

// StudyOf returns the study of any estimator against Δ/log n, solved point by
// point on the same draws as [Model.Study]. It has the forecast and threshold only
// if they apply: to the MLE of the true model in Gaussian noise.
func (m *Model) StudyOf(estimator Estimator, options ...DrawOption) experiment.Study {
	s := m.mustSimulate(estimator, options)
	study := s.study("point by point")
	if estimator.knowsModel() {
		study.Across = s.pointwiseTrial
	}
	return study
}

// Compare runs [Model.StudyOf] for each estimator on the same draws, and sets
// the later ones against the first.
func (m *Model) Compare(ctx context.Context, sweep experiment.Sweep, estimators ...Estimator) (*experiment.Comparison, error) {
	if err := checkScalable(m.N(), m.Separation(), sweep.Grid...); err != nil {
		return nil, err
	}
	studies := make([]experiment.Study, len(estimators))
	for i, estimator := range estimators {
		if err := estimator.check(m); err != nil {
			return nil, err
		}
		studies[i] = m.StudyOf(estimator)
	}
	return sweep.Compare(ctx, studies...)
}

// checkScalable returns an error unless Δ/log n can be set to each value of the grid.
func checkScalable(n int, separation float64, grid ...float64) error {
	switch {
	case n < 2:
		return errOneVertex
	case math.IsInf(separation, 1):
		return errInfiniteSeparation
	}
	for _, x := range grid {
		if !(x >= 1e-6 && x <= 1e6) {
			return fmt.Errorf("mixture: the grid holds %v, but Δ/log n must be positive, between 1e-6 and 1e6", x)
		}
	}
	return nil
}

// scaleFor returns the factor on the signal that makes Δ/log n equal x.
func scaleFor(x float64, n int, separation float64) float64 {
	if err := checkScalable(n, separation, x); err != nil {
		panic(err)
	}
	return math.Sqrt(x*math.Log(float64(n))) / math.Sqrt(separation)
}

func (s *simulation) study(method string) experiment.Study {
	// At Δ = log n the solver's tolerances suit every point, whatever units the centres came in.
	unit := scaleFor(1, s.model.N(), s.model.Separation())
	study := experiment.Study{Name: s.name(), Axis: separationAxis, Key: s.key(method)}
	s.model = s.model.scaled(unit)
	if s.estimator.assumed != nil {
		s.estimator.assumed = s.estimator.assumed.scaled(unit)
	}
	study.At = func(x float64) experiment.Trial { return s.trial(s.scales(x)[0]) }
	if m := s.model; s.estimator.knowsModel() && s.drawing.scale == nil {
		profile := m.profile()
		study.Forecast = func(x float64) float64 { return profile.Recovery(max(0, x)) }
		study.ForecastExact = m.forecastExact() && s.drawing.truth == nil
		study.Threshold = new(m.threshold(profile))
	}
	return study
}

func (s *simulation) name() string {
	if s.drawing.tails == "" {
		return s.estimator.name
	}
	return s.estimator.name + ", " + s.drawing.tails
}

func (s *simulation) key(method string) string {
	if s.estimator.key == "" {
		return ""
	}
	assumed := ""
	if s.estimator.assumed != nil {
		assumed = s.estimator.assumed.key()
	}
	return fmt.Sprintf("mixture, n = %d, %s, %s, %s", s.model.N(), s.estimator.key, method,
		noise.Fingerprint(s.model.key(), assumed, s.estimator.budget, s.drawing.key()))
}

func (s *simulation) scales(grid ...float64) []float64 {
	scales := make([]float64, len(grid))
	for i, x := range grid {
		scales[i] = scaleFor(x, s.model.N(), s.model.Separation())
	}
	return scales
}

// pointwiseTrial draws once, and solves at every point.
func (s *simulation) pointwiseTrial(grid []float64) experiment.GridTrial {
	scales := s.scales(grid...)
	return func(ctx context.Context, rng *rand.Rand, outcomes []experiment.Outcome) (err error) {
		in := s.draw(rng)
		defer s.instances.Put(in)
		for i := 0; i < len(scales) && err == nil; i++ {
			outcomes[i], _, err = in.judgeAt(ctx, scales[i], s.estimator.budget)
		}
		return err
	}
}

// criticalTrial draws once, and climbs the grid to the draw's critical separation.
func (s *simulation) criticalTrial(grid []float64) experiment.GridTrial {
	scales, order := s.scales(grid...), spreadOver(len(grid), len(grid))
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(scales[i], scales[j]) })
	return func(ctx context.Context, rng *rand.Rand, outcomes []experiment.Outcome) error {
		in := s.draw(rng)
		defer s.instances.Put(in)
		return in.climb(ctx, scales, order, s.estimator.budget, outcomes)
	}
}

func (in *instance) climb(ctx context.Context, scales []float64, order []int, budget int, outcomes []experiment.Outcome) error {
	if in.scout == nil {
		in.scout = in.solver.NewScout()
	}
	n := len(in.truth)
	beatenBelow, provedFrom := 1/in.scout.Amplitude(in.truth), math.Inf(1)
	for _, i := range order {
		if scales[i]*(1+1e-9) < beatenBelow {
			continue
		}
		outcome, rival, err := in.judgeAt(ctx, scales[i], budget)
		if err != nil {
			return err
		}
		if outcome.Exact() {
			provedFrom = scales[i]
			break
		}
		if !outcome.Undecided {
			beatenBelow = max(in.criticalScale(rival, scales[i]), scales[i]*(1+2e-9))
		}
	}
	for i, scale := range scales {
		if outcomes[i] = unproved(scale*(1+1e-9) < beatenBelow, n); scale >= provedFrom {
			outcomes[i] = experiment.Outcome{Vertices: n}
		}
	}
	return nil
}
