package em

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/planted/planted/stdlib/internal/fitting/spread"
	"github.com/planted/planted/stdlib/internal/noisetest"
)

func oneBatch(x *mat.Dense, k int, gauges []Gauge) *Data {
	rows := make([]int32, x.RawMatrix().Rows)
	for j := range rows {
		rows[j] = int32(j)
	}
	return New(Given{X: x, K: k, Rounding: make([]float64, x.RawMatrix().Cols), Batches: [][]int32{rows}, Gauges: gauges})
}

func TestTheGridAgreesWithTheSumOverLabelings(t *testing.T) {
	const rows, k = 5, 3
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 1))
		r := 1 + int(seed)%gridColumns
		p := Parameters{Weights: []float64{0.2, 0.3, 0.5}, Centers: noisetest.Normal(rng, k, r), Between: spread.Of(noisetest.Wishart(rng, r, r+3)).Times(9)}
		p.Centers.Scale(3, p.Centers)
		for range k {
			p.Within = append(p.Within, spread.Of(noisetest.Wishart(rng, r, 30)))
		}
		x := noisetest.Fill(rows, r, func(j, i int) float64 { return p.Centers.At(j%k, i) + 2 + rng.NormFloat64() })
		x.Set(0, 0, math.NaN())
		s, err := oneBatch(x, k, nil).density(&p, true)
		if err != nil {
			t.Fatal(err)
		}
		var values [2]float64
		var probabilities [2][]float64
		for at, sum := range []func(*visitor, []int32, *effect, int) bool{(*visitor).sumByLabelings, (*visitor).sumOnGrid} {
			probabilities[at] = make([]float64, rows*k)
			values[at] = s.pass(probabilities[at], func(v *visitor, _ int) {
				if !sum(v, s.data.Batches[0], &s.reseat(nil)[0], 1e6) {
					t.Errorf("seed %d: sum %d gave up", seed, at)
				}
			}).logLikelihood
		}
		off := max(math.Abs(values[0]-values[1]), floats.Distance(probabilities[0], probabilities[1], math.Inf(1)))
		t.Log(r, off)
		if off > []float64{1e-8, 1e-7, 1e-5, 1e-3, 1e-2}[r-1] {
			t.Errorf("seed %d: off by %v in %d columns", seed, off, r)
		}
	}
}

func TestALongBatchHasTheLikelihoodOfAFineSum(t *testing.T) {
	const limit = -1.5
	rng := rand.New(rand.NewPCG(1, 1))
	x := noisetest.Fill(40, 1, func(j, _ int) float64 { return max(limit, float64(j%2)*3-1+rng.NormFloat64()) })
	for name, test := range map[string]struct {
		freedom float64
		gauges  []Gauge
		density func(x, center, scale float64) float64
	}{
		"Student": {3, nil, func(x, center, scale float64) float64 {
			return distuv.StudentsT{Mu: center, Sigma: scale, Nu: 3}.Prob(x)
		}},
		"censored": {0, []Gauge{{Low: limit, High: math.Inf(1)}}, func(x, center, scale float64) float64 {
			if x == limit {
				return distuv.Normal{Mu: center, Sigma: scale}.CDF(x)
			}
			return distuv.Normal{Mu: center, Sigma: scale}.Prob(x)
		}},
	} {
		p := Parameters{
			Form: Form{Shape: Scaled, Student: test.freedom > 0}, Freedom: test.freedom, Weights: []float64{0.5, 0.5}, Centers: mat.NewDense(2, 1, []float64{0, 3}),
			Within: []spread.Matrix{spread.Diagonal([]float64{1}), spread.Diagonal([]float64{4})}, Between: spread.Diagonal([]float64{9}),
		}
		want := 0.0
		for b := range slices.Values(floats.Span(make([]float64, 2001), -10, 10)) {
			density := 0.01 * distuv.Normal{Sigma: 3}.Prob(b)
			for _, value := range x.RawMatrix().Data {
				density *= (test.density(value, b, 1) + test.density(value, 3+b, 2)) / 2
			}
			want += density
		}
		f, err := oneBatch(x, 2, test.gauges).Assess(t.Context(), &Fit{Parameters: p}, 1)
		if err != nil || math.Abs(f.LogLikelihood-math.Log(want)) > 1e-7 {
			t.Errorf("%s: got %+v, %v, want %v", name, f, err, math.Log(want))
		}
	}
}
