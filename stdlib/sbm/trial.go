package sbm

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/partition"
)

// Trial returns the trial that samples a graph and runs [Bisect] on it.
func (m *Model) Trial() experiment.Trial { return m.TrialWith(ByBisect()) }

// TrialWith is [Model.Trial] for another estimator.
func (m *Model) TrialWith(estimator Estimator) experiment.Trial {
	return m.blocks().TrialWith(estimator)
}

// Trial returns the trial that samples a graph and runs [Communities] on it.
func (m *BlockModel) Trial() experiment.Trial { return m.TrialWith(ByCommunities()) }

// TrialWith is [BlockModel.Trial] for another estimator. The graph is drawn
// first, so that with the same stream all estimators see the same graph. Errors
// are counted under the best renaming of the groups.
func (m *BlockModel) TrialWith(estimator Estimator) experiment.Trial {
	if estimator.estimate == nil {
		panic(errNoEstimator)
	}
	return func(ctx context.Context, rng *rand.Rand) (experiment.Outcome, error) {
		if err := m.checkSampleable(); err != nil {
			return experiment.Outcome{}, err
		}
		g, truth := m.Sample(rng)
		started := time.Now()
		e, err := estimator.estimate(ctx, m, g, rng)
		outcome := experiment.Outcome{Vertices: len(truth), Time: time.Since(started)}
		if err != nil {
			return outcome, err
		}
		if len(e.Labels) != len(truth) {
			return outcome, fmt.Errorf("sbm: %q gave %d labels for %d vertices", estimator.name, len(e.Labels), len(truth))
		}
		if least := slices.Min(e.Labels); least < 0 {
			return outcome, fmt.Errorf("sbm: %q gave the label %d, want labels of 0 or more", estimator.name, least)
		}
		outcome.Errors = partition.Errors(e.Labels, truth)
		if estimator.mle && !e.Optimal {
			// The MLE is unknown: all that can be shown is that it is not the truth.
			beaten := int(e.Direction)*(e.Cut-g.Cut(truth)) < 0
			outcome.Undecided, outcome.Uncounted, outcome.Errors = !beaten, true, 0
			if beaten {
				outcome.Errors = 1
			}
		}
		return outcome, nil
	}
}

// bisection returns the planted bisection model that m amounts to, if any.
func (m *BlockModel) bisection() (*Model, bool) {
	if len(m.sizes) != 2 || m.sizes[0] != m.sizes[1] || m.probabilities.At(0, 0) != m.probabilities.At(1, 1) {
		return nil, false
	}
	return &Model{m.sizes[0], m.probabilities.At(0, 0), m.probabilities.At(0, 1)}, true
}
