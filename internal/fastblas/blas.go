package fastblas

import "gonum.org/v1/gonum/blas"

// worthPacking reports whether an m×k by k×n product repays copying its factors.
func worthPacking(m, n, k int) bool {
	return min(m, n, k) >= 4 && float64(m)*float64(n)*float64(k) >= 16*16*16
}

// Dgemm sets c to alpha*op(a)*op(b) + beta*c.
func (f fastBLAS) Dgemm(opA, opB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	va, okA := viewOf(opA, m, k, a, lda)
	vb, okB := viewOf(opB, k, n, b, ldb)
	vc, okC := viewOf(blas.NoTrans, m, n, c, ldc)
	if !okA || !okB || !okC || alpha == 0 || !worthPacking(m, n, k) {
		f.Implementation.Dgemm(opA, opB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
		return
	}
	vc.scale(beta, whole)
	product{kernel: f.kernel, alpha: alpha, a: va, b: vb, c: vc}.run()
}

// Dsyrk sets a triangle of c to that of alpha*op(a)*op(a)ᵀ + beta*c.
func (f fastBLAS) Dsyrk(uplo blas.Uplo, op blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	part, okPart := triangleOf(uplo)
	va, okA := viewOf(op, n, k, a, lda)
	vc, okC := viewOf(blas.NoTrans, n, n, c, ldc)
	if !okPart || !okA || !okC || alpha == 0 || !worthPacking(n, n, k) {
		f.Implementation.Dsyrk(uplo, op, n, k, alpha, a, lda, beta, c, ldc)
		return
	}
	vc.scale(beta, part)
	product{kernel: f.kernel, alpha: alpha, a: va, b: va.t(), c: vc, part: part}.run()
}

// Dsymm sets c to alpha*a*b + beta*c, or alpha*b*a + beta*c, for the symmetric a.
func (f fastBLAS) Dsymm(side blas.Side, uplo blas.Uplo, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	part, okPart := triangleOf(uplo)
	vb, okB := sided(side, m, n, b, ldb)
	vc, okC := sided(side, m, n, c, ldc)
	va, okA := viewOf(blas.NoTrans, vb.rows, vb.rows, a, lda)
	if !okPart || !okA || !okB || !okC || alpha == 0 || vb.rows <= leaf || vb.cols < leaf {
		f.Implementation.Dsymm(side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
		return
	}
	if part == lower {
		va = va.t()
	}
	vc.scale(beta, whole)
	// a is made whole a strip at a time, to keep the copy small.
	strip := view{make([]float64, va.rows*min(va.cols, depthBlock)), va.rows, va.cols, min(va.cols, depthBlock), 1}
	for k := 0; k < va.cols; k += depthBlock {
		strip.cols = min(depthBlock, va.cols-k)
		for i := range strip.rows {
			for j := range strip.cols {
				*strip.at(i, j) = *va.at(min(i, k+j), max(i, k+j))
			}
		}
		product{kernel: f.kernel, alpha: alpha, a: strip, b: vb.block(k, 0, depthBlock, vb.cols), c: vc}.run()
	}
}

// Dtrsm sets b to the x for which op(a)*x, or x*op(a), is alpha*b; a is triangular.
func (f fastBLAS) Dtrsm(side blas.Side, uplo blas.Uplo, op blas.Transpose, diag blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	if !f.tryTriangular(true, side, uplo, op, diag, m, n, alpha, a, lda, b, ldb) {
		f.Implementation.Dtrsm(side, uplo, op, diag, m, n, alpha, a, lda, b, ldb)
	}
}

// Dtrmm sets b to alpha*op(a)*b, or alpha*b*op(a); a is triangular.
func (f fastBLAS) Dtrmm(side blas.Side, uplo blas.Uplo, op blas.Transpose, diag blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	if !f.tryTriangular(false, side, uplo, op, diag, m, n, alpha, a, lda, b, ldb) {
		f.Implementation.Dtrmm(side, uplo, op, diag, m, n, alpha, a, lda, b, ldb)
	}
}

// tryTriangular does Dtrsm or Dtrmm, unless that is better left to gonum.
func (f fastBLAS) tryTriangular(solve bool, side blas.Side, uplo blas.Uplo, op blas.Transpose, diag blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) bool {
	part, okPart := triangleOf(uplo)
	vb, okB := sided(side, m, n, b, ldb)
	va, okA := viewOf(op, vb.rows, vb.rows, a, lda)
	okDiag := diag == blas.Unit || diag == blas.NonUnit
	if !okPart || !okA || !okB || !okDiag || alpha == 0 || !worthPacking(vb.rows, vb.cols, vb.rows) {
		return false
	}
	if op != blas.NoTrans {
		part = -part
	}
	if side == blas.Right {
		va, part = va.t(), -part
	}
	vb.scale(alpha, whole)
	triangular{kernel: f.kernel, solve: solve, a: va, part: part, diag: diag}.apply(vb)
	return true
}

// sided returns an m×n argument, transposed if the other factor is on its
// right, so that the factor is always on the left.
func sided(side blas.Side, m, n int, data []float64, stride int) (view, bool) {
	v, ok := viewOf(blas.NoTrans, m, n, data, stride)
	if side == blas.Right {
		return v.t(), ok
	}
	return v, ok && side == blas.Left
}
