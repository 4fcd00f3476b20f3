package covariance

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/noise"
)

// Independent returns I ⊗ C: n independent vertices, each with covariance c.
//
// Like every constructor without a context, it panics if n is not between 1 and
// [MaxVertices], or c is not finite, symmetric and positive semidefinite.
func Independent(n int, c mat.Matrix) Covariance {
	return structured("independent", n, c, func() (noise.Factor, error) { return noise.Identity(n), nil })
}

// CommonFactor returns ((1−ρ)I + ρ11ᵀ) ⊗ C: any two vertices have correlation rho.
//
// It panics unless −1/(n−1) ≤ rho ≤ 1. At both ends Σ is singular: at 1 all
// vertices share one draw, and at −1/(n−1) the noise adds up to zero.
func CommonFactor(n int, rho float64, c mat.Matrix) Covariance {
	name := fmt.Sprintf("common factor, ρ = %.6g", rho)
	return structured(name, n, c, func() (noise.Factor, error) { return noise.NewGroups(n, nil, rho) }, rho)
}

// Batches returns noise with one common factor for each batch: vertices i and j
// have correlation rho if batch[i] == batch[j], and are independent otherwise.
// The batches may be numbered in any way, and need not be contiguous.
//
// It panics unless −1/(m−1) ≤ rho ≤ 1, where m is the size of the largest batch.
func Batches(batch []int, rho float64, c mat.Matrix) Covariance {
	name := fmt.Sprintf("batches, ρ = %.6g", rho)
	return structured(name, len(batch), c, func() (noise.Factor, error) { return noise.NewGroups(len(batch), batch, rho) }, rho, batch)
}

// AR1 returns (φ^|i−j|) ⊗ C: a stationary autoregression along the vertices.
//
// It panics unless −1 ≤ phi ≤ 1. At both ends Σ is singular.
func AR1(n int, phi float64, c mat.Matrix) Covariance {
	name := fmt.Sprintf("AR(1), φ = %.6g", phi)
	return structured(name, n, c, func() (noise.Factor, error) { return noise.NewChain(n, phi) }, phi)
}

// Lattice returns (D − ρA)⁻¹ ⊗ C, where A is the adjacency matrix of a grid with
// four neighbours and D holds its degrees. Vertex r*cols+c is in row r and column c.
//
// It panics unless −1 < rho < 1 and the grid has at least two vertices.
func Lattice(rows, cols int, rho float64, c mat.Matrix) Covariance {
	name := fmt.Sprintf("%d×%d lattice, ρ = %.6g", rows, cols, rho)
	return structured(name, 1, c, func() (noise.Factor, error) { return noise.NewLattice(rows, cols, rho) }, rho)
}

// LowRankPrecision returns (τ(I + UBUᵀ))⁻¹ ⊗ C for an n×r matrix u and a symmetric
// r×r matrix b. The columns of u need not be orthonormal.
//
// It panics unless tau is positive and I + UBUᵀ is positive definite.
func LowRankPrecision(tau float64, u, b, c mat.Matrix) Covariance {
	loadings, n, r, err := noise.Read("u", u)
	var middle []float64
	if err == nil {
		middle, _, _, err = noise.Read("b", b)
	}
	if err != nil {
		panic(fmt.Errorf("covariance: %w", err))
	}
	name := fmt.Sprintf("low-rank precision, τ = %.6g, rank %d", tau, r)
	return structured(name, n, c, func() (noise.Factor, error) { return noise.NewLowRank(tau, u, b) }, tau, loadings, middle)
}
