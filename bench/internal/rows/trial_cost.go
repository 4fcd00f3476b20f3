package rows

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/mixture"
)

// timedVertices is the number of vertices in all the trials of one measurement.
const timedVertices = 4_000_000

func init() {
	centers, unit := mat.NewDense(2, 1, []float64{1, -1}), mat.NewSymDense(1, []float64{1})
	independent := func(n int) *mixture.Model { return mixture.New(centers, covariance.Independent(n, unit)) }
	register(
		trialRow("trial-independent", "independent noise", independent),
		trialRow("trial-sizes", "independent noise, known sizes", func(n int) *mixture.Model { return independent(n).WithSizes(n/2, n-n/2) }),
		trialRow("trial-common-factor", "common factor", curveModel),
		trialRow("trial-ar1", "AR(1), φ = 0.5", func(n int) *mixture.Model { return mixture.New(centers, covariance.AR1(n, 0.5, unit)) }),
	)
}

// trialRow sets whole trials against the normal draws that they need, on one core.
func trialRow(name, noise string, model func(n int) *mixture.Model) Row {
	return Row{
		Name: name, Work: "a trial, k = 2, n = 10,000, " + noise, Peer: "its normal draws alone", Goal: 1.0 / 3,
		Size: 10_000, Scales: true,
		Ours: func(in Inputs) Work {
			m := model(in.Size)
			trial := m.WithSeparation(m.SeparationFor(0.5)).Trial()
			return func() any {
				rng, exact, trials := experiment.Rand(1), 0.0, timedVertices/in.Size
				for range trials {
					if must(trial(context.Background(), rng)).Exact() {
						exact++
					}
				}
				return []float64{exact / float64(trials)}
			}
		},
		Baseline: func(in Inputs) Work {
			draws := make([]float64, in.Size)
			return func() any {
				rng := experiment.Rand(1)
				for range timedVertices / in.Size {
					for j := range draws {
						draws[j] = rng.NormFloat64()
					}
				}
				return draws[:1]
			}
		},
		Agree: func(_ Inputs, ours, _ []float64) error {
			if !(math.Abs(ours[0]-0.5) <= 0.1) {
				return fmt.Errorf("%v of the trials succeed where the forecast is one half", ours[0])
			}
			return nil
		},
	}
}
