package mixture

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
)

// IndependentExample returns the model of section 7.1 of Li's paper: independent
// vertices whose two coordinates have correlation rho, with the centres ±(μ, −μ).
// Its separation is 8μ²/(1−ρ).
func IndependentExample(n int, rho, mu float64) *Model {
	if !(math.Abs(rho) < 1) {
		panic(fmt.Errorf("mixture: rho is %v, but must be strictly between -1 and 1", rho))
	}
	centers := mat.NewDense(2, 2, []float64{mu, -mu, -mu, mu})
	return New(centers, covariance.Independent(n, mat.NewSymDense(2, []float64{1, rho, rho, 1})))
}

// CommonFactorExample returns the model of section 7.2 with one coordinate: any
// two vertices have correlation rho, and the centres are ±μ. Its separation is
// 4μ²/(1−ρ) · (1 − ρ/(1−ρ+ρn)); the paper drops the last factor, which tends to 1.
func CommonFactorExample(n int, rho, mu float64) *Model {
	return New(mat.NewDense(2, 1, []float64{mu, -mu}), covariance.CommonFactor(n, rho, unitVariance()))
}

// PerturbationExample returns the model of section 7.3 with one coordinate: the
// centres are ±μ, and the precision is I + UBUᵀ with B = diag(b). Column r of U
// is the unit cosine wave of r half periods over the vertices, so the first is
// constant. With a single b, which must be above −1, the separation is 4μ²(1 + b/n).
func PerturbationExample(n int, mu float64, b ...float64) *Model {
	if len(b) < 1 || len(b) > n || n > covariance.MaxVertices {
		panic(fmt.Errorf("mixture: b has %d values and n is %d, but 1 ≤ len(b) ≤ n ≤ %d must hold", len(b), n, covariance.MaxVertices))
	}
	u := mat.NewDense(n, len(b), nil)
	u.Apply(func(j, r int, _ float64) float64 {
		return math.Sqrt(float64(min(r+1, 2))/float64(n)) * math.Cos(math.Pi*float64(r)*(float64(j)+0.5)/float64(n))
	}, u)
	return New(mat.NewDense(2, 1, []float64{mu, -mu}), covariance.LowRankPrecision(1, u, mat.NewDiagDense(len(b), b), unitVariance()))
}

func unitVariance() mat.Matrix { return mat.NewSymDense(1, []float64{1}) }
