package em

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// gridColumns is the most columns in which a grid is quicker than draws.
const gridColumns = 5

// sumOnGrid integrates over a batch's effect by the trapezoid rule, whose error on so smooth a density falls
// as exp(−2π²/step²). The grid spreads from every peak until the density is negligible. It serves
// any shape and tails, and reports false if it would take more than the most points.
func (v *visitor) sumOnGrid(rows []int32, e *effect, most int) bool {
	r := float64(v.data.R)
	step, depth := 0.45+0.2*r, 24-2.4*r // in standard deviations and log-density: coarser where points are dear
	if inOnePeak := math.Pow(2*math.Pi*depth/step/step, r/2) / math.Gamma(r/2+1); r > gridColumns || 2*inOnePeak > float64(most) {
		return false
	}
	type point [gridColumns]int32
	queue, seen := []point(nil), map[point]bool{}
	reach := func(p point) {
		if !seen[p] {
			queue, seen[p] = append(queue, p), true
		}
	}
	for _, peak := range v.peaks(rows, e.mean) {
		var p point
		for i, z := range e.factored.Standardise(peak, e.mean) {
			p[i] = int32(math.Round(z / step))
		}
		reach(p)
	}
	z, mean, probabilities := make([]float64, v.data.R), make([]float64, v.data.R), make([]float64, len(rows)*v.data.K)
	top, total := math.Inf(-1), 0.0
	for ; len(queue) > 0; queue = queue[1:] {
		if len(seen) > most {
			return false
		}
		for i := range z {
			z[i] = step * float64(queue[0][i])
		}
		b := e.factored.Place(z, e.mean)
		value := v.visit(rows, b, v.blur) + v.logPrior(b)
		if value > top {
			fade := math.Exp(top - value)
			floats.Scale(fade, mean)
			floats.Scale(fade, probabilities)
			top, total = value, total*fade
		}
		weight := math.Exp(value - top)
		floats.AddScaled(mean, weight, b)
		floats.AddScaled(probabilities, weight, v.probabilities)
		total += weight
		for side := 0; side < 2*len(z) && value > top-depth; side++ {
			p := queue[0]
			p[side/2] += int32(1 - 2*(side%2))
			reach(p)
		}
	}
	v.logLikelihood += top + math.Log(total) + r*math.Log(step/math.Sqrt(2*math.Pi)) - e.factored.LogDet/2
	copy(v.probabilities, probabilities)
	v.report(1 / total)
	e.mean = floats.ScaleTo(mean, 1/total, mean)
	return true
}

// peaks returns the likeliest effect, and those near which the batch's rows have other labels.
func (v *visitor) peaks(rows []int32, likeliest []float64) [][]float64 {
	const steps = 3
	peaks := [][]float64{likeliest}
	for a := range v.data.K {
		for b := 0; b < v.data.K && !v.data.dealtInFull(rows); b++ {
			peak := slices.Clone(likeliest)
			floats.Add(peak, v.Centers.RawRowView(a))
			floats.Sub(peak, v.Centers.RawRowView(b))
			for range steps {
				peak = v.stopAt(rows, peak).belief.mean
			}
			peaks = append(peaks, peak)
		}
	}
	return peaks
}
