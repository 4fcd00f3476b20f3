package blockfit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/kmeans"
	"github.com/planted/planted/stdlib/sbm/internal/belief"
	"github.com/planted/planted/stdlib/sbm/internal/leiden"
)

// firstStarts returns a few attempts whose time is linear in the edges.
func (s *Search) firstStarts(k int, given [][]int) []attempt {
	attempts := fitsOf(s.modular[:min(len(s.modular), 2)])
	for _, labels := range given {
		attempts = append(attempts, func(ctx context.Context, k int, _ *rand.Rand) (Fit, error) {
			return s.g.improve(ctx, s.g.Score(labels), k)
		})
	}
	if code := s.g.degreeCode; k <= fewGroups && code.free < code.binomial {
		attempts = append(attempts, s.g.fitByDegree)
	}
	return attempts
}

// modular starts from Leiden's groups, merged down to k. It keeps them for the next k.
type modular struct {
	g          *Graph
	resolution float64
	spare      bool // it wants a quarter more groups than k to merge
	found      hierarchy
}

// grow raises the resolution until there are enough groups.
func (m *modular) grow(ctx context.Context, k int, rng *rand.Rand) error {
	if m.spare {
		k = min(k+k/4, m.g.Order())
	}
	for (m.found.labels == nil || m.found.groups() < k) && m.resolution < 1e9 {
		labels, err := leiden.Find(ctx, m.g.Graph, m.resolution, 1, rng)
		if err != nil {
			return err
		}
		count := slices.Max(labels) + 1
		if m.resolution *= max(2, float64(k)/float64(count)); count >= k {
			m.found = m.g.newHierarchy(m.g.largestGroups(labels, 2*MaxGroups))
		}
	}
	return nil
}

func (m *modular) fit(ctx context.Context, k int, rng *rand.Rand) (Fit, error) {
	if err := m.grow(ctx, k, rng); err != nil || m.found.groups() < k {
		return Fit{}, err
	}
	start := m.g.Score(m.found.cut(k))
	start.Tie = min(start.Tie, belief.OneBetween) // a rate for each pair would fit the start's mistakes
	return m.g.improve(ctx, start, k)
}

func fitsOf(starts []*modular) (attempts []attempt) {
	for _, m := range starts {
		attempts = append(attempts, m.fit)
	}
	return attempts
}

// fitByDegree starts from groups of like degrees, as a core and its periphery are.
func (g *Graph) fitByDegree(ctx context.Context, k int, rng *rand.Rand) (Fit, error) {
	points := mat.NewDense(g.Order(), 1, nil)
	for v, degree := range g.degrees {
		points.Set(v, 0, math.Sqrt(degree))
	}
	labels, err := kmeans.Cluster(ctx, points, k, 2, rng)
	if err != nil {
		return Fit{}, err
	}
	return g.improve(ctx, g.Score(labels), k)
}
