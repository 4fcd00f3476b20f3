package sbm

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/sbm/internal/spectrum"
)

const (
	// startAngle is the error allowed in an eigenvector that majority steps will correct.
	startAngle = 0.05
	// closeEnds is the ratio of the spectrum's ends from which both directions are tried.
	closeEnds        = 0.8
	smallOrder       = 100 // up to which both are tried anyway
	maxBalancedSteps = 50
)

// Bisect splits g into two equal sides; with an odd order they differ by one.
// It needs neither p nor q, and infers which is greater unless given
// [WithDirection]. It claims no optimality: see [MinBisection].
//
// It rounds an extreme eigenvector of the adjacency matrix, centred and scaled
// by the degrees. Then, for as long as that improves the cut, it gives one side
// to the half of the vertices whose neighbours favour it most.
func Bisect(ctx context.Context, g *network.Graph, rng *rand.Rand, options ...Option) (*Estimate, error) {
	s, err := begin(ctx, g, rng, options, directionOption)
	if err != nil {
		return nil, err
	}
	v := newView(g)
	best, err := bisect(ctx, v.Graph, v.sign*s.direction, rng)
	if err != nil {
		return nil, err
	}
	e := v.estimate("spectral start and balanced majority steps", best)
	e.noteOddOrder()
	return e, nil
}

func (e *Estimate) noteOddOrder() {
	if len(e.Labels)%2 == 1 {
		e.note("The number of vertices is odd, so the sides differ by one.")
	}
}

func bisect(ctx context.Context, g *csr.Graph, direction Direction, rng *rand.Rand) (split, error) {
	if g.Size() == 0 {
		return randomSplit(g, direction, rng), nil
	}
	op := newCentered(g)
	first, pair, err := op.bisect(ctx, direction, rng)
	decided := g.Order() > smallOrder && math.Abs(pair.Opposite) < closeEnds*math.Abs(pair.Value)
	if err != nil || direction != inferred || decided {
		return first, err
	}
	second, _, err := op.bisect(ctx, -first.direction, rng)
	if err != nil {
		return split{}, err
	}
	best := first
	if second.tally(g).logLikelihood() > first.tally(g).logLikelihood() {
		best = second
	}
	best.direction = best.tally(g).direction()
	return best, nil
}

func randomSplit(g *csr.Graph, direction Direction, rng *rand.Rand) split {
	if direction == inferred {
		direction = Assortative
	}
	return newSplit(g, halve(make([]float64, g.Order()), rng), direction)
}

// centered is the matrix S(A − ddᵀ/2m)S, where d holds the degrees and S is
// (d + mean degree)^(−½). Unscaled, the extreme eigenvectors of a sparse graph
// would sit on its hubs.
type centered struct {
	g             *csr.Graph
	scale, weight []float64 // S and Sd/√2m
	scaled, sums  []float32 // half as wide, so that twice as much stays in the cache
}

func newCentered(g *csr.Graph) *centered {
	n, volume := g.Order(), float64(2*g.Size())
	c := &centered{g, make([]float64, n), make([]float64, n), make([]float32, n), make([]float32, n)}
	meanDegree, perRootVolume := volume/float64(n), 1/math.Sqrt(volume)
	for v := range n {
		degree := float64(g.Degree(v))
		c.scale[v] = 1 / math.Sqrt(degree+meanDegree)
		c.weight[v] = c.scale[v] * degree * perRootVolume
	}
	return c
}

func (c *centered) apply(dst, x []float64) {
	for v, scale := range c.scale {
		c.scaled[v] = float32(scale * x[v])
	}
	csr.Multiply(c.g, c.sums, c.scaled)
	along := floats.Dot(c.weight, x)
	for v, scale := range c.scale {
		dst[v] = scale*float64(c.sums[v]) - along*c.weight[v]
	}
}

func (c *centered) bisect(ctx context.Context, direction Direction, rng *rand.Rand) (split, spectrum.Pair, error) {
	pair, err := spectrum.Extreme(ctx, c.apply, randomStart(c.g, rng), spectrum.End(direction), startAngle)
	if err != nil {
		return split{}, pair, err
	}
	if direction == inferred {
		direction = directionOf(pair.Value)
	}
	s, err := balancedSteps(ctx, c.g, pair.Vector, direction, rng)
	return s, pair, err
}

func directionOf(eigenvalue float64) Direction {
	if eigenvalue < 0 {
		return Disassortative
	}
	return Assortative
}

// randomStart is zero on isolated vertices, which then stay between the sides.
func randomStart(g *csr.Graph, rng *rand.Rand) []float64 {
	start := make([]float64, g.Order())
	for v := range start {
		if g.Degree(v) > 0 {
			start[v] = rng.NormFloat64()
		}
	}
	return start
}

// balancedSteps halves the vertices by a unit eigenvector, and then by their
// neighbours' votes with the eigenvector breaking ties.
func balancedSteps(ctx context.Context, g *csr.Graph, eigenvector []float64, direction Direction, rng *rand.Rand) (split, error) {
	s := newSplit(g, halve(eigenvector, rng), direction)
	cost := func() int { return int(direction) * s.tally(g).edgesAcross }
	scores := make([]float64, g.Order())
	for range maxBalancedSteps {
		if err := ctx.Err(); err != nil {
			return s, err
		}
		for v, sum := range s.sums {
			scores[v] = float64(int32(direction)*sum) + eigenvector[v]/2
		}
		before, previous := cost(), s.sides
		s.moveTo(g, halve(scores, rng))
		if after := cost(); after >= before {
			if after > before {
				s.moveTo(g, previous)
			}
			break
		}
	}
	return s, nil
}

// moveTo changes the sides, touching only the neighbours of vertices that move.
func (s *split) moveTo(g *csr.Graph, sides []int8) {
	for v, side := range sides {
		if side != s.sides[v] {
			for _, u := range g.Row(v) {
				s.sums[u] += 2 * int32(side)
			}
		}
	}
	s.sides = sides
}
