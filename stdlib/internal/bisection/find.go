package bisection

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/internal/scratch"
	"github.com/planted/planted/stdlib/internal/spectrum"
)

const (
	// startAngle is the error allowed in an eigenvector that majority steps will correct.
	startAngle = 0.15
	// closeEnds is the ratio of the spectrum's ends from which both directions are tried.
	closeEnds        = 0.8
	smallOrder       = 100 // up to which both are tried anyway
	maxBalancedSteps = 50
)

// Find returns equal sides from an eigenvector of the centred adjacency matrix and balanced majority steps.
func Find(ctx context.Context, g *csr.Graph, direction int, rng *rand.Rand) (Split, error) {
	if g.Size() == 0 {
		return randomSplit(g, direction, rng), nil
	}
	op := newCentered(g)
	defer scratch.Release(op.scale, op.weight)
	first, pair, err := op.bisect(ctx, direction, rng)
	decided := g.Order() > smallOrder && math.Abs(pair.Opposite) < closeEnds*math.Abs(pair.Value)
	if err != nil || direction != 0 || decided {
		return first, err
	}
	second, _, err := op.bisect(ctx, -first.Direction, rng)
	if err != nil {
		return Split{}, err
	}
	best := first
	if second.Tally(g).logLikelihood() > first.Tally(g).logLikelihood() {
		best = second
	}
	best.Direction = best.Tally(g).Direction()
	return best, nil
}

func randomSplit(g *csr.Graph, direction int, rng *rand.Rand) Split {
	return NewSplit(g, Halve(make([]float64, g.Order()), rng), cmp.Or(direction, 1))
}

func (c *centered) bisect(ctx context.Context, direction int, rng *rand.Rand) (Split, spectrum.Pair, error) {
	pair, err := spectrum.Extreme(ctx, c.apply, c.start(rng), spectrum.End(direction), startAngle)
	if err != nil {
		return Split{}, pair, err
	}
	s, err := balancedSteps(ctx, c.g, pair.Vector, cmp.Or(direction, cmp.Compare(pair.Value, 0), 1), rng)
	return s, pair, err
}

// balancedSteps halves the vertices by a unit eigenvector, and then by their
// neighbours' votes with the eigenvector breaking ties.
func balancedSteps(ctx context.Context, g *csr.Graph, eigenvector []float64, direction int, rng *rand.Rand) (Split, error) {
	s := NewSplit(g, Halve(eigenvector, rng), direction)
	cost := func() int { return direction * s.Tally(g).EdgesAcross }
	before := cost()
	scores := scratch.Vector(g.Order())
	defer scratch.Release(scores)
	for range maxBalancedSteps {
		if err := ctx.Err(); err != nil {
			return s, err
		}
		for v, sum := range s.Sums {
			scores[v] = float64(int32(direction)*sum) + eigenvector[v]/2
		}
		previous := s.Sides
		s.MoveTo(g, Halve(scores, rng))
		after := cost()
		if after >= before {
			if after > before {
				s.MoveTo(g, previous)
			}
			break
		}
		before = after
	}
	return s, nil
}
