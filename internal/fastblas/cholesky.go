package fastblas

import "gonum.org/v1/gonum/blas"

// gonum's routines work in strips of 64, which are too thin to repay packing.
// These halve the matrix instead, so that most of the work is in large products.

// smallOrder is the order up to which gonum's routines are as quick.
const smallOrder = 32

// halves is a triangle cut into two triangles and the block between them.
// The block is seen as it would be in an upper triangle.
type halves struct {
	first, second, between view
}

// split cuts a triangle, unless it is small or invalid.
func split(uplo blas.Uplo, n int, a []float64, lda int) (h halves, ok bool) {
	part, okPart := triangleOf(uplo)
	v, okA := viewOf(blas.NoTrans, n, n, a, lda)
	if !okPart || !okA || n <= smallOrder {
		return halves{}, false
	}
	if part == lower {
		v = v.t()
	}
	k := firstHalf(n)
	return halves{v.block(0, 0, k, k), v.block(k, k, n, n), v.block(0, k, k, n)}, true
}

// Dpotrf replaces a triangle of a with its Cholesky factor, and reports whether a is positive definite.
func (f fastLAPACK) Dpotrf(uplo blas.Uplo, n int, a []float64, lda int) bool {
	h, ok := split(uplo, n, a, lda)
	if !ok {
		return f.Implementation.Dpotrf(uplo, n, a, lda)
	}
	if !f.Dpotrf(uplo, h.first.rows, h.first.data, lda) {
		return false
	}
	triangular{kernel: f.blas.kernel, solve: true, a: h.first.t(), part: lower, diag: blas.NonUnit}.apply(h.between)
	product{kernel: f.blas.kernel, alpha: -1, a: h.between.t(), b: h.between, c: h.second, part: upper}.run()
	return f.Dpotrf(uplo, h.second.rows, h.second.data, lda)
}

// Dtrtri inverts a triangular matrix in place. If it is singular, Dtrtri leaves it and returns false.
func (f fastLAPACK) Dtrtri(uplo blas.Uplo, diag blas.Diag, n int, a []float64, lda int) bool {
	h, ok := split(uplo, n, a, lda)
	for i := 0; ok && diag != blas.Unit && i < n; i++ {
		ok = diag == blas.NonUnit && a[i*lda+i] != 0
	}
	if !ok {
		return f.Implementation.Dtrtri(uplo, diag, n, a, lda)
	}
	h.between.scale(-1, whole)
	triangular{kernel: f.blas.kernel, solve: true, a: h.first, part: upper, diag: diag}.apply(h.between)
	triangular{kernel: f.blas.kernel, solve: true, a: h.second.t(), part: lower, diag: diag}.apply(h.between.t())
	return f.Dtrtri(uplo, diag, h.first.rows, h.first.data, lda) && f.Dtrtri(uplo, diag, h.second.rows, h.second.data, lda)
}

// Dlauum replaces the triangle U with that of U*Uᵀ, or L with that of Lᵀ*L.
func (f fastLAPACK) Dlauum(uplo blas.Uplo, n int, a []float64, lda int) {
	h, ok := split(uplo, n, a, lda)
	if !ok {
		f.Implementation.Dlauum(uplo, n, a, lda)
		return
	}
	f.Dlauum(uplo, h.first.rows, h.first.data, lda)
	product{kernel: f.blas.kernel, alpha: 1, a: h.between, b: h.between.t(), c: h.first, part: upper}.run()
	triangular{kernel: f.blas.kernel, a: h.second, part: upper, diag: blas.NonUnit}.apply(h.between.t())
	f.Dlauum(uplo, h.second.rows, h.second.data, lda)
}

// Dpotri replaces a Cholesky factor with the inverse of the matrix, and reports whether there is one.
func (f fastLAPACK) Dpotri(uplo blas.Uplo, n int, a []float64, lda int) bool {
	if !f.Dtrtri(uplo, blas.NonUnit, n, a, lda) {
		return false
	}
	f.Dlauum(uplo, n, a, lda)
	return true
}
