package plotting

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/sbm"
)

// renamedWithMistakes swaps the names of two groups, and mislabels the first vertices.
func renamedWithMistakes(truth []int, mistakes int) []int {
	labels := slices.Clone(truth)
	for v := mistakes; v < len(labels); v++ {
		labels[v] = 1 - labels[v]
	}
	return labels
}

func TestGraphCountsMistakesUnderTheBestRenaming(t *testing.T) {
	for n, want := range map[int]string{30: "wrong: 7 of 60", 5000: "wrong: 7 of 10000 (7 shown)"} {
		g, truth := sbm.SparseBisection(n, 3, 1).Sample(experiment.Rand(1))
		if f := Graph(g, renamedWithMistakes(truth, 7), truth); f.legend[len(f.legend)-1].name != want {
			t.Errorf("the legend ends with %q, want %q", f.legend[len(f.legend)-1].name, want)
		}
	}
}

func TestBlockDensities(t *testing.T) {
	g := network.FromEdges(5, [][2]int{{0, 2}, {2, 4}, {1, 3}, {0, 1}})
	grid := blockDensities(g, []int{0, 2, 4, 1, 3}, 2)
	if want := []float64{2.0 / 3, 1.0 / 6, 1.0 / 6, 1}; !floats.EqualApprox(grid.values, want, 1e-15) || !slices.Equal(grid.x, []float64{-0.5, 2.5, 4.5}) {
		t.Errorf("densities %v between %v, want %v", grid.values, grid.x, want)
	}
}

func TestGraphChartsStaySmall(t *testing.T) {
	large, truth := sbm.SparseBisection(15_000, 1, 0.2).Sample(experiment.Rand(1))
	for g, labels := range map[*network.Graph][]int{large: truth, new(network.Graph): nil, network.FromEdges(1, nil): {0}, network.FromEdges(300, nil): nil} {
		for _, f := range []*Figure{Graph(g, labels, labels), Adjacency(g, labels)} {
			path := filepath.Join(t.TempDir(), "chart.svg")
			if err := f.Save(path); err != nil {
				t.Fatal(err)
			}
			if size := must(os.Stat(path)).Size(); size > 1<<20 {
				t.Errorf("%d bytes for %d vertices", size, g.Order())
			}
		}
	}
}
