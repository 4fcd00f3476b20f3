package mixture

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/internal/agreement"
)

// MaxPairwise is the most vertices of the pairwise model, whose observation is n×n.
const MaxPairwise = 4096

// Pairwise returns the model whose observation is n×n: entry i of vertex j has
// mean 1 if i and j share a label and 0 otherwise, plus independent standard
// normal noise. Labels are recovered up to renaming. For two labels the
// separation is 2(n−1).
//
// It panics unless 2 ≤ k ≤ n ≤ [MaxPairwise].
func Pairwise(n, k int) *General {
	if n < 2 || n > MaxPairwise {
		panic(fmt.Errorf("mixture: n is %d, but must be between 2 and %d", n, MaxPairwise))
	}
	identity := mat.NewDiagDense(n, nil)
	for i := range n {
		identity.SetDiag(i, 1)
	}
	return General{k: k, signal: sharesLabel, scale: 1, pairwise: true}.withNoise(covariance.Independent(n, identity))
}

func sharesLabel(labels []int, i, label int) float64 {
	if labels[i] == label {
		return 1
	}
	return 0
}

// separable reports whether the objective is a sum over pairs of vertices.
func (g *General) separable() bool { return g.pairwise && g.weights != nil }

// pairWeights returns by how much the objective rises when two vertices share a label.
func (g *General) pairWeights(obs []float64) *agreement.Problem {
	n := g.N()
	weights := make([]float64, n*n)
	for j := range n {
		for i := range j {
			w := g.scale * (g.weights[i]*(g.scale-2*obs[j*n+i]) + g.weights[j]*(g.scale-2*obs[i*n+j]))
			weights[j*n+i], weights[i*n+j] = w, w
		}
	}
	return &agreement.Problem{N: n, K: g.k, Weights: weights, Sizes: g.sizes}
}

func (g *General) solvePairwise(ctx context.Context, obs []float64, start []int, budget int) (*Estimate, error) {
	problem := g.pairWeights(obs)
	labels, gap, err := problem.Solve(ctx, start)
	if err != nil {
		return nil, err
	}
	e := &Estimate{Labels: labels, Optimal: gap == 0, Method: "local search with a certificate"}
	walk := g.newWalk(ctx, budget, callWork+2*g.N()*g.N(), func(labels []int) (fit, error) { return fit{quadratic: problem.Cost(labels)}, nil })
	if !e.Optimal && walk.affordsAll() {
		if walk.enumerate(); walk.err != nil {
			return nil, walk.err
		}
		e, gap = walk.estimate(true), 0
	}
	e.Objective = g.fit(obs, g.checkedMean("labels", e.Labels)).objective()
	e.LowerBound = max(0, e.Objective-gap)
	return e, nil
}

// pairwiseDistances returns the distances of the single changes: a vertex that
// moves from a to b changes two entries for each other member of either group.
func (g *General) pairwiseDistances(truth []int) func(Change) float64 {
	counts, weights := make([]float64, g.k), make([]float64, g.k)
	for j, a := range truth {
		counts[a]++
		weights[a] += g.weights[j]
	}
	return func(c Change) float64 {
		a, own := truth[c.Vertex], g.weights[c.Vertex]
		return g.scale * g.scale * (weights[a] - own + weights[c.Label] + own*(counts[a]-1+counts[c.Label]))
	}
}
