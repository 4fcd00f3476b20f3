package blockfit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/sbm/internal/leiden"
)

// Weights that vary widely let a few edges outweigh all others, so they are raised
// to a power below 1. These are the most that their variance may then be, over their squared mean.
const (
	wideVariance   = 1
	narrowVariance = 0.2 // where the edges say much more than their weights
)

// NewGraph prepares g, which must have an edge. It narrows the weights only if Leiden's
// groups are in doubt with the wide ones, and save much more with the narrow.
func NewGraph(ctx context.Context, g *csr.Graph, rng *rand.Rand) (*Graph, error) {
	versions := tempered(g)
	if len(versions) == 1 {
		return versions[0], nil
	}
	var savings [2]float64
	for i, version := range versions {
		labels, err := leiden.Find(ctx, version.Graph, 1, 2, rng)
		if err != nil {
			return nil, err
		}
		fit := version.Score(labels)
		if savings[i] = fit.Edges; i == 0 && fit.Edges > fit.labelsLength {
			return version, nil
		}
	}
	if savings[1] > 1.5*max(0, savings[0]) {
		return versions[1], nil
	}
	return versions[0], nil
}

// Judge returns the best score of labels on g, which must have an edge, and the version of g that gives it.
func Judge(g *csr.Graph, labels []int) (best Fit, on *Graph) {
	for i, version := range tempered(g) {
		if fit := version.Score(labels); i == 0 || fit.Evidence() > best.Evidence() {
			best, on = fit, version
		}
	}
	return best, on
}

// tempered returns g with wide weights and, if that differs, with narrow ones.
func tempered(g *csr.Graph) (versions []*Graph) {
	lowered := 0
	for round, again := 0, true; round < 5 && again && g.Weighted(); round++ { // each may raise the power, and so show more
		var count int
		g, count = withoutSpikes(g)
		lowered, again = max(lowered, count), count > 0
	}
	if !g.Weighted() {
		return []*Graph{newGraph(g)}
	}
	sorted := sortedWeights(g)
	top := sorted[len(sorted)-1]
	for _, power := range slices.Compact([]float64{powerFor(sorted, wideVariance), powerFor(sorted, narrowVariance)}) {
		version := newGraph(g.Reweighted(func(weight float64) float64 { return max(math.Pow(weight/top, power), 1e-100) }))
		version.Power, version.Lowered = power, lowered
		versions = append(versions, version)
	}
	return versions
}

// withoutSpikes lowers the weights that are far above all but a few in the graph, and above the third
// heaviest at one of their ends. Such an edge is one observation, but would count as enough to make a group.
func withoutSpikes(g *csr.Graph) (_ *csr.Graph, lowered int) {
	const rank = 3
	sorted := sortedWeights(g)
	far := math.Pow(2, 1/powerFor(sorted, wideVariance))
	common := sorted[len(sorted)-1-len(sorted)*min(g.Order(), g.Size())/(4*g.Size())] // a quarter as many edges as vertices reach it
	if sorted[len(sorted)-1] <= far*common {
		return g, 0
	}
	limits := make([]float64, g.Order())
	for v := range limits {
		if limits[v] = far * common; g.Degree(v) >= rank && slices.Max(g.Weights(v)) > limits[v] {
			limits[v] = far * max(common, slices.Sorted(slices.Values(g.Weights(v)))[g.Degree(v)-rank])
		}
	}
	edges, weights := make([][2]int32, 0, g.Size()), make([]float64, 0, g.Size())
	g.EachEdge(func(u, v int, weight float64) {
		edges, weights = append(edges, [2]int32{int32(u), int32(v)}), append(weights, min(weight, limits[u], limits[v]))
		if weights[len(weights)-1] < weight {
			lowered++
		}
	})
	if lowered > 0 {
		g = csr.FromWeightedEdges(g.Order(), edges, weights)
	}
	return g, lowered
}

// sortedWeights returns the weights, or an even sample of them and the greatest.
func sortedWeights(g *csr.Graph) []float64 {
	const sampled = 20_000
	_, _, weights := g.Entries()
	sample := []float64{floats.Max(weights)}
	for at := 0; at < len(weights); at += 1 + len(weights)/sampled {
		sample = append(sample, weights[at])
	}
	slices.Sort(sample)
	return sample
}

// powerFor returns the greatest power, in twentieths up to 1, that brings the relative variance of sorted weights down to a limit.
func powerFor(sorted []float64, limit float64) float64 {
	const steps = 20
	down := sort.Search(steps-1, func(down int) bool {
		var sum, squares float64
		for _, weight := range sorted {
			w := math.Pow(weight/sorted[len(sorted)-1], float64(steps-down)/steps)
			sum, squares = sum+w, squares+w*w
		}
		return squares*float64(len(sorted)) <= (1+limit)*sum*sum
	})
	return float64(steps-down) / steps
}
