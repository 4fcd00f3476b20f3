package sbm_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/partition"
	"github.com/planted/planted/stdlib/sbm"
)

func TestChanceGroupsAreCalledSoFirst(t *testing.T) {
	rng := experiment.Rand(4)
	g := randomGraph(300, 5.0/300, rng)
	for name, estimate := range map[string]estimator{
		"Communities": withK(4, sbm.Communities), "BetheHessian": withK(4, sbm.BetheHessian), "BeliefPropagation": withK(4, sbm.BeliefPropagation),
		"Leiden": withoutOptions(sbm.Leiden), "Louvain": withoutOptions(sbm.Louvain), "Bisect": sbm.Bisect, "Semidefinite": sbm.Semidefinite,
	} {
		e := must(estimate(t.Context(), g, rng))
		if lines := strings.Split(e.String(), "\n"); !e.NoStructure || !strings.Contains(lines[1], "no better than none") || !strings.Contains(e.Notes[0], "no better than none") {
			t.Errorf("%s:\n%v", name, e)
		}
	}
}

func TestChooseKFindsNoGroupsInRandomGraphs(t *testing.T) {
	rng, wrong := experiment.Rand(5), 0
	for i := range 20 {
		n := 30 + rng.IntN(200)
		m := sbm.Partition([]int{n}, (2+8*rng.Float64())/float64(n), 0)
		switch i % 4 {
		case 1, 2:
			m = withHubs(m, 2.1+rng.Float64(), rng)
		case 3:
			m = m.WithWeights(mat.NewDense(1, 1, []float64{7}), 3*rng.Float64())
		}
		if g, _ := m.Sample(rng); must(sbm.ChooseK(t.Context(), g, 10, rng)).K != 1 {
			wrong++
		}
	}
	if wrong > 1 {
		t.Errorf("groups in %d of 20 random graphs", wrong)
	}
}

func TestHubsAloneAreNoBetterThanNone(t *testing.T) {
	rng, wrong := experiment.Rand(1), 0
	for i := range 20 {
		m := sbm.Partition([]int{150}, .05, 0)
		if i%2 == 0 {
			m = withHubs(m, 2.3, rng)
		} else {
			m = m.WithPropensities(append(slices.Repeat([]float64{6}, 15), slices.Repeat([]float64{1}, 135)...))
		}
		if g, _ := m.Sample(rng); !must(sbm.Communities(t.Context(), g, 2+i%3, rng)).NoStructure {
			wrong++
		}
	}
	if wrong > 1 {
		t.Errorf("groups in %d of 20 random graphs", wrong)
	}
}

func TestStrongVerticesMakeNoGroup(t *testing.T) {
	rng := experiment.Rand(1)
	g, strengths := randomGraph(400, .025, rng), make([]float64, 400)
	for v := range strengths {
		strengths[v] = math.Exp(.7 * rng.NormFloat64())
	}
	var weights []float64
	for _, e := range g.EdgeList() {
		weights = append(weights, strengths[e[0]]*strengths[e[1]])
	}
	if choice := must(sbm.ChooseK(t.Context(), network.FromWeightedEdges(400, g.EdgeList(), weights), 4, rng)); choice.K != 1 {
		t.Error(choice)
	}
}

func TestChooseKFindsNoGroupsWhereDegreesLeaveNoChoice(t *testing.T) {
	var nested [][2]int
	for v := range 60 {
		for u := range min(v, 60-v) {
			nested = append(nested, [2]int{u, v})
		}
	}
	for _, g := range []*network.Graph{star(8), star(300), network.FromEdges(60, nested), network.FromEdges(40, [][2]int{{0, 1}}).Complement()} {
		if choice := must(sbm.ChooseK(t.Context(), g, 5, experiment.Rand(2))); choice.K != 1 {
			t.Errorf("%v\n%v", g, choice)
		}
	}
}

// No single labeling of these graphs saves anything.
func TestFaintGroupsAreBetterThanNone(t *testing.T) {
	rng := experiment.Rand(3)
	g, truth := sbm.PartitionWithSignal(equal(2, 1000), 12, 1.7).Sample(rng)
	for name, estimate := range map[string]estimator{
		"Communities": withK(2, sbm.Communities), "BetheHessian": withK(2, sbm.BetheHessian), "Bisect": sbm.Bisect, "Semidefinite": sbm.Semidefinite,
	} {
		if e := must(estimate(t.Context(), g, rng)); e.NoStructure || strings.Contains(e.String(), "no better") || partition.Overlap(e.Labels, truth) < .3 {
			t.Errorf("%s: overlap %v\n%v", name, partition.Overlap(e.Labels, truth), e)
		}
	}
	if e := must(sbm.Spectral(t.Context(), g, rng, sbm.WithDirection(sbm.Disassortative))); !e.NoStructure {
		t.Errorf("sides that miss the groups give\n%v", e)
	}
}
