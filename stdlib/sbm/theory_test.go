package sbm_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/sbm"
)

func TestLogMinorityReferenceValues(t *testing.T) {
	const billion = 1_000_000_000
	for _, c := range []struct {
		n          int
		p, q, want float64
	}{
		{10, .5, .1, math.Log(0.0302174022337891)},
		{100, .3, .1, math.Log(1.71761936319191e-4)},
		{1000, .4, .5, math.Log(3.65627493088804e-6)},
		{2000, .9, .1, -2047.55766875712},
		{1, .5, .2, math.Log(1 - .5*.8)},
		{5, 0, 0, 0},
		{5, 1, 1, 0},
		{5, 1, 0, math.Inf(-1)},
		{billion, 1e-8, 0, billion * math.Log1p(-1e-8)},
		{billion, 1, .25, billion * math.Log(.25)},
		// Pr(X = Y) is C(2n, n)/4ⁿ, which Stirling's series gives to 1/n².
		{billion, .5, .5, math.Log(.5 + .5*(1-.125/billion)/math.Sqrt(math.Pi*billion))},
	} {
		if got := sbm.Bisection(c.n, c.p, c.q).LogMinority(); !scalar.EqualWithinAbsOrRel(got, c.want, 1e-13, 1e-12) {
			t.Errorf("log P(%d, %v, %v) = %.15g, want %.15g", c.n, c.p, c.q, got, c.want)
		}
	}
}

func TestLogMinorityMatchesTheDoubleSum(t *testing.T) {
	probabilities := []float64{1e-9, .01, .3, .5, .8, 1 - 1e-9}
	for _, n := range []int{1, 2, 7, 90} {
		for i, q := range probabilities {
			for _, p := range probabilities[i:] {
				var terms []float64
				for y := range n + 1 {
					for x := range y + 1 {
						terms = append(terms, distuv.Binomial{N: float64(n), P: p}.LogProb(float64(x))+distuv.Binomial{N: float64(n), P: q}.LogProb(float64(y)))
					}
				}
				if got, want := sbm.Bisection(n, p, q).LogMinority(), floats.LogSumExp(terms); !scalar.EqualWithinAbsOrRel(got, want, 1e-11, 1e-11) {
					t.Errorf("log P(%d, %v, %v) = %v, want %v", n, p, q, got, want)
				}
			}
		}
	}
}

func TestForecastReferenceValues(t *testing.T) {
	for a, want := range map[float64]float64{3.5: .31, 4: .83, 4.5: .97} {
		if got := sbm.SparseBisection(1000, a, 1).Forecast(); !(math.Abs(got-want) < 0.006) {
			t.Errorf("forecast at a = %v is %v, want %v", a, got, want)
		}
	}
}

// Without edges every vertex is tied, and a balanced guess is right once in C(2n, n).
func TestBalancedForecastDrawsLots(t *testing.T) {
	for n, want := range map[int]float64{1: 1.0 / 2, 2: 1.0 / 6, 4: 1.0 / 70, 1000: 0} {
		if got := sbm.Bisection(n, 0, 0).BalancedForecast(); !(math.Abs(got-want) < 1e-4) {
			t.Errorf("n = %d: forecast is %v, want %v", n, got, want)
		}
	}
}

// At p = ½ and large n the margins are normal, and the balanced forecast is one integral.
func TestBalancedForecastMatchesTheNormalLimit(t *testing.T) {
	const n, z, step = 100_000_000, 5.75, 1e-3
	gap := z * math.Sqrt(0.5/n)
	allAbove := func(x float64) float64 { return math.Exp(n * math.Log1p(-distuv.UnitNormal.CDF(x-z))) }
	var want float64
	for x := -4.0; x < 4; x += step {
		want += (allAbove(x) - allAbove(x+step)) * allAbove(-x-step/2)
	}
	for _, m := range []*sbm.Model{sbm.Bisection(n, .5+gap/2, .5-gap/2), sbm.Bisection(n, .5-gap/2, .5+gap/2)} {
		if got := m.BalancedForecast(); !(math.Abs(got-want) < 2e-3) {
			t.Errorf("forecast is %v, want %v", got, want)
		}
	}
}

func TestCriteria(t *testing.T) {
	critical := math.Sqrt(math.Log(1e6) / 1e6)
	for _, c := range []struct {
		model               *sbm.Model
		regime              sbm.Regime
		exact, complemented bool
	}{
		{sbm.SparseBisection(1000, 4, 1), sbm.Sparse, true, false},
		{sbm.SparseBisection(1000, 3, 1), sbm.Sparse, false, false},
		{sbm.SparseBisection(1000, 1, 4.5), sbm.Sparse, true, false},
		{sbm.Bisection(1000, .99, .96), sbm.Sparse, true, true},
		{sbm.Bisection(1e6, .5, .5-critical), sbm.Dense, true, false},
		{sbm.Bisection(1e6, .5, .5-0.9*critical), sbm.Dense, false, false},
		{sbm.Bisection(1000, .5, .5), sbm.Dense, false, false},
		{sbm.Bisection(1000, .9, .1), sbm.WideGap, true, false},
	} {
		got := c.model.Criteria()
		if got.Regime != c.regime || got.Exact != c.exact || got.Complemented != c.complemented || got.Exact != (got.LogNP < 0) {
			t.Errorf("p = %v, q = %v: got\n%v", c.model.P(), c.model.Q(), got)
		}
	}
	got := sbm.SparseBisection(1000, 4, 1).Criteria()
	if want := []float64{math.Log(math.Log(1000)) / 2, 1.8 * math.Log(1000)}; !floats.EqualApprox([]float64{got.Sparse, got.AlmostExact}, want, 1e-12) {
		t.Errorf("got\n%v\nwant %v", got, want)
	}
}

func TestMinorities(t *testing.T) {
	g, labels := network.FromEdges(5, [][2]int{{0, 1}, {1, 2}, {2, 3}, {1, 3}}), []int{0, 0, 1, 1, 1}
	if got, want := sbm.Margins(g, labels), []int{1, -1, 0, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("margins are %v, want %v", got, want)
	}
	for direction, first := range map[sbm.Direction]sbm.Minority{
		sbm.Assortative:    {Vertex: 1, Name: "1", Own: 1, Other: 2, Deficit: 1},
		sbm.Disassortative: {Vertex: 0, Name: "0", Own: 1, Other: 0, Deficit: 1},
	} {
		if got := sbm.Minorities(g, labels, direction); len(got) != 4 || got[0] != first {
			t.Errorf("%v: got\n%v", direction, got)
		}
	}
}
