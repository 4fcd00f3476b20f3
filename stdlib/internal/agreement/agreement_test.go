package agreement

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/planted/planted/stdlib/partition"
)

func planted(rng *rand.Rand, sizes []int, signal float64) *Problem {
	truth := partition.OfSizes(sizes, rng)
	n := len(truth)
	p := &Problem{N: n, K: len(sizes), Weights: make([]float64, n*n)}
	for i := range n {
		for j := range i {
			w := signal + rng.NormFloat64()
			if truth[i] == truth[j] {
				w -= 2 * signal
			}
			p.Weights[i*n+j], p.Weights[j*n+i] = w, w
		}
	}
	return p
}

func leastCost(p *Problem, labels []int) float64 {
	if len(labels) == p.N {
		if p.Sizes != nil && !slices.Equal(partition.Sizes(labels), p.Sizes) {
			return math.Inf(1)
		}
		return p.Cost(labels)
	}
	least := math.Inf(1)
	for label := range p.K {
		least = min(least, leastCost(p, append(labels, label)))
	}
	return least
}

func TestGapOfAnyLabelingIsValid(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	proved := 0
	for draw := range 300 {
		sizes := [][]int{{5, 5}, {3, 7}, {2, 2, 3}}[draw%3]
		p := planted(rng, sizes, rng.Float64())
		if draw%2 == 0 {
			p.Sizes = sizes
		}
		least := leastCost(p, nil)
		best, bestGap, err := p.Solve(t.Context(), nil)
		if err != nil || p.Cost(best)-bestGap > least+1e-9 || p.Cost(best) < least-1e-9 {
			t.Fatalf("draw %d: cost %v, gap %v, error %v; the least cost is %v", draw, p.Cost(best), bestGap, err, least)
		}
		if bestGap == 0 {
			proved++
		}
		poor := partition.OfSizes(sizes, rng)
		if gap, err := p.gap(t.Context(), poor); err != nil || p.Cost(poor)-gap > least+1e-9 {
			t.Fatalf("draw %d: a random labeling has cost %v, gap %v, error %v; the least cost is %v", draw, p.Cost(poor), gap, err, least)
		}
	}
	if proved < 50 {
		t.Errorf("only %d of 300 draws were proved", proved)
	}
}
