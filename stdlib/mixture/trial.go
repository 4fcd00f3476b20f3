package mixture

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/internal/solve"
)

// Trial returns a trial that draws as [Model.Draw] does and judges the MLE.
//
// The search starts from the truth. A proved optimum decides the trial, and so
// does any labeling that beats the truth, though its errors are then not counted.
// Otherwise the trial is undecided.
func (m *Model) Trial() experiment.Trial { return m.TrialOf(ByMLE()) }

// TrialOf returns a trial of any estimator. Trials of one model with the same
// options see the same draws, whatever their estimators.
func (m *Model) TrialOf(estimator Estimator, options ...DrawOption) experiment.Trial {
	return m.mustSimulate(estimator, options).trial(1)
}

// simulation is an estimator tried on the draws of a model.
type simulation struct {
	model     *Model
	estimator Estimator
	drawing   drawing
	instances sync.Pool
}

func (m *Model) mustSimulate(estimator Estimator, options []DrawOption) *simulation {
	if err := estimator.check(m); err != nil {
		panic(err)
	}
	s := &simulation{model: m, estimator: estimator, drawing: m.newDrawing(options)}
	s.instances.New = func() any { return s.model.newInstance(s.drawing) }
	return s
}

func (s *simulation) draw(rng *rand.Rand) *instance {
	in := s.instances.Get().(*instance)
	in.draw(rng)
	return in
}

// trial returns the trial with the centres multiplied by scale.
func (s *simulation) trial(scale float64) experiment.Trial {
	if !s.estimator.knowsModel() {
		return s.observedTrial(scale)
	}
	return func(ctx context.Context, rng *rand.Rand) (experiment.Outcome, error) {
		in := s.draw(rng)
		defer s.instances.Put(in)
		outcome, _, err := in.judgeAt(ctx, scale, s.estimator.budget)
		return outcome, err
	}
}

// observedTrial hands the estimator a whole observation and a scaled model.
func (s *simulation) observedTrial(scale float64) experiment.Trial {
	drawn := s.model.scaled(scale)
	assumed := drawn
	if s.estimator.assumed != nil {
		assumed = s.estimator.assumed.scaled(scale)
	}
	return func(ctx context.Context, rng *rand.Rand) (experiment.Outcome, error) {
		in := s.draw(rng)
		defer s.instances.Put(in)
		obs := in.observe(drawn, rng)
		if s.estimator.label == nil {
			solver := assumed.form.NewSolver()
			solver.Observe(obs.RawMatrix().Data)
			outcome, _, err := judge(ctx, solver, in.truth, s.estimator.budget)
			return outcome, err
		}
		started := time.Now()
		labels, err := s.estimator.label(ctx, assumed, obs, rng)
		elapsed := time.Since(started)
		if err == nil {
			err = drawn.labelsError("the result of "+s.estimator.name, labels)
		}
		if err != nil {
			return unexplainedOutcome(err, drawn.N())
		}
		return experiment.Outcome{Errors: hamming(labels, in.truth), Vertices: drawn.N(), Time: elapsed}, nil
	}
}

// scaled returns the model with its centres multiplied by scale.
func (m *Model) scaled(scale float64) *Model {
	if scale == 1 {
		return m
	}
	scaled, err := newModel(floats.ScaleTo(make([]float64, len(m.centers)), scale, m.centers), m.noise, m.sizes)
	if err != nil {
		panic(fmt.Errorf("mixture: cannot multiply the centres by %v: %w", scale, err))
	}
	return scaled
}

// judgeAt judges the MLE with the centres multiplied by scale, which for the
// labels is the same as dividing the noise by it.
func (in *instance) judgeAt(ctx context.Context, scale float64, budget int) (experiment.Outcome, []int, error) {
	in.solver.Plant(in.truth, 1/scale)
	return judge(ctx, in.solver, in.truth, budget)
}

// judge decides whether the MLE of the solver's observation is the truth, and returns the best labels found.
func judge(ctx context.Context, solver *solve.Solver, truth []int, budget int) (experiment.Outcome, []int, error) {
	started := time.Now()
	result, err := solver.Solve(ctx, solve.Options{Start: truth, Budget: budget})
	if err != nil {
		outcome, err := unexplainedOutcome(err, len(truth))
		return outcome, nil, err
	}
	outcome := experiment.Outcome{Errors: hamming(result.Labels, truth), Vertices: len(truth)}
	if !result.Optimal {
		outcome = unproved(solver.Cost(result.Labels) < solver.Cost(truth)-solver.Slack(), len(truth))
	}
	outcome.Time = time.Since(started)
	return outcome, result.Labels, nil
}

// unproved returns the outcome of a search that ended without the MLE in hand.
func unproved(truthBeaten bool, n int) experiment.Outcome {
	if truthBeaten {
		return experiment.Outcome{Errors: 1, Vertices: n, Uncounted: true}
	}
	return experiment.Outcome{Vertices: n, Undecided: true, Uncounted: true}
}

// unexplainedOutcome counts it as a failure if an estimator, having assumed the
// wrong noise, finds no possible labeling at all. Any other error is returned.
func unexplainedOutcome(err error, n int) (experiment.Outcome, error) {
	if _, ok := errors.AsType[*UnexplainedError](err); ok {
		return unproved(true, n), nil
	}
	return experiment.Outcome{}, err
}

// criticalScale returns the scale of the centres below which rival, having
// beaten the truth at the given scale, still does. It replaces the observation.
func (in *instance) criticalScale(rival []int, scale float64) float64 {
	lead := in.solver.Cost(in.truth) - in.solver.Cost(rival)
	in.solver.Plant(in.truth, 0)
	distance := in.solver.Cost(rival)
	if critical := scale * (1 + lead/distance); critical > scale && !math.IsInf(critical, 1) {
		return critical
	}
	return scale
}
