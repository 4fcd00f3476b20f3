package sbm_test

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/partition"
	"github.com/planted/planted/stdlib/sbm"
)

func TestEveryLabelledGraphHasItsProbability(t *testing.T) {
	const p, q, trials = 0.7, 0.3, 100_000
	rng, model := experiment.Rand(1), sbm.Bisection(2, p, q)
	counts, want := map[string]int{}, map[string]float64{}
	for range trials {
		g, labels := model.Sample(rng)
		probability := 1.0 / 6
		for u := range 4 {
			for v := range u {
				chance := map[bool]float64{true: p, false: q}[labels[u] == labels[v]]
				probability *= map[bool]float64{true: chance, false: 1 - chance}[g.HasEdge(u, v)]
			}
		}
		key := fmt.Sprint(labels, g.EdgeList())
		counts[key], want[key] = counts[key]+1, probability*trials
	}
	var chiSquare float64
	for key, count := range counts {
		chiSquare += (float64(count) - want[key]) * (float64(count) - want[key]) / want[key]
	}
	if len(counts) != 6*64 || chiSquare > 383+4*28 { // the mean plus four standard deviations
		t.Errorf("%d outcomes with χ² = %.0f", len(counts), chiSquare)
	}
}

func TestBlocksHaveTheirDensities(t *testing.T) {
	sizes := []int{900, 40, 500}
	probabilities := mat.NewDense(3, 3, []float64{0.3, 0, 0.01, 0, 1, 0.9, 0.01, 0.9, 1e-320})
	g, labels := sbm.Blocks(sizes, probabilities).Sample(experiment.Rand(2))
	if !slices.Equal(partition.Sizes(labels), sizes) {
		t.Fatalf("sizes are %v", partition.Sizes(labels))
	}
	var edges [3][3]int
	rebuilt := network.FromEdges(g.Order(), g.EdgeList())
	for u := range g.Order() {
		if !slices.Equal(g.Neighbors(u), rebuilt.Neighbors(u)) {
			t.Fatalf("the neighbours of %d are not sorted, distinct and mutual", u)
		}
		for _, v := range g.Neighbors(u) {
			if labels[u] != labels[v] || u < v {
				edges[labels[u]][labels[v]]++
			}
		}
	}
	for c := range 3 {
		for d := range 3 {
			pairs := sizes[c] * sizes[d]
			if c == d {
				pairs = (pairs - sizes[c]) / 2
			}
			checkRate(t, fmt.Sprint("block ", c, d), edges[c][d], pairs, probabilities.At(c, d), 1e-12)
		}
	}
}

func TestResultsDoNotDependOnCores(t *testing.T) {
	run := func(cores int) []any {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		rng := experiment.Rand(3)
		g, labels := sbm.SparseBisection(17_000, 3, 1).Sample(rng)
		return []any{g, labels, must(sbm.Bisect(t.Context(), g, rng)), rng.Uint64()}
	}
	if !reflect.DeepEqual(run(1), run(7)) {
		t.Error("one core and seven disagree")
	}
}
