package exponential

import (
	"math"
	"testing"
)

func TestLayersReachTheTop(t *testing.T) {
	if top := heights[layers]; !(math.Abs(top-1) < 1e-11) {
		t.Errorf("the top is at %v", top)
	}
}

func TestDrawsAreExponential(t *testing.T) {
	const rounds, bins, width = 2000, 600, 0.02 // the last bins lie in the tail
	source, draws := Source{A: 0x9e3779b97f4a7c15, B: 2, C: 3, D: 4}, make([]float64, 10_000)
	var counts [bins + 1]float64
	for range rounds {
		source.Fill(draws)
		for _, x := range draws {
			counts[min(bins, int(x/width))]++
		}
	}
	var chiSquare float64
	for i, count := range counts {
		want := rounds * float64(len(draws)) * math.Exp(-width*float64(i))
		if i < bins {
			want *= -math.Expm1(-width)
		}
		chiSquare += (count - want) * (count - want) / want
	}
	if limit := bins + 4*math.Sqrt(2*bins); !(chiSquare < limit) {
		t.Errorf("χ² is %.0f, want less than %.0f", chiSquare, limit)
	}
}
