// Package spread holds the small symmetric matrices of a fit, full or diagonal,
// so that the code above it serves both kinds.
package spread

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/internal/fastblas"
)

// Matrix is symmetric. Entries holds its diagonal alone, or else all of its rows,
// of which only the upper triangle counts. Copies of a Matrix share their entries.
type Matrix struct {
	Order   int
	Entries []float64
}

// Zero returns a matrix of zeros.
func Zero(order int, diagonal bool) Matrix {
	if diagonal {
		return Matrix{order, make([]float64, order)}
	}
	return Matrix{order, make([]float64, order*order)}
}

// Diagonal returns the matrix with the given diagonal, which it keeps.
func Diagonal(entries []float64) Matrix { return Matrix{len(entries), entries} }

// Of copies the upper triangle of a square matrix.
func Of(m mat.Matrix) Matrix {
	raw := mat.DenseCopyOf(m).RawMatrix()
	return Matrix{raw.Rows, raw.Data}
}

// IsDiagonal reports whether only the diagonal is stored.
func (m Matrix) IsDiagonal() bool { return len(m.Entries) == m.Order }

// At returns an entry.
func (m Matrix) At(i, j int) float64 {
	switch {
	case !m.IsDiagonal():
		return m.Entries[min(i, j)*m.Order+max(i, j)]
	case i == j:
		return m.Entries[i]
	}
	return 0
}

// Symmetric returns a copy as a gonum matrix.
func (m Matrix) Symmetric() *mat.SymDense {
	return mat.NewSymDense(m.Order, m.Stored(false).Entries)
}

// Stored returns a copy that is stored in full, or a copy of the diagonal.
func (m Matrix) Stored(diagonal bool) Matrix {
	copied := Zero(m.Order, diagonal)
	copied.Add(1, m)
	return copied
}

// Times returns a multiple of m.
func (m Matrix) Times(factor float64) Matrix {
	return Matrix{m.Order, floats.ScaleTo(make([]float64, len(m.Entries)), factor, m.Entries)}
}

// Select returns the given rows and columns, which are in ascending order.
func (m Matrix) Select(indices []int) Matrix {
	part := Zero(len(indices), m.IsDiagonal())
	for a, i := range indices {
		if m.IsDiagonal() {
			part.Entries[a] = m.Entries[i]
			continue
		}
		for b := a; b < len(indices); b++ {
			part.Entries[a*len(indices)+b] = m.At(i, indices[b])
		}
	}
	return part
}

// AddAt adds a multiple of part to the rows and columns that Select takes.
func (m Matrix) AddAt(indices []int, weight float64, part Matrix) {
	for a, i := range indices {
		if m.IsDiagonal() {
			m.Entries[i] += weight * part.At(a, a)
			continue
		}
		for b := a; b < len(indices); b++ {
			m.Entries[i*m.Order+indices[b]] += weight * part.At(a, b)
		}
	}
}

// Add adds a multiple of other, as far as m stores its entries.
func (m Matrix) Add(weight float64, other Matrix) {
	if len(m.Entries) == len(other.Entries) {
		floats.AddScaled(m.Entries, weight, other.Entries)
		return
	}
	stride := m.Order + 1
	if m.IsDiagonal() {
		stride = 1
	}
	for i := range m.Order {
		m.Entries[i*stride] += weight * other.At(i, i)
	}
}

// AddOuter adds a multiple of vvᵀ, as far as m stores its entries.
func (m Matrix) AddOuter(weight float64, v []float64) {
	if m.IsDiagonal() {
		for i, x := range v {
			m.Entries[i] += weight * x * x
		}
		return
	}
	for i, x := range v {
		row := m.Entries[i*(len(v)+1):][:len(v)-i]
		x *= weight
		for l, y := range v[i:] {
			row[l] += x * y
		}
	}
}

// Quadratic returns vᵀMv.
func (m Matrix) Quadratic(v []float64) (sum float64) {
	if m.IsDiagonal() {
		for i, x := range v {
			sum += m.Entries[i] * x * x
		}
		return sum
	}
	for i, x := range v {
		row, beyond := m.Entries[i*(len(v)+1)+1:][:len(v)-i-1], 0.0
		for l, y := range v[i+1:] {
			beyond += row[l] * y
		}
		sum += x * (m.Entries[i*(len(v)+1)]*x + 2*beyond)
	}
	return sum
}

// AddProduct adds Mv to dst, which it returns. A nil dst stands for zeros.
func (m Matrix) AddProduct(dst, v []float64) []float64 {
	if dst == nil {
		dst = make([]float64, len(v))
	}
	if m.IsDiagonal() {
		for i, x := range v {
			dst[i] += m.Entries[i] * x
		}
		return dst
	}
	for i, x := range v {
		row := m.Entries[i*len(v):][:len(v)]
		dst[i] += row[i] * x
		for l := i + 1; l < len(v); l++ {
			dst[i] += row[l] * v[l]
			dst[l] += row[l] * x
		}
	}
	return dst
}

// Trace returns the trace of the product of m and other.
func (m Matrix) Trace(other Matrix) (sum float64) {
	for i := range m.Order {
		sum += m.At(i, i) * other.At(i, i)
		if !m.IsDiagonal() && !other.IsDiagonal() {
			from, to := i*(m.Order+1)+1, (i+1)*m.Order
			sum += 2 * floats.Dot(m.Entries[from:to], other.Entries[from:to])
		}
	}
	return sum
}

// Definite is what the factorisation of a positive definite matrix gives.
type Definite struct {
	Inverse Matrix
	LogDet  float64
	root    Matrix // upper triangular
}

// Factor reports whether m is positive definite and finite.
func (m Matrix) Factor() (d Definite, ok bool) {
	n := m.Order
	d.root = Matrix{n, slices.Clone(m.Entries)}
	if m.IsDiagonal() {
		d.Inverse = Zero(n, true)
		for i, variance := range m.Entries {
			d.root.Entries[i], d.Inverse.Entries[i] = math.Sqrt(variance), 1/variance
		}
	} else {
		if !fastblas.LAPACK.Dpotrf(blas.Upper, n, d.root.Entries, n) {
			return d, false
		}
		d.Inverse = Matrix{n, slices.Clone(d.root.Entries)}
		fastblas.LAPACK.Dpotri(blas.Upper, n, d.Inverse.Entries, n)
	}
	for i := range n {
		d.LogDet += 2 * math.Log(d.root.At(i, i))
	}
	return d, math.Abs(d.LogDet) < math.Inf(1)
}

// Draw returns a Gaussian vector with the given mean, whose covariance is the Inverse.
func (d Definite) Draw(mean []float64, rng *rand.Rand) []float64 {
	z := make([]float64, len(mean))
	for i := range z {
		z[i] = rng.NormFloat64()
	}
	return d.Place(z, mean)
}

// Place turns z, in place, into the vector that Draw makes of those standard normals.
func (d Definite) Place(z, mean []float64) []float64 {
	if d.root.IsDiagonal() {
		floats.Div(z, d.root.Entries)
	} else {
		fastblas.BLAS.Dtrsv(blas.Upper, blas.NoTrans, blas.NonUnit, len(z), d.root.Entries, len(z), z, 1)
	}
	return floats.AddTo(z, z, mean)
}

// Standardise undoes Place.
func (d Definite) Standardise(v, mean []float64) []float64 {
	z := floats.SubTo(make([]float64, len(v)), v, mean)
	fastblas.BLAS.Dtrmv(blas.Upper, blas.NoTrans, blas.NonUnit, len(z), d.root.Stored(false).Entries, len(z), z, 1)
	return z
}

// Whiten returns rows in coordinates where the matrix, as their covariance, is the identity.
func (d Definite) Whiten(rows *mat.Dense) *mat.Dense {
	white := mat.DenseCopyOf(rows)
	raw, n := white.RawMatrix(), d.root.Order
	fastblas.BLAS.Dtrsm(blas.Right, blas.Upper, blas.NoTrans, blas.NonUnit, raw.Rows, n, 1, d.root.Stored(false).Entries, n, raw.Data, n)
	return white
}
