// Package fastblas gives gonum a packed, threaded matrix product with AVX2 and
// AVX-512 kernels, and the routines that are built on one. Importing it plugs
// them in, so that every call to gonum's mat gains.
//
// Each entry of a result is summed in one order, whatever the number of cores
// and whichever kernel runs. Small problems, invalid arguments and processors
// with neither instruction set are left to gonum's portable code.
package fastblas

import (
	"gonum.org/v1/gonum/blas/blas64"
	blasgonum "gonum.org/v1/gonum/blas/gonum"
	lapackgonum "gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// kernel is the innermost loop of a product, for one instruction set.
type kernel struct {
	name       string
	rows, cols int // of its tile; both are even
	// update adds alpha times the product of two packed panels to the tile at
	// c, whose rows are stride numbers apart.
	update func(depth int, alpha float64, a, b, c *float64, stride int)
}

// fastBLAS is gonum's BLAS with the level-3 routines replaced.
type fastBLAS struct {
	blasgonum.Implementation
	kernel kernel
}

// fastLAPACK is gonum's LAPACK with Cholesky's routines replaced.
type fastLAPACK struct {
	lapackgonum.Implementation
	blas fastBLAS
}

func init() {
	if kernels := supportedKernels(); len(kernels) > 0 {
		fast := fastBLAS{kernel: kernels[len(kernels)-1]}
		blas64.Use(fast)
		lapack64.Use(fastLAPACK{blas: fast})
	}
}
