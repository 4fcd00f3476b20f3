package rows

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/mixture"
	"github.com/planted/planted/stdlib/partition"
)

// The peers have the same parameters.
const (
	chainPhi   = 0.9
	latticeRho = 0.95
)

func init() {
	register(
		mleRow(3, 4, chainModel, Row{
			Name: "mle-ar1", Work: "one MLE, AR(1), k = 3, n = 1,000,000", Peer: "the same recursion in Numba",
			Goal: 1, Size: 1_000_000, Scales: true,
		}),
		mleRow(2, 3.3, latticeModel, Row{
			Name: "mle-lattice", Work: "one MLE, lattice, 512 × 512", Peer: "SciPy's maximum_flow",
			Goal: 2, Size: 512 * 512, Scales: true,
		}),
		mleRow(5, 4, sizesModel, Row{
			Name: "mle-sizes", Work: "one MLE with known sizes, k = 5, n = 5,000", Peer: "SciPy's linear_sum_assignment",
			Goal: 50, Size: 5000, Scales: true,
		}),
		mleRow(2, 6, spatialModel, Row{
			Name: "mle-spatial", Work: "one proved MLE, dense spatial noise, n = 200", Peer: "SCIP",
			Goal: 50, Size: 200,
			Make: func(in Inputs) { in.Save("r", spatialCovariance(in.Size, experiment.Rand(2))) },
		}),
	)
}

func chainModel(in Inputs, centers *mat.Dense) *mixture.Model {
	return mixture.New(centers, covariance.AR1(in.Size, chainPhi, in.Matrix("c")))
}

func latticeModel(in Inputs, centers *mat.Dense) *mixture.Model {
	side := int(math.Sqrt(float64(in.Size)))
	return mixture.New(centers, covariance.Lattice(side, side, latticeRho, in.Matrix("c")))
}

func sizesModel(in Inputs, centers *mat.Dense) *mixture.Model {
	m := mixture.New(centers, covariance.Independent(in.Size, in.Matrix("c")))
	return m.WithSizes(partition.BalancedSizes(m.N(), m.K())...)
}

func spatialModel(in Inputs, centers *mat.Dense) *mixture.Model {
	return mixture.New(centers, must(covariance.Kronecker(context.Background(), in.Matrix("r"), in.Matrix("c"))))
}

// mleRow completes a row that solves one draw, with k centres on a circle and Δ = ratio·log n.
// Both sides prepare the covariance before the clock starts.
func mleRow(k int, ratio float64, model func(Inputs, *mat.Dense) *mixture.Model, row Row) Row {
	makeNoise := row.Make
	row.Make = func(in Inputs) {
		in.Save("c", mat.NewSymDense(2, []float64{1, 0.3, 0.3, 1}))
		if makeNoise != nil {
			makeNoise(in)
		}
		m, rng := model(in, circle(k)), experiment.Rand(1)
		m = m.WithSeparation(ratio * math.Log(float64(m.N())))
		in.Save("centers", m.Centers())
		in.Save("obs", m.Sample(partition.Balanced(m.N(), k, rng), rng))
	}
	row.Ours = func(in Inputs) Work {
		m, obs := model(in, in.Matrix("centers")), in.Matrix("obs")
		return func() any {
			estimate := must(m.MLE(context.Background(), obs))
			if !estimate.Optimal {
				panic("the MLE was not proved")
			}
			return estimate.Labels
		}
	}
	row.Agree = within(0)
	return row
}

func circle(k int) *mat.Dense {
	centers := mat.NewDense(k, 2, nil)
	for a := range k {
		sin, cos := math.Sincos(2 * math.Pi * float64(a) / float64(k))
		centers.SetRow(a, []float64{cos, sin})
	}
	return centers
}

// spatialCovariance returns 0.8·exp(−distance/0.2) + 0.2·I for random sites in the unit square.
func spatialCovariance(n int, rng *rand.Rand) *mat.SymDense {
	r, x, y := mat.NewSymDense(n, nil), make([]float64, n), make([]float64, n)
	for i := range n {
		x[i], y[i] = rng.Float64(), rng.Float64()
		for j := range i {
			r.SetSym(i, j, 0.8*math.Exp(-math.Hypot(x[i]-x[j], y[i]-y[j])/0.2))
		}
		r.SetSym(i, i, 1)
	}
	return r
}
