package mixture

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/noise"
)

func checkSizes(sizes []int, n, k int) {
	if len(sizes) != k {
		panic(fmt.Errorf("mixture: sizes is %v, but must have one size for each of the %d labels", sizes, k))
	}
	total := 0
	for _, size := range sizes {
		if total += size; size < 0 || size > n {
			panic(fmt.Errorf("mixture: sizes is %v, but each must be between 0 and n = %d, and they must add up to n", sizes, n))
		}
	}
	if total != n {
		panic(fmt.Errorf("mixture: sizes %v add up to %d, but must add up to n = %d", sizes, total, n))
	}
}

func (m *Model) checkLabels(name string, labels []int) {
	if err := m.labelsError(name, labels); err != nil {
		panic(err)
	}
}

func (m *Model) labelsError(name string, labels []int) error {
	return labelsError(name, labels, m.N(), m.K())
}

func labelsError(name string, labels []int, n, k int) error {
	if len(labels) != n {
		return fmt.Errorf("mixture: %s has %d entries, but must have one for each of the %d vertices", name, len(labels), n)
	}
	for j, a := range labels {
		if a < 0 || a >= k {
			return fmt.Errorf("mixture: %s[%d] is %d, but must be between 0 and %d", name, j, a, k-1)
		}
	}
	return nil
}

// observation returns a checked, row-major copy of obs.
func (m *Model) observation(obs mat.Matrix) ([]float64, error) { return readObservation(obs, m.noise) }

func readObservation(obs mat.Matrix, cov *noise.Covariance) ([]float64, error) {
	data, err := borrowObservation(obs, cov)
	return slices.Clone(data), err
}

// borrowObservation is for a caller that neither changes nor keeps the result, which may be obs's own memory.
func borrowObservation(obs mat.Matrix, cov *noise.Covariance) ([]float64, error) {
	data, err := flatten(obs, cov)
	if err != nil {
		return nil, err
	}
	if err := noise.CheckFinite("obs", data, cov.P); err != nil {
		return nil, fmt.Errorf("mixture: %w", err)
	}
	return data, nil
}

// flatten is borrowObservation without the look at the entries.
func flatten(obs mat.Matrix, cov *noise.Covariance) ([]float64, error) {
	n, p, err := noise.Shape("obs", obs)
	if err != nil {
		return nil, fmt.Errorf("mixture: %w", err)
	}
	if n != cov.N || p != cov.P {
		return nil, fmt.Errorf("mixture: obs is %d×%d, but must be %d×%d, a row for each vertex", n, p, cov.N, cov.P)
	}
	dense, ok := obs.(*mat.Dense)
	if !ok || dense.RawMatrix().Stride != p {
		dense = mat.DenseCopyOf(obs)
	}
	return dense.RawMatrix().Data[:n*p], nil
}
