package embedding

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/planted/planted/stdlib/internal/csr"
)

// Contrast is [Spectral] for a graph in layers of ever heavier edges. Heavy edges count for a
// group and light ones against it, so that where the edges lie adds no noise to what they weigh.
func Contrast(ctx context.Context, layers []*csr.Graph, k, direction int, rng *rand.Rand) (Ends, error) {
	degrees, _, ranks := describe(layers)
	n, volume := len(degrees), floats.Sum(degrees)
	scale, scaled, product := make([]float64, n), make([]float64, n), make([]float64, n)
	for v, degree := range degrees {
		scale[v] = 1 / math.Sqrt(degree+volume/float64(n))
	}
	return roughEnds(ctx, func(dst, x []float64) {
		floats.MulTo(scaled, scale, x)
		floats.ScaleTo(dst, floats.Dot(degrees, scaled)/volume, degrees) // so that the first vector follows the degrees
		for i, layer := range layers {
			layer.Multiply(product, scaled)
			floats.AddScaled(dst, ranks[i], product)
		}
		floats.Mul(dst, scale)
	}, n, k, direction, rng)
}

// describe returns the degrees in all layers together, each layer's share of the edges, and their mean rank, from −½ to ½.
func describe(layers []*csr.Graph) (degrees, shares, ranks []float64) {
	degrees = make([]float64, layers[0].Order())
	for _, layer := range layers {
		floats.Add(degrees, layer.Strengths())
	}
	for _, layer := range layers {
		share := float64(2*layer.Size()) / floats.Sum(degrees)
		ranks, shares = append(ranks, floats.Sum(shares)+share/2-0.5), append(shares, share)
	}
	return degrees, shares, ranks
}

// FollowStrengths reports whether the edges at one vertex are so alike in rank that strong and weak
// vertices come near the threshold of detection, as they do if a weight is the product of its ends' strengths.
func FollowStrengths(layers []*csr.Graph) bool {
	degrees, shares, ranks := describe(layers)
	variance, volume := stat.PopVariance(ranks, shares), floats.Sum(degrees)
	products, pairs := -variance*volume, floats.Dot(degrees, degrees)-volume
	for v := range degrees {
		var sum float64
		for l, layer := range layers {
			sum += ranks[l] * float64(layer.Degree(v))
		}
		products += sum * sum
	}
	correlation := products / (pairs * variance)
	return correlation/(1-correlation)*math.Sqrt(pairs/volume) > 0.5
}
