package spd

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// LeastEigenvalue estimates, from above, the least eigenvalue of the symmetric
// operator of order n that apply multiplies by. It takes at most the given
// number of Lanczos steps, and is exact to rounding if that is at least n.
func LeastEigenvalue(apply func(dst, x []float64), n, steps int) float64 {
	rng := rand.New(rand.NewPCG(1, 2))
	v := make([]float64, n)
	for i := range v {
		v[i] = rng.NormFloat64()
	}
	var basis [][]float64
	var diagonal, beside []float64
	for norm := floats.Norm(v, 2); len(basis) < min(n, steps); {
		floats.Scale(1/norm, v)
		basis = append(basis, v)
		w := make([]float64, n)
		apply(w, v)
		size := floats.Norm(w, 2)
		diagonal = append(diagonal, floats.Dot(w, v))
		for range 2 { // once is not enough to stay orthogonal
			for _, q := range basis {
				floats.AddScaled(w, -floats.Dot(w, q), q)
			}
		}
		v, norm = w, floats.Norm(w, 2)
		beside = append(beside, norm)
		if norm <= 1e-14*size {
			break
		}
	}
	if !lapack.Dsterf(len(diagonal), diagonal, beside) {
		return math.NaN()
	}
	return diagonal[0]
}

// Multiply sets dst to ax, for a matrix with rows of the length of x.
func Multiply(dst, a, x []float64) {
	n := len(x)
	for i := range dst {
		dst[i] = floats.Dot(a[i*n:(i+1)*n], x)
	}
}
