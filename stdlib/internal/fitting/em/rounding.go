package em

import (
	"math"

	"github.com/planted/planted/stdlib/internal/fitting/spread"
)

// Jitter returns the variances over which to average the log-density of a rounded row,
// given the precision of its noise and by how much the other rows sharpen that.
//
// On a grid of step h, a Gaussian density adds up to as much as 1 + 2·exp(−2π²σ²/h²), so a
// group would gain by shrinking onto one value. Averaging over the rounding error takes that
// gain away. A wide group has no such gain, so there the jitter fades at the same rate.
func (d *Data) Jitter(precision spread.Matrix, sharpening float64) spread.Matrix {
	const halfway = 16 // late enough to outweigh the gain at every σ
	jitter := make([]float64, d.R)
	for i, variance := range d.Rounding {
		if variance > 0 && (d.Gauges == nil || d.Gauges[i].Step == 0) {
			relative := 1 / (sharpening * precision.At(i, i) * 12 * variance)
			jitter[i] = variance / (1 + math.Exp(2*math.Pi*math.Pi*relative)/halfway)
		}
	}
	return spread.Diagonal(jitter)
}

// widenToSteps raises a variance that is too small for its column's intervals to show. The likelihood
// is nearly flat there, and would leave a group on one value as sure of its rows as if they were exact.
func (d *Data) widenToSteps(within []spread.Matrix) {
	const visible = 1.0 / 3 // a deviation, in steps
	for i, g := range d.Gauges {
		least := visible * g.Step
		for _, c := range within {
			c.AddAt([]int{i}, 1, spread.Diagonal([]float64{max(0, least*least-c.At(i, i))}))
		}
	}
}
