package embedding

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/internal/spectrum"
)

// BetheHessian returns the lowest eigenpairs of (r² − 1)I ∓ rA + D, where r² is the
// mean number of further edges at the end of an edge. Weights are scaled to a mean of 1.
func BetheHessian(ctx context.Context, g *csr.Graph, k, direction int, rng *rand.Rand) (Ends, error) {
	degrees := g.Strengths()
	unit := float64(2*g.Size()) / floats.Sum(degrees)
	floats.Scale(unit, degrees)
	r := math.Sqrt(max(1, floats.Dot(degrees, degrees)/floats.Sum(degrees)-1))
	return findEnds(ctx, func(sign float64) spectrum.Operator {
		return func(dst, x []float64) {
			g.Multiply(dst, x)
			for v, degree := range degrees {
				dst[v] = sign*r*unit*dst[v] - (r*r-1+degree)*x[v]
			}
		}
	}, g.Order(), direction, spectrum.Goal{Count: k, Tolerance: 1e-3, Rounds: 40}, rng)
}

// Featureless reports that a graph, in layers of ever heavier edges, is below the threshold of detection
// for any number of groups: its Bethe Hessians have no negative eigenvalue but that of the degrees.
func Featureless(ctx context.Context, layers []*csr.Graph) bool {
	const (
		maxDensity  = 0.05   // a denser graph has less noise than the Hessian allows for
		leastVolume = 20_000 // for weights, whose ranks miss some of what they say, so that a full search is better while cheap
	)
	degrees, shares, ranks := describe(layers)
	n, volume := float64(len(degrees)), floats.Sum(degrees)
	if volume > maxDensity*n*n || len(layers) > 1 && volume < leastVolume {
		return false
	}
	// Hubs raise the second mean far above the rate at which walks multiply. The lesser errs towards groups.
	branching := min(volume/n, floats.Dot(degrees, degrees)/volume-1)
	angles := 8 // from what the edges say to what their weights do, and on to the opposite of each
	if len(layers) == 1 {
		angles = 2
	}
	margin := 1 - min(0.04, 1/math.Cbrt(n)) // for the edge of the spectrum, which strays by chance
	spread := max(stat.PopStdDev(ranks, shares), 1e-9)
	for i := range angles {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(angles))
		couplings := make([]float64, len(layers))
		for l, rank := range ranks {
			couplings[l] = margin * (cos + sin*rank/spread) / math.Sqrt(branching)
		}
		if !(floats.Norm(couplings, math.Inf(1)) < 1) || spectrum.Indefinite(ctx, hessianOf(layers, couplings), len(degrees), 200) {
			return false
		}
	}
	return true
}

// hessianOf returns the Bethe Hessian for edges that pass on a share of a belief, less what the degrees explain.
func hessianOf(layers []*csr.Graph, couplings []float64) spectrum.Operator {
	product, degrees := make([]float64, layers[0].Order()), make([][]float64, len(layers))
	for l, layer := range layers {
		degrees[l] = layer.Strengths()
	}
	return func(dst, x []float64) {
		copy(dst, x)
		for l, w := range couplings {
			layers[l].Multiply(product, x)
			mean, factor := floats.Dot(degrees[l], x)/float64(2*layers[l].Size()), w/(1-w*w)
			if w < 0 { // the degrees then speak against groups anyway
				mean = 0
			}
			for v, degree := range degrees[l] {
				dst[v] += factor * (degree*(w*x[v]+mean) - product[v])
			}
		}
	}
}
