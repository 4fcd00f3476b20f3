package sbm

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/partition"
	"github.com/planted/planted/stdlib/progress"
	"github.com/planted/planted/stdlib/sbm/internal/blockfit"
)

// maxGroupsByOrder limits the estimators that hold a few vectors for each group.
const maxGroupsByOrder = 200_000_000

// Communities divides g into k groups of any sizes, and is not misled by hubs.
// It refines several starts by the likelihood of a block model, plain or
// degree-corrected, and keeps the one that describes g most briefly. The
// estimate's Model is the fitted one. It finds dense groups or, where that pattern
// is clearly stronger, groups that link to each other. [WithDirection] settles which.
//
// Weights count as strengths of ties. A lone one far above those around it is
// lowered. If their standard deviation still exceeds their mean, they are raised to
// the power at which it does not, and to a lower one if the groups are then in doubt
// and the edges say much more than their weights. The estimate notes both.
//
// Every vertex gets a label, and there are exactly k groups, at most 500, unless
// g has fewer vertices. If it has k large components, they are the groups.
// Isolated vertices and small components join the smallest
// group, or the sparsest if the groups differ in degree, and are listed in Arbitrary.
func Communities(ctx context.Context, g *network.Graph, k int, rng *rand.Rand, options ...Option) (*Estimate, error) {
	s, err := begin(ctx, g, rng, options, directionOption)
	if err != nil {
		return nil, err
	}
	e, _, err := communities(ctx, g, k, s.direction, rng)
	return e, err
}

func communities(ctx context.Context, g *network.Graph, k int, direction Direction, rng *rand.Rand) (*Estimate, blockfit.Form, error) {
	task := progress.Start(ctx, "Starts refined", 0)
	defer task.Finish()
	return divide(ctx, g, k, direction, rng, likelihoodName, func(core *blockfit.Graph, k int) (blockfit.Fit, error) {
		fit, err := core.NewSearch(int(direction), task, rng).Fit(ctx, k)
		if err != nil || fit.Degrees == 0 {
			return fit, err
		}
		return core.Confirm(ctx, fit.Labels) // what the plain model saved may be due to hubs alone
	})
}

const likelihoodName = "block model likelihood"

// divide returns the estimate with k groups that a method makes of g's core.
func divide(ctx context.Context, g *network.Graph, k int, direction Direction, rng *rand.Rand,
	name string, method func(*blockfit.Graph, int) (blockfit.Fit, error)) (*Estimate, blockfit.Form, error) {
	n := g.Order()
	if err := checkGroups("k", k, n); err != nil {
		return nil, blockfit.Form{}, err
	}
	if k >= n {
		e := newEstimate(g, name, singletons(n))
		if k > n {
			e.note("There are only %d vertices for %d groups, so each has a group of its own.", n, k)
		}
		return e, blockfit.Form{Plain: true}, nil
	}
	c := newCore((*csr.Graph)(g), k, k)
	if c.Size() == 0 {
		return c.estimate(name, nil, blockfit.Fit{Form: blockfit.Form{Plain: true}}, k, direction), blockfit.Form{Plain: true}, nil
	}
	fitted, err := blockfit.NewGraph(ctx, c.Graph, rng)
	if err != nil {
		return nil, blockfit.Form{}, err
	}
	var fit blockfit.Fit
	switch groups := k - len(c.singles); {
	case groups == 1:
		fit = fitted.Score(make([]int, c.Order()))
	case groups == len(c.pieces) && direction != Disassortative:
		fit = fitted.Score(c.byComponent())
	default:
		if fit, err = method(fitted, groups); err != nil {
			return nil, blockfit.Form{}, err
		}
	}
	return c.estimate(name, fitted, fit, k, direction), fit.Form, nil
}

func checkGroups(name string, k, n int) error {
	if limit := min(blockfit.MaxGroups, maxGroupsByOrder/max(1, n)); k < 1 || k > limit && k < n {
		return fmt.Errorf("sbm: %s is %d, want 1 to %d groups", name, k, limit)
	}
	return nil
}

func singletons(n int) []int { return partition.Blocks(slices.Repeat([]int{1}, n)...) }

// estimate turns a fit to the core, which is nil if that has no edge, into an estimate for the whole graph.
func (c core) estimate(name string, fitted *blockfit.Graph, fit blockfit.Fit, k int, told Direction) *Estimate {
	g := (*network.Graph)(c.whole)
	e := &Estimate{Labels: make([]int, g.Order()), Method: name, Direction: Assortative}
	if k > 1 {
		c.spread(e, fit.Labels, k, fit.Degrees > 0)
		e.judge(fit.Evidence())
	}
	e.Labels = partition.Canonical(e.Labels)
	e.Cut, e.Model = g.Cut(e.Labels), fitBlocks(c.whole, e.Labels, fit.Plain)
	e.describe(g)
	if fit.Direction < 0 {
		e.Direction = Disassortative
	}
	switch {
	case e.NoStructure && fit.Saving() > 0:
		e.Notes[0] = "These groups are no better than none once hubs are allowed for: they differ in their degrees alone, as a core and its periphery may."
	case e.NoStructure || k == 1:
	case fit.Edges <= 0 && fit.Degrees > 0:
		e.note("These groups differ mainly in their degrees, as a core and its periphery do.")
	case told == inferred && e.Direction == Disassortative:
		e.note("These groups link to each other more than within. WithDirection(sbm.Assortative) seeks the opposite.")
	}
	if told != inferred && told != e.Direction && k > 1 {
		e.note("No groups were found that are %v.", told)
	}
	if fitted != nil && fitted.Lowered > 0 {
		e.note("Lone weights far above those around them were lowered: %d.", fitted.Lowered)
	}
	if fitted != nil && fitted.Power < 1 {
		e.note("The weights vary widely, and were raised to the power %.2g so that a few edges do not outweigh the rest.", fitted.Power)
	}
	return e
}
