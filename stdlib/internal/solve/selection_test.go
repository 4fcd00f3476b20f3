package solve

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/internal/noise"
)

func TestSelectionAgreesWithTransport(t *testing.T) {
	const n = 600
	cov := covariance.Independent(n, mat.NewSymDense(1, []float64{1})).(*noise.Covariance)
	rng, selected := rand.New(rand.NewPCG(1, 2)), 0
	for size := n/2 - 40; size <= n/2+40; size++ {
		s := NewForm([]float64{1, -1}, cov, []int{size, n - size}).NewSolver()
		s.Observe(cov.Sample(rng).RawMatrix().Data)
		if want := s.NearestOfSizes(); s.selectTwo() {
			if selected++; !slices.Equal(s.labels, want) {
				t.Errorf("sizes %v: the labels differ", s.Sizes)
			}
		}
	}
	if selected < 20 {
		t.Errorf("selection applied only %d times", selected)
	}
}
