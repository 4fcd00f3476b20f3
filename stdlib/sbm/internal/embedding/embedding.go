// Package embedding places a graph's vertices by the eigenvectors of its matrices, and clusters them there.
package embedding

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/internal/kmeans"
	"github.com/planted/planted/stdlib/internal/spectrum"
)

// Regularized returns SAS, with S = (strength + ridge)^(−½), or 0 where that sum is 0.
func Regularized(g *csr.Graph, ridge float64) spectrum.Operator {
	scale, scaled := g.Strengths(), make([]float64, g.Order())
	for v, strength := range scale {
		if strength+ridge > 0 {
			scale[v] = 1 / math.Sqrt(strength+ridge)
		}
	}
	return func(dst, x []float64) {
		g.Multiply(dst, floats.MulTo(scaled, scale, x))
		floats.Mul(dst, scale)
	}
}

// Cluster runs k-means on the directions of the vertices' coordinates, in which their degrees cancel.
func Cluster(ctx context.Context, vectors [][]float64, k int, rng *rand.Rand) ([]int, error) {
	n := len(vectors[0])
	points := mat.NewDense(n, len(vectors), nil)
	for v := range n {
		point := points.RawRowView(v)
		for j, vector := range vectors {
			point[j] = vector[v]
		}
		floats.Scale(1/max(floats.Norm(point, 2), 1e-300), point)
	}
	starts := min(10, max(1, 2_000_000/(n*k*k))) // generous where they are cheap
	return kmeans.Cluster(ctx, points, k, starts, rng)
}

// Ends holds eigenpairs that speak for groups, the strongest first.
type Ends struct {
	Dense, Linked []Pair // for edges within groups, and between them
	Converged     bool
}

// Pair is an eigenvector, with its eigenvalue signed so that more is stronger.
type Pair struct {
	Strength float64
	Vector   []float64
}

// Vectors returns the first dense vector, which follows the degrees, and the
// k−1 strongest others. A direction of +1 or −1 takes them from that end alone.
func (e Ends) Vectors(k, direction int) [][]float64 {
	vectors, dense, linked := [][]float64{e.Dense[0].Vector}, e.Dense[1:], e.Linked
	for len(vectors) < k {
		if direction > 0 || direction == 0 && dense[0].Strength >= linked[0].Strength {
			vectors, dense = append(vectors, dense[0].Vector), dense[1:]
		} else {
			vectors, linked = append(vectors, linked[0].Vector), linked[1:]
		}
	}
	return vectors
}

// AtGap returns the number of groups whose eigenvalues stand furthest from the rest, or 1 if there are too few to tell.
func (e Ends) AtGap() int {
	k, widest := 1, 0.0
	for _, pairs := range [][]Pair{e.Dense[1:], e.Linked} {
		for i := 1; i < len(pairs); i++ {
			if gap := pairs[i-1].Strength - pairs[i].Strength; gap > widest {
				k, widest = i+1, gap
			}
		}
	}
	return k
}

// findEnds finds enough pairs for 2 ≤ k ≤ n groups in a direction. The highest eigenvalues of op(+1) speak
// for dense groups, and those of op(−1) for linked ones.
func findEnds(ctx context.Context, op func(sign float64) spectrum.Operator, n, direction int, goal spectrum.Goal, rng *rand.Rand) (Ends, error) {
	ends, k := Ends{Converged: true}, goal.Count
	find := func(sign float64, count int) (pairs []Pair, err error) {
		goal.Count, goal.End = count, spectrum.Highest
		found, err := spectrum.Leading(ctx, op(sign), n, goal, rng)
		for i, value := range found.Values {
			pairs = append(pairs, Pair{value, slices.Clone(found.Vectors.RawRowView(i))})
		}
		ends.Converged = ends.Converged && found.Converged
		return pairs, err
	}
	var err error
	if direction < 0 {
		ends.Dense, err = find(1, 1)
	} else {
		ends.Dense, err = find(1, k)
	}
	if err == nil && direction <= 0 {
		ends.Linked, err = find(-1, k-1)
	}
	return ends, err
}

// Spectral returns the ends of the adjacency matrix regularised by the mean strength, roughly.
func Spectral(ctx context.Context, g *csr.Graph, k, direction int, rng *rand.Rand) (Ends, error) {
	return roughEnds(ctx, Regularized(g, floats.Sum(g.Strengths())/float64(g.Order())), g.Order(), k, direction, rng)
}

func roughEnds(ctx context.Context, op spectrum.Operator, n, k, direction int, rng *rand.Rand) (Ends, error) {
	return findEnds(ctx, func(sign float64) spectrum.Operator {
		return func(dst, x []float64) { op(dst, x); floats.Scale(sign, dst) }
	}, n, direction, spectrum.Goal{Count: k, Tolerance: 3e-3, Rounds: 4}, rng)
}
