package spectrum

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// diagonal returns an operator of order n with the given eigenvalues first, and the rest in [−bulk, bulk].
func diagonal(n int, bulk float64, leading ...float64) Operator {
	values := floats.Span(make([]float64, n), -bulk, bulk)
	copy(values, leading)
	return func(dst, x []float64) { floats.MulTo(dst, values, x) }
}

func TestExtremeFindsEachEnd(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{2, 5, 3000} {
		for end, at := range map[End]int{Highest: 0, Lowest: 1, Farthest: 1} {
			start := make([]float64, n)
			for i := range start {
				start[i] = rng.NormFloat64()
			}
			pair, err := Extreme(t.Context(), diagonal(n, 1, 1.02, -1.5), start, end, 0.01)
			if err != nil || !(math.Abs(pair.Vector[at]) > 0.999) {
				t.Errorf("n = %d, end %d: value %v, overlap %v, error %v", n, end, pair.Value, pair.Vector[at], err)
			}
		}
	}
}

func TestLeadingFindsRepeatedEigenvalues(t *testing.T) {
	all := []float64{3, -3, 2, 2, 2, -1.2}
	for end, want := range map[End][]float64{Farthest: all, Highest: {3, 2, 2, 2}, Lowest: {-3, -1.2}} {
		for _, n := range []int{7, 2000} {
			for _, bulk := range []float64{0, 1} {
				got, err := Leading(t.Context(), diagonal(n, bulk, all...), n, Goal{len(want), end, 1e-8, 30}, rand.New(rand.NewPCG(1, 2)))
				if err != nil || !got.Converged || !floats.EqualApprox(got.Values, want, 1e-10) {
					t.Errorf("end %d, n = %d, bulk %v: values %v, converged %v, error %v", end, n, bulk, got.Values, got.Converged, err)
				}
			}
		}
	}
}

func TestLeastIsExactInAnyUnits(t *testing.T) {
	for _, unit := range []float64{1e-200, 1, 1e200} {
		op := diagonal(40, unit, -1.001*unit, 1e3*unit)
		if got := Least(op, 40, 40) / unit; !(math.Abs(got+1.001) < 1e-10) {
			t.Errorf("unit %v: got %v after all steps", unit, got)
		}
		if got := Least(op, 40, 5) / unit; !(got > -1.001 && got < 0) {
			t.Errorf("unit %v: got %v after five steps", unit, got)
		}
	}
}

func TestIndefiniteSeesOneSmallNegativeEigenvalue(t *testing.T) {
	for _, least := range []float64{-1.001, -0.999} {
		bulk := diagonal(3000, 0.99, least)
		if got := Indefinite(t.Context(), func(dst, x []float64) { bulk(dst, x); floats.Add(dst, x) }, 3000, 200); got != (least < -1) {
			t.Errorf("the least eigenvalue is %v, and the answer %v", least+1, got)
		}
	}
}
