package ticks

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/plot"
)

func labels(ticks []plot.Tick) []string {
	var texts []string
	for _, tick := range ticks {
		if !tick.IsMinor() {
			texts = append(texts, tick.Label)
		}
	}
	return texts
}

func TestLabels(t *testing.T) {
	for want, ticks := range map[string][]plot.Tick{
		"0.0 0.2 0.4 0.6 0.8 1.0":       Linear{}.Ticks(-0.04, 1.04),
		"−1 0 1":                        Linear{Whole: true}.Ticks(-1.5, 1.5),
		"0 5×10⁶ 1×10⁷":                 Linear{Most: 3}.Ticks(0, 1e7),
		"1000000.0 1000000.5 1000001.0": Linear{Most: 3}.Ticks(1e6, 1e6+1),
		"10⁻⁵ 10⁻⁴ 10⁻³ 10⁻²":           Log{}.Ticks(1e-5, 0.02),
		"0.5 1 2 5 10":                  Log{}.Ticks(0.4, 12),
		"10⁻²⁰⁰ 10⁰ 10²⁰⁰":              Log{Most: 3}.Ticks(1e-300, 1e300),
		"":                              Linear{}.Ticks(math.NaN(), 1),
	} {
		if got := strings.Join(labels(ticks), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEveryRangeGetsDistinctLabelsInsideIt(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		low := math.Pow(10, 400*rng.Float64()-200)
		high := low * (1 + math.Pow(10, 20*rng.Float64()-12))
		most := 2 + rng.IntN(8)
		for _, ticks := range [][]plot.Tick{Linear{Most: most}.Ticks(low, high), Log{Most: most}.Ticks(low, high)} {
			distinct := map[string]bool{}
			for _, label := range labels(ticks) {
				distinct[label] = true
			}
			if len(distinct) < 2 || len(distinct) != len(labels(ticks)) || ticks[0].Value < low || ticks[len(ticks)-1].Value > high {
				t.Fatalf("%v to %v, with room for %d, gives %v", low, high, most, ticks)
			}
		}
	}
}
