package sbm_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/planted/planted/stdlib/network"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// checkRate fails if a count is over four standard deviations, plus slack, from its expectation.
func checkRate(t *testing.T, what string, count, trials int, want, slack float64) {
	t.Helper()
	got := float64(count) / float64(trials)
	if !(math.Abs(got-want) <= 4*math.Sqrt(want*(1-want)/float64(trials))+slack) {
		t.Errorf("%s: rate %.4f in %d trials, want about %.4f", what, got, trials, want)
	}
}

func randomGraph(n int, density float64, rng *rand.Rand) *network.Graph {
	var edges [][2]int
	for u := range n {
		for v := range u {
			if rng.Float64() < density {
				edges = append(edges, [2]int{u, v})
			}
		}
	}
	return network.FromEdges(n, edges)
}

// union returns the graphs side by side, and the graph that each vertex came from.
func union(graphs ...*network.Graph) (*network.Graph, []int) {
	var edges [][2]int
	var origin []int
	for i, g := range graphs {
		for _, e := range g.EdgeList() {
			edges = append(edges, [2]int{e[0] + len(origin), e[1] + len(origin)})
		}
		for range g.Order() {
			origin = append(origin, i)
		}
	}
	return network.FromEdges(len(origin), edges), origin
}

func edgeless(n int) *network.Graph { return network.FromEdges(n, nil) }

func clique(n int) *network.Graph { return edgeless(n).Complement() }

func star(n int) *network.Graph {
	g, _ := union(edgeless(1), clique(n-1))
	return g.Complement()
}
