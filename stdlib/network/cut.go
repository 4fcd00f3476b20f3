package network

import "github.com/planted/planted/stdlib/partition"

// Cut returns the number of edges whose ends have different labels.
func (g *Graph) Cut(labels []int) int {
	g.checkLength("labels", len(labels))
	cut := 0
	for u, label := range labels {
		for _, v := range g.rows().Above(u) {
			if labels[v] != label {
				cut++
			}
		}
	}
	return cut
}

// Modularity returns Newman's Q: the share of edges within groups, less the
// share expected from the degrees alone. It is 0 for a graph without edges.
func (g *Graph) Modularity(labels []int) float64 {
	cut := g.Cut(labels)
	if g.Size() == 0 {
		return 0
	}
	size := float64(g.Size())
	volumes := make([]int, len(labels))
	for v, label := range partition.Canonical(labels) {
		volumes[label] += g.rows().Degree(v)
	}
	q := 1 - float64(cut)/size
	for _, volume := range volumes {
		share := float64(volume) / (2 * size)
		q -= share * share
	}
	return q
}
