package sbm_test

import (
	"slices"
	"testing"

	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/partition"
	"github.com/planted/planted/stdlib/sbm"
)

func TestLeidenReachesTheModularityOfLouvainWithConnectedGroups(t *testing.T) {
	rng := experiment.Rand(14)
	var ours, theirs float64
	for range 10 {
		g := randomGraph(100, .02+.05*rng.Float64(), rng)
		e := must(sbm.Leiden(t.Context(), g, rng))
		ours, theirs = ours+g.Modularity(e.Labels), theirs+g.Modularity(must(sbm.Louvain(t.Context(), g, rng)).Labels)
		members := make([][]int, slices.Max(e.Labels)+1)
		for v, label := range e.Labels {
			members[label] = append(members[label], v)
		}
		for _, group := range members {
			if len(g.Subgraph(group).Components()) != 1 {
				t.Errorf("the group %v is not connected", group)
			}
		}
	}
	if ours < theirs {
		t.Errorf("mean modularity %v, against Louvain's %v", ours/10, theirs/10)
	}
}

// From single vertices, the first groups to form overrun the others, and about 22 are left.
func TestLeidenKeepsLargeSparseGroupsApart(t *testing.T) {
	rng := experiment.Rand(1)
	g, truth := sbm.Partition(equal(30, 1000), 8.0/1000, 6.0/29000).Sample(rng)
	e := must(sbm.Leiden(t.Context(), g, rng))
	if wrong := partition.Errors(e.Labels, truth); wrong > 300 || g.Modularity(e.Labels) < g.Modularity(truth) {
		t.Errorf("%d errors, and a modularity of %v against the planted %v", wrong, g.Modularity(e.Labels), g.Modularity(truth))
	}
}
