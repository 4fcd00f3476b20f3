package network

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// MaxDenseOrder is the most vertices for which [Graph.Adjacency] builds a matrix.
const MaxDenseOrder = 20_000

// FromAdjacency returns the graph with an edge wherever a or its transpose is
// not zero. It panics unless a is square and finite.
func FromAdjacency(a mat.Matrix) *Graph {
	n, columns := a.Dims()
	if n != columns {
		panic(fmt.Errorf("network: a is %d×%d, want a square matrix", n, columns))
	}
	var edges [][2]int
	var directions, weights int
	for u := range n {
		for v := range n {
			value := a.At(u, v)
			if math.IsNaN(value) || math.IsInf(value, 0) {
				panic(fmt.Errorf("network: a[%d,%d] is %v, want a finite number", u, v, value))
			}
			mirrored := value == a.At(v, u)
			if value == 0 || mirrored && v < u {
				continue
			}
			edges = append(edges, [2]int{u, v})
			if !mirrored {
				directions++
			}
			if value != 1 {
				weights++
			}
		}
	}
	return FromEdges(n, edges).withDropped(directions, weights)
}

func (g *Graph) withDropped(directions, weights int) *Graph {
	about := g.rows().About()
	about.Dropped.Directions, about.Dropped.Weights = directions, weights
	return g.described(about)
}

// Adjacency returns the adjacency matrix. It panics unless g has 1 to [MaxDenseOrder] vertices.
func (g *Graph) Adjacency() *mat.SymDense {
	n := g.Order()
	if n < 1 || n > MaxDenseOrder {
		panic(fmt.Errorf("network: the order is %d, want 1 to %d for a dense matrix; NeighborSums multiplies without one", n, MaxDenseOrder))
	}
	a := mat.NewSymDense(n, nil)
	for u := range n {
		for _, v := range g.rows().Above(u) {
			a.SetSym(u, int(v), 1)
		}
	}
	return a
}

// NeighborSums returns A·x: for each vertex, the sum of x over its neighbours.
func (g *Graph) NeighborSums(x []float64) []float64 {
	g.checkLength("x", len(x))
	sums := make([]float64, len(x))
	g.rows().Multiply(sums, x)
	return sums
}
