package sbm

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/graph/community"

	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/partition"
)

// Louvain runs gonum's Louvain method, which seeks the groups of greatest
// modularity and chooses their number itself. An isolated vertex is a group of
// its own. It is here for comparison: [Leiden] is better, and much faster.
func Louvain(ctx context.Context, g *network.Graph, rng *rand.Rand) (e *Estimate, err error) {
	if _, err := begin(ctx, g, rng, nil); err != nil {
		return nil, err
	}
	defer func() {
		if value := recover(); value == (interrupted{}) {
			e, err = nil, ctx.Err()
		} else if value != nil {
			panic(value)
		}
	}()
	labels := singletons(g.Order())
	if g.Size() > 0 {
		for _, members := range community.Modularize(g, 1, interruptible{ctx, rng}).Communities() {
			for _, node := range members {
				labels[node.ID()] = int(members[0].ID())
			}
		}
	}
	return scoredEstimate(ctx, g, "Louvain", partition.Canonical(labels))
}

// interruptible is a source that panics once its context ends. gonum's search
// takes no context, but draws from its source in every pass.
type interruptible struct {
	ctx context.Context
	rng *rand.Rand
}

type interrupted struct{}

func (s interruptible) Uint64() uint64 {
	if s.ctx.Err() != nil {
		panic(interrupted{})
	}
	return s.rng.Uint64()
}
