package mincut

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/internal/spd"
)

// MaxCertified is the greatest order for which [Certify] tries a proof.
const MaxCertified = 6000

// Certify reports whether the semidefinite certificate proves sides optimal.
//
// With x the sides and S = sign·(diag(x∘Ax) − A), any bisection y costs yᵀSy/4
// more than x. If S + 3I/n is positive definite on the vectors orthogonal to 1,
// that exceeds −3/4, and being an integer it is not negative. The remaining 1/n
// covers the rounding errors of Cholesky's method, which are below
// n·trace·2⁻⁵³ ≤ n³·2⁻⁵³.
func Certify(ctx context.Context, g *csr.Graph, sign int, sides []int8) (bool, error) {
	n := g.Order()
	if n > MaxCertified {
		return false, nil
	}
	sums := make([]int32, n)
	csr.Sum(g, sums, sides)
	diagonal, rowMeans := make([]float64, n), make([]float64, n)
	for v := range n {
		diagonal[v] = float64(sign * int(sides[v]) * int(sums[v]))
		rowMeans[v] = (diagonal[v] - float64(sign*g.Degree(v))) / float64(n)
	}
	// The matrix is S projected off 1, plus 11ᵀ/n, plus 3I/n.
	constant := (floats.Sum(rowMeans) + 1) / float64(n)
	for v := range n {
		diagonal[v] += 3 / float64(n)
		if diagonal[v]+constant-2*rowMeans[v] <= 0 {
			return false, nil
		}
	}
	matrix := make([]float64, n*n)
	for u := range n {
		row := matrix[u*n : (u+1)*n]
		for v := range row {
			row[v] = constant - rowMeans[u] - rowMeans[v]
		}
		for _, v := range g.Row(u) {
			row[v] -= float64(sign)
		}
		row[u] += diagonal[u]
	}
	return spd.Factor(ctx, matrix, n)
}
