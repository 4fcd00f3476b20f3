package fitting

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// tilted returns a view whose MLE, which takes all groups as equally likely, is
// the likeliest labeling of v given its weights.
//
// Moving the rows by (R1)sᵀ adds s·μ to the log-density of each row at centre μ.
// So s is chosen to make that the log of the weight, up to a constant. It can be
// if the centres are affinely independent; otherwise least squares comes close.
func (v view) tilted() view {
	k, r := v.centers.Dims()
	if slices.Max(v.weights) == slices.Min(v.weights) {
		return v
	}
	offsets, logWeights := mat.DenseCopyOf(v.centers), mat.NewDense(k, 1, nil)
	for a, weight := range v.weights {
		floats.Sub(offsets.RawRowView(a), v.centers.RawRowView(0))
		logWeights.Set(a, 0, math.Log(weight/v.weights[0]))
	}
	var svd mat.SVD
	if !svd.Factorize(offsets, mat.SVDThin) || svd.Values(nil)[0] < 1e-6 {
		return v
	}
	var shift mat.Dense
	svd.SolveTo(&shift, logWeights, svd.Rank(1e-6))

	v.x = mat.DenseCopyOf(v.x)
	for j, sum := range rowSums(v.rows, v.rows.Order()) {
		floats.AddScaled(v.x.RawRowView(j), sum, shift.RawMatrix().Data[:r])
	}
	return v
}

// rowSums returns R1, roughly, by conjugate gradients on R⁻¹.
func rowSums(rows precision, n int) []float64 {
	const maxSteps, tolerance = 50, 0.01
	sums, residual, image := make([]float64, n), slices.Repeat([]float64{1}, n), make([]float64, n)
	direction, square := slices.Clone(residual), float64(n)
	for step := 0; step < maxSteps && square > tolerance*tolerance*float64(n); step++ {
		rows.Solve(image, direction, 1)
		length := square / floats.Dot(direction, image)
		floats.AddScaled(sums, length, direction)
		floats.AddScaled(residual, -length, image)
		previous := square
		square = floats.Dot(residual, residual)
		floats.AddScaledTo(direction, residual, square/previous, direction)
	}
	return sums
}
