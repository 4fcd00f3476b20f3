package blockfit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/internal/kmeans"
	"github.com/planted/planted/stdlib/sbm/internal/belief"
	"github.com/planted/planted/stdlib/sbm/internal/embedding"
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

// spectralStarts returns unrefined fits: one for each end of the spectrum that the
// direction allows and, if that is both, one for the strongest vectors of the two.
func (s *Search) spectralStarts(ctx context.Context, k int) (fits []Fit, err error) {
	if s.endsFor < k {
		if s.ends, err = embedding.Spectral(ctx, s.g.Graph, k, s.direction, s.rng); err != nil {
			return nil, err
		}
		s.endsFor = k
	}
	return s.clustered(ctx, s.ends, k)
}

// contrastStarts is [Search.spectralStarts] for groups that show in the weights alone.
func (s *Search) contrastStarts(ctx context.Context, k int) ([]Fit, error) {
	var layers []*csr.Graph
	for _, layer := range s.g.layers() {
		layers = append(layers, layer.Graph)
	}
	ends, err := embedding.Contrast(ctx, layers, k, s.direction, s.rng)
	if err != nil {
		return nil, err
	}
	return s.clustered(ctx, ends, k)
}

func (s *Search) clustered(ctx context.Context, ends embedding.Ends, k int) ([]Fit, error) {
	directions := []int{s.direction}
	if s.direction == 0 {
		directions = []int{1, -1, 0}[:min(k, 3)]
	}
	var attempts []attempt
	for _, direction := range directions {
		attempts = append(attempts, func(ctx context.Context, k int, rng *rand.Rand) (Fit, error) {
			labels, err := embedding.Cluster(ctx, ends.Vectors(k, direction), k, rng)
			if err != nil {
				return Fit{}, err
			}
			return s.g.Score(labels), nil
		})
	}
	return s.run(ctx, attempts, k)
}
