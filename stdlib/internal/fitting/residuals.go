package fitting

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/noise"
)

// HeavyTails is the Kurtosis above which the noise is plainly not Gaussian.
const HeavyTails = 1.5

// Residuals says how the noise that a fit leaves differs from its model. It
// looks at the part of each row's residual that the other rows do not predict.
type Residuals struct {
	// Correlation is that between neighbours, less what the model expects, in
	// the coordinate where it is strongest. Pairs is the number of neighbours.
	Correlation float64
	Pairs       int
	// Kurtosis is Mardia's, as a multiple of a Gaussian's.
	Kurtosis float64
	// SpreadRatio is the variance of the widest group over that of the narrowest.
	SpreadRatio float64
}

// neighbours are the family's, or else successive rows.
func (f *fitter) neighbours() []pair {
	if f.Family != nil {
		return f.Family.neighbours
	}
	return successive(f.frame.white.RawMatrix().Rows)
}

func (f *fitter) examine(s *state) Residuals {
	if s.within.flat() { // there is little but rounding to look at
		return Residuals{Kurtosis: 1, SpreadRatio: 1}
	}
	_, solved := f.viewOf(s).residuals(s.labels)
	return examine(solved, s.rows, f.neighbours(), s.labels, f.K)
}

// examine takes R⁻¹ times the residuals, whose covariance is R⁻¹ ⊗ I under the model, and overwrites them.
func examine(surprises *mat.Dense, rows noise.Factor, pairs []pair, labels []int, k int) Residuals {
	n, r := surprises.Dims()
	deviations, squares := make([]float64, n), make([]float64, n)
	for j := range n {
		row := surprises.RawRowView(j)
		deviations[j] = math.Sqrt(rows.Precision(j, j))
		floats.Scale(1/deviations[j], row)
		squares[j] = floats.Dot(row, row)
	}
	result := Residuals{Pairs: len(pairs), Kurtosis: 1, SpreadRatio: 1}
	mean := floats.Sum(squares) / float64(n)
	if mean < varianceFloor {
		return result
	}
	expected := 0.0
	for _, p := range pairs {
		expected += rows.Precision(int(p[0]), int(p[1])) / (deviations[p[0]] * deviations[p[1]] * float64(len(pairs)))
	}
	for _, c := range correlations(surprises, pairs) {
		if math.Abs(c-expected) > math.Abs(result.Correlation) {
			result.Correlation = c - expected
		}
	}
	result.Kurtosis = floats.Dot(squares, squares) / float64(n) / (mean * mean) * float64(r) / float64(r+2)
	result.SpreadRatio = spreadRatio(squares, labels, k)
	return result
}

// correlations returns, for each centred column, the correlation within pairs. It is NaN for a column of zeros.
func correlations(x *mat.Dense, pairs []pair) []float64 {
	r := x.RawMatrix().Cols
	products, squares := make([]float64, r), make([]float64, r)
	for _, p := range pairs {
		other := x.RawRowView(int(p[1]))
		for i, a := range x.RawRowView(int(p[0])) {
			products[i] += a * other[i]
			squares[i] += (a*a + other[i]*other[i]) / 2
		}
	}
	floats.Div(products, squares)
	return products
}

// spreadRatio passes over groups that are too small to have a reliable variance.
func spreadRatio(squares []float64, labels []int, k int) float64 {
	const enoughRows = 30
	sums := make([]float64, k)
	for j, a := range labels {
		sums[a] += squares[j]
	}
	narrowest, widest := math.Inf(1), 0.0
	for a, size := range countLabels(labels, k) {
		if size >= enoughRows {
			variance := max(sums[a]/float64(size), varianceFloor)
			narrowest, widest = min(narrowest, variance), max(widest, variance)
		}
	}
	return max(1, widest/narrowest)
}
