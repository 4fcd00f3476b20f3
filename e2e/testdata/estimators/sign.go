// Package estimators stands for a researcher's own module.
package estimators

import "gonum.org/v1/gonum/mat"

// BySign labels each vertex by the sign of its first coordinate.
func BySign(obs mat.Matrix) []int {
	n, _ := obs.Dims()
	labels := make([]int, n)
	for j := range labels {
		if obs.At(j, 0) > 0 {
			labels[j] = 1
		}
	}
	return labels
}
