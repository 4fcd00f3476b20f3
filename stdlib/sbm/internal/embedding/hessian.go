package embedding

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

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

// Featureless reports that the Bethe Hessian of an unweighted graph has no negative eigenvalue but
// that of the degrees. The graph is then below the threshold of detection, for any number of groups.
func Featureless(ctx context.Context, g *csr.Graph) bool {
	const steps, maxDensity = 200, 0.05 // a denser graph has less noise than the Hessian allows for
	degrees, n, volume := g.Strengths(), float64(g.Order()), float64(2*g.Size())
	// Hubs raise the second mean far above the rate at which walks multiply. The lesser errs towards groups.
	branching := min(volume/n, floats.Dot(degrees, degrees)/volume-1)
	if g.Weighted() || g.Density() > maxDensity || branching <= 1 {
		return false
	}
	return !slices.ContainsFunc([]float64{1, -1}, func(sign float64) bool {
		r := sign * math.Sqrt(branching)
		return spectrum.Indefinite(ctx, func(dst, x []float64) {
			g.Multiply(dst, x)
			mean := floats.Dot(degrees, x) / volume
			for v, degree := range degrees {
				dst[v] = (branching-1+degree)*x[v] - r*(dst[v]-degree*mean)
			}
		}, g.Order(), steps)
	})
}
