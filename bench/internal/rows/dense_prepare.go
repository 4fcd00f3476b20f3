package rows

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/experiment"
)

func init() {
	register(Row{
		Name: "dense-prepare", Work: "factor and invert a dense Σ of order 4,000", Peer: "SciPy on OpenBLAS",
		Goal: 0.5, Size: 4000, Scales: true,
		Make: func(in Inputs) { in.Save("sigma", spatialCovariance(in.Size, experiment.Rand(1))) },
		Ours: func(in Inputs) Work {
			sigma, ones := in.Matrix("sigma"), mat.NewDense(in.Size/2, 2, slices.Repeat([]float64{1}, in.Size))
			return func() any { // the answer is the inverse's row sums
				return must(covariance.Dense(context.Background(), sigma, 2)).Solve(ones)
			}
		},
		Agree: within(1e-8),
	})
}
