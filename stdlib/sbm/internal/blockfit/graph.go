// Package blockfit fits block models to a graph, and compares them by description length.
//
// The likelihood is Poisson's. Weights are counted in units that make their
// variance equal their mean, so that it serves dense and weighted graphs too.
// Lengths are in nats. A direction is +1 for groups that are dense within, −1
// for groups that link to each other, and 0 for either.
package blockfit

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/internal/csr"
)

// Graph is a graph with at least one edge, and the model of it that has no groups.
type Graph struct {
	*csr.Graph
	Power   float64   // to which the weights were raised
	Lowered int       // the lone heavy edges whose weights were lowered
	unit    float64   // times a weight gives a count
	degrees []float64 // the counts at each vertex
	total   float64   // their sum

	// Without groups, u and v expect a count of θᵤθᵥ, less what is listed in excess.
	theta  []float64
	excess []excess
	// misfit is the count by which θ misses the degrees, as it must where they leave
	// some pairs no choice, like a star's. Groups could save that much for no reason.
	misfit float64

	degreeCode degreeCode
	views      func() []*Graph // see plainViews
}

// excess is the part of θᵤθᵥ that a pair cannot hold, having room for one edge.
// Left in, it would make the hubs seem to shun each other.
type excess struct {
	u, v   int32
	amount float64
}

// newGraph prepares g, whose weights are at most 1.
func newGraph(g *csr.Graph) *Graph {
	f := &Graph{Graph: g, Power: 1, unit: 1, degrees: g.Strengths()}
	f.views = sync.OnceValue(f.plainViews)
	f.fitPropensities()
	return f.scaled(1 / f.dispersion())
}

// scaled returns the graph with all counts multiplied by a factor.
func (g *Graph) scaled(factor float64) *Graph {
	f := &Graph{
		Graph: g.Graph, Power: g.Power, Lowered: g.Lowered, views: g.views,
		unit: g.unit * factor, excess: slices.Clone(g.excess), misfit: g.misfit * factor,
		degrees: floats.ScaleTo(make([]float64, g.Order()), factor, g.degrees),
		theta:   floats.ScaleTo(make([]float64, g.Order()), math.Sqrt(factor), g.theta),
	}
	for i := range f.excess {
		f.excess[i].amount *= factor
	}
	f.total, f.degreeCode = floats.Sum(f.degrees), newDegreeCode(f)
	return f
}

// fitPropensities finds the θ for which min(1, θᵤθᵥ), summed over u ≠ v, is the degree of v.
func (g *Graph) fitPropensities() {
	n := g.Order()
	degrees, order := slices.Clone(g.degrees), make([]int, n)
	floats.Argsort(degrees, order)
	theta, below := floats.ScaleTo(make([]float64, n), 1/math.Sqrt(floats.Sum(degrees)), degrees), make([]float64, n+1)
	for round, change := 0, 1.0; round < 100 && change > 1e-6; round++ {
		floats.CumSum(below[1:], theta)
		next, capped := slices.Clone(theta), n
		change, g.misfit = 0, 0
		for i, t := range theta {
			for capped > 0 && t*theta[capped-1] > 1 {
				capped--
			}
			if expected := t*below[capped] + float64(n-capped) - min(1, t*t); expected > 0 {
				next[i] *= math.Sqrt(degrees[i] / expected)
				change, g.misfit = max(change, math.Abs(degrees[i]/expected-1)), g.misfit+math.Abs(degrees[i]-expected)
			}
		}
		theta = next
		slices.SortFunc(theta, cmp.Compare) // only rounding disturbs the order
	}
	g.theta = make([]float64, n)
	for i, v := range order {
		g.theta[v] = theta[i]
		for j := n - 1; j > i && theta[i]*theta[j] > 1; j-- {
			g.excess = append(g.excess, excess{int32(v), int32(order[j]), theta[i]*theta[j] - 1})
		}
	}
}

// dispersion estimates the variance of a pair's weight over its mean. Chance groups are
// made of ordinary vertices, so it averages over vertices, and not over edges, where hubs prevail.
func (g *Graph) dispersion() float64 {
	variances, wholes := make([]float64, g.Order()), make([]float64, g.Order())
	var sum, squares float64
	g.EachEdge(func(u, v int, weight float64) {
		surprise, whole := weight-min(1, g.theta[u]*g.theta[v]), weight
		if !g.Weighted() { // an edge that was sure to be there says nothing of the others
			whole = surprise
		}
		for _, end := range [2]int{u, v} {
			variances[end] += whole * surprise
			wholes[end] += whole * weight
		}
		sum, squares = sum+weight, squares+weight*weight
	})
	var share, uncertain float64
	for v, whole := range wholes {
		if whole > 1e-3*squares/float64(g.Size()) {
			share, uncertain = share+max(variances[v]/whole, -1), uncertain+1
		}
	}
	return squares / sum * max(share/max(1, uncertain), 1e-6)
}
