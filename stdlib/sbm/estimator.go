package sbm

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/planted/planted/stdlib/internal/study"
	"github.com/planted/planted/stdlib/network"
)

// Estimator is a method to be studied in trials. The functions whose names start
// with By make one. A bad option of theirs is an error of the study that uses it.
type Estimator struct {
	core study.Estimator
	// estimate is given the model so that it may know k, and the MLE its direction.
	estimate    func(ctx context.Context, m *BlockModel, g *network.Graph, rng *rand.Rand) (*Estimate, error)
	forecast    func(*Model) float64 // nil if theory has none
	mle         bool
	adversaries []Adversary
}

// By returns an estimator that calls label, which must take all its randomness
// from rng and be safe to call from several goroutines at once. To store or
// shard its trials, give it a key with [Estimator.WithKey].
func By(name string, label func(ctx context.Context, g *network.Graph, rng *rand.Rand) ([]int, error)) Estimator {
	if label == nil {
		panic(errors.New("sbm: label is nil, want a function"))
	}
	return Estimator{core: study.Own(name, label), estimate: func(ctx context.Context, _ *BlockModel, g *network.Graph, rng *rand.Rand) (*Estimate, error) {
		labels, err := label(ctx, g, rng)
		return &Estimate{Labels: labels}, err
	}}
}

// ByBisect returns [Bisect] as an estimator.
func ByBisect(options ...Option) Estimator {
	e := builtIn("Bisect", Bisect, options, directionOption)
	e.forecast = (*Model).BalancedForecast
	return e
}

// BySpectral returns [Spectral] as an estimator.
func BySpectral(options ...Option) Estimator {
	return builtIn("Spectral", Spectral, options, directionOption)
}

// BySemidefinite returns [Semidefinite] as an estimator.
func BySemidefinite(options ...Option) Estimator {
	return builtIn("Semidefinite", Semidefinite, options, directionOption)
}

// ByThreeStages returns [ThreeStages] as an estimator.
func ByThreeStages(options ...Option) Estimator {
	e := builtIn("ThreeStages", ThreeStages, options, directionOption, replicasOption)
	e.forecast = (*Model).Forecast
	return e
}

// ByMLE returns the MLE of a bisection as an estimator. A trial is decided by a
// proof of optimality, or by any bisection that beats the planted one, and is
// otherwise undecided.
func ByMLE(options ...Option) Estimator {
	e := described("MLE", options, nodesOption)
	e.core, e.forecast, e.mle = e.core.Revised(2), (*Model).BalancedForecast, true
	e.estimate = func(ctx context.Context, m *BlockModel, g *network.Graph, rng *rand.Rand) (*Estimate, error) {
		bisection, ok := m.bisection()
		if !ok {
			return nil, errors.New("sbm: the MLE needs a planted bisection: two communities of one size and one probability within")
		}
		return extremeBisection(context.WithValue(ctx, labelsOnly{}, true), g, bisection.Direction(), rng, options)
	}
	return e
}

// ByCommunities returns [Communities], told the true number of groups, as an estimator.
func ByCommunities(options ...Option) Estimator {
	e := toldK("Communities", Communities, options)
	e.core = e.core.Revised(2)
	return e
}

// ByBetheHessian returns [BetheHessian], told the true number of groups, as an estimator.
func ByBetheHessian(options ...Option) Estimator { return toldK("BetheHessian", BetheHessian, options) }

// ByBeliefPropagation returns [BeliefPropagation], told the true number of groups, as an
// estimator. It learns the parameters unless given [WithTrueModel].
func ByBeliefPropagation(options ...Option) Estimator {
	e := described("BeliefPropagation", options, directionOption, trueModelOption)
	e.estimate = func(ctx context.Context, m *BlockModel, g *network.Graph, rng *rand.Rand) (*Estimate, error) {
		options := slices.Clone(options)
		for i, option := range options {
			if option.name == trueModelOption {
				options[i] = WithModel(m)
			}
		}
		return BeliefPropagation(ctx, g, len(m.sizes), rng, options...)
	}
	return e
}

// ByLeiden returns [Leiden] as an estimator.
func ByLeiden() Estimator { return withoutOptions("Leiden", Leiden) }

// ByLouvain returns [Louvain] as an estimator.
func ByLouvain() Estimator { return withoutOptions("Louvain", Louvain) }

func withoutOptions(name string, call func(context.Context, *network.Graph, *rand.Rand) (*Estimate, error)) Estimator {
	return builtIn(name, func(ctx context.Context, g *network.Graph, rng *rand.Rand, _ ...Option) (*Estimate, error) {
		return call(ctx, g, rng)
	}, nil)
}

func toldK(name string, call func(context.Context, *network.Graph, int, *rand.Rand, ...Option) (*Estimate, error), options []Option) Estimator {
	e := described(name, options, directionOption)
	e.estimate = func(ctx context.Context, m *BlockModel, g *network.Graph, rng *rand.Rand) (*Estimate, error) {
		return call(ctx, g, len(m.sizes), rng, options...)
	}
	return e
}

func builtIn(name string, call func(context.Context, *network.Graph, *rand.Rand, ...Option) (*Estimate, error), options []Option, allowed ...string) Estimator {
	e := described(name, options, allowed...)
	e.estimate = func(ctx context.Context, _ *BlockModel, g *network.Graph, rng *rand.Rand) (*Estimate, error) {
		return call(context.WithValue(ctx, labelsOnly{}, true), g, rng, options...)
	}
	return e
}

// described returns an estimator whose key holds every setting, and whose name holds those that differ from the defaults.
func described(name string, options []Option, allowed ...string) Estimator {
	s, err := newSettings(options, allowed...)
	e := Estimator{core: study.BuiltIn(name, fmt.Sprintf("%s direction=%d replicas=%d nodes=%d", name, int(s.direction), s.replicas, s.nodes), err)}
	var changed []string
	if s.trueModel {
		e.core.Derived, changed = e.core.Derived+" model=true", append(changed, "told the model")
	}
	if s.direction != defaults.direction {
		changed = append(changed, "told "+s.direction.String())
	}
	if s.replicas != defaults.replicas {
		changed = append(changed, fmt.Sprintf("m = %d", s.replicas))
	}
	if s.nodes != defaults.nodes {
		changed = append(changed, fmt.Sprintf("%d nodes", s.nodes))
	}
	if len(changed) > 0 {
		e.core.Name += ", " + strings.Join(changed, ", ")
	}
	return e
}

// WithName returns e with another name for tables and legends.
func (e Estimator) WithName(name string) Estimator {
	e.core.Name = name
	return e
}

// WithKey returns e with a key, which goes into the keys of its studies beside
// its name and what a built-in estimator derives.
func (e Estimator) WithKey(key string) Estimator {
	if key == "" {
		panic(errors.New(`sbm: key is "", want some text`))
	}
	e.core.Given = strings.TrimSpace(fmt.Sprintf("%s name=%q key=%q", e.core.Given, e.core.Name, key))
	return e
}

// Measuring returns the estimator with one more metric in the outcomes of its
// trials: the score of its labels, such as partition.Overlap. Where a search
// for the MLE ends without a proof, the metric is not measured.
func (e Estimator) Measuring(name string, score func(labels, truth []int) float64) Estimator {
	e.core = e.core.Measuring(name, score)
	return e
}

// String returns the estimator's name.
func (e Estimator) String() string { return e.core.Name }
