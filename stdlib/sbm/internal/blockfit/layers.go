package blockfit

import (
	"slices"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/sbm/internal/embedding"
)

// plainViews returns sparser graphs without weights that together say about what g does, or none if g is such a one.
func (g *Graph) plainViews() []*Graph {
	switch {
	case g.Weighted():
		return g.splitByWeight()
	case g.Size() > g.ComplementSize() && g.ComplementSize() > 0:
		return []*Graph{newGraph(g.Complement())}
	}
	return nil
}

// layers returns what belief propagation works on. Weights that follow the strengths of
// their ends are left out, since their layers would sort the vertices by strength.
func (g *Graph) layers() []*Graph {
	switch {
	case !g.Weighted():
		return []*Graph{g}
	case embedding.FollowStrengths(g.layerEdges()):
		return []*Graph{newGraph(g.Unweighted())}
	}
	return g.views()
}

// layerEdges returns the edges in layers of like weights.
func (g *Graph) layerEdges() (edges []*csr.Graph) {
	if !g.Weighted() {
		return []*csr.Graph{g.Graph}
	}
	for _, layer := range g.views() {
		edges = append(edges, layer.Graph)
	}
	return edges
}

// splitByWeight returns the light, middling, heavy and heaviest edges. As each
// such layer has its own propensities and rates, no law of the weights is assumed.
func (g *Graph) splitByWeight() []*Graph {
	sorted := sortedWeights(g.Graph)
	bounds := []float64{sorted[len(sorted)/3], sorted[2*len(sorted)/3], sorted[9*len(sorted)/10]}
	edges := make([][][2]int32, len(bounds)+1)
	g.EachEdge(func(u, v int, weight float64) {
		i, _ := slices.BinarySearch(bounds, weight)
		edges[i] = append(edges[i], [2]int32{int32(u), int32(v)})
	})
	var layers []*Graph
	for _, list := range edges {
		if len(list) > 0 {
			layers = append(layers, newGraph(csr.FromEdges(g.Order(), list)))
		}
	}
	return layers
}
