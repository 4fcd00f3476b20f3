package csr

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// MaxWeight leaves room for sums of products of weights.
const MaxWeight = 1e100

// CheckWeight returns an error, which starts with the value, unless an edge can be given that weight.
func CheckWeight(weight float64) error {
	switch {
	case weight < 0:
		return fmt.Errorf("%v, want a weight of 0 or more: a negative weight is not a tie", weight)
	case !(weight <= MaxWeight):
		return fmt.Errorf("%v, want a weight from 0 to %v", weight, MaxWeight)
	}
	return nil
}

// FromWeightedEdges is [FromEdges] with a checked weight for each edge. A weight
// of 0 is no edge, and those of a repeated edge add up, unless every edge is
// given both ways with one weight. If all come to 1, the graph is unweighted.
func FromWeightedEdges(n int, edges [][2]int32, weights []float64) *Graph {
	present := make([][2]int32, 0, len(edges))
	for i, e := range edges {
		if weights[i] != 0 {
			present = append(present, e)
		}
	}
	g := FromEdges(n, present)
	g.about.Dropped.Zeros = len(edges) - len(present)
	g.weights = make([]float64, len(g.neighbors))
	for i, e := range edges {
		if weights[i] != 0 && e[0] != e[1] {
			g.weights[g.position(int(e[0]), int(e[1]))] += weights[i]
		}
	}
	mirrors, symmetric := g.Mirrors(), true
	for at, mirror := range mirrors {
		symmetric = symmetric && math.Abs(g.weights[at]-g.weights[mirror]) <= 1e-12*g.weights[at]
	}
	for at, mirror := range mirrors {
		if at < int(mirror) {
			if !symmetric {
				g.weights[at] += g.weights[mirror]
			}
			g.weights[mirror] = g.weights[at]
		}
	}
	return g.withoutUnitWeights()
}

func (g *Graph) withoutUnitWeights() *Graph {
	if !slices.ContainsFunc(g.weights, func(w float64) bool { return w != 1 }) {
		g.weights = nil
	}
	return g
}

// position returns where v is, or would be, in the entries of u's row.
func (g *Graph) position(u, v int) int {
	i, _ := slices.BinarySearch(g.Row(u), int32(v))
	return g.offsets[u] + i
}

// Mirrors returns, for each of the [Graph.Entries], the position of the same edge in its other end's row.
func (g *Graph) Mirrors() []int32 {
	mirrors, seen := make([]int32, len(g.neighbors)), make([]int32, g.Order())
	for at, u := range g.neighbors {
		mirrors[at] = int32(g.offsets[u]) + seen[u]
		seen[u]++
	}
	return mirrors
}

// Weighted reports whether some edge has a weight other than 1.
func (g *Graph) Weighted() bool { return g.weights != nil }

// Weights returns the weights that go with Row(v), which the caller must not change, or nil if g is unweighted.
func (g *Graph) Weights(v int) []float64 {
	if g.weights == nil {
		return nil
	}
	return g.weights[g.offsets[v]:g.offsets[v+1]]
}

// Weight returns the weight of the edge between u and v, or 0 if there is none.
func (g *Graph) Weight(u, v int) float64 {
	switch {
	case !g.Has(u, v):
		return 0
	case g.weights == nil:
		return 1
	}
	return g.weights[g.position(u, v)]
}

// Strengths returns the summed weight of each vertex's edges.
func (g *Graph) Strengths() []float64 {
	strengths := make([]float64, g.Order())
	for v := range strengths {
		if strengths[v] = float64(g.Degree(v)); g.weights != nil {
			strengths[v] = floats.Sum(g.Weights(v))
		}
	}
	return strengths
}

// EachEdge calls visit on every edge, lesser end first, in ascending order.
func (g *Graph) EachEdge(visit func(u, v int, weight float64)) {
	for u := range g.Order() {
		for at := g.position(u, u); at < g.offsets[u+1]; at++ {
			weight := 1.0
			if g.weights != nil {
				weight = g.weights[at]
			}
			visit(u, int(g.neighbors[at]), weight)
		}
	}
}

// Unweighted returns the same edges without weights, and counts those as dropped.
func (g *Graph) Unweighted() *Graph {
	if g.weights == nil {
		return g
	}
	plain := &Graph{offsets: g.offsets, neighbors: g.neighbors, about: g.about}
	plain.about.Dropped.Weights = g.Size()
	return plain
}

// Reweighted returns the same edges with f, which must stay above 0, applied to the weights that they have.
func (g *Graph) Reweighted(f func(weight float64) float64) *Graph {
	changed := &Graph{offsets: g.offsets, neighbors: g.neighbors, weights: slices.Clone(g.weights)}
	for at, weight := range g.weights {
		changed.weights[at] = f(weight)
	}
	return changed
}

func (g *Graph) multiplyWeighted(dst, x []float64) {
	g.Sweep(func(from, to int) {
		for v := from; v < to; v++ {
			sum, weights := 0.0, g.Weights(v)
			for i, u := range g.Row(v) {
				sum += weights[i] * x[u]
			}
			dst[v] = sum
		}
	})
}
