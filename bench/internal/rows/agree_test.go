package rows

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestWithinNoticesEveryKindOfDisagreement(t *testing.T) {
	ours := []float64{0, 1e6}
	if err := within(1e-3)(Inputs{}, ours, []float64{1e-4, 1e6 + 1}); err != nil {
		t.Error(err)
	}
	for _, peer := range [][]float64{nil, {0}, {0.01, 1e6}, {0, math.NaN()}, {0, math.Inf(1)}} {
		if within(1e-3)(Inputs{}, ours, peer) == nil {
			t.Errorf("%v agrees with %v", peer, ours)
		}
	}
}

func TestInputsComeBackAsSaved(t *testing.T) {
	in, m, labels := Inputs{Dir: t.TempDir()}, mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, math.Pi}), []int{2, 0, 1}
	in.Save("m", m.T())
	in.Save("labels", labels)
	if !mat.Equal(in.Matrix("m"), m.T()) || !slices.Equal(in.Ints("labels"), labels) {
		t.Errorf("got %v and %v", in.Matrix("m"), in.Ints("labels"))
	}
}

func TestEveryRowHasItsOwnNameAPeerAndACheck(t *testing.T) {
	seen := map[string]bool{}
	for _, row := range All() {
		_, err := os.Stat(filepath.Join("..", "..", "peers", row.ScriptName()+".py"))
		if seen[row.Name] || row.Agree == nil || row.Baseline == nil && err != nil {
			t.Errorf("%s: repeated %v, checked %v, script: %v", row.Name, seen[row.Name], row.Agree != nil, err)
		}
		seen[row.Name] = true
	}
}
