package mixture

import (
	"fmt"
	"slices"

	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/partition"
)

// truthSizes returns the sizes of the truths that trials draw.
func truthSizes(n, k int, known []int) []int {
	if known != nil {
		return known
	}
	sizes := make([]int, k)
	for a := range sizes {
		sizes[a] = (n + k - 1 - a) / k
	}
	return sizes
}

// typicalTruth returns one fixed shuffle of those sizes.
func typicalTruth(n, k int, known []int) []int {
	return partition.OfSizes(truthSizes(n, k, known), experiment.Rand(0))
}

// checkTruth returns an error unless a model with these dimensions could have the truth.
func checkTruth(truth []int, n, k int, sizes []int) error {
	if err := labelsError("truth", truth, n, k); err != nil {
		return err
	}
	if !hasSizes(truth, sizes) {
		return fmt.Errorf("mixture: truth has the sizes %v, but the model's known sizes are %v", partition.Sizes(truth), sizes)
	}
	return nil
}

// hasSizes reports whether labels has the given sizes, as any has if they are nil.
func hasSizes(labels, sizes []int) bool {
	if sizes == nil {
		return true
	}
	counts := make([]int, len(sizes))
	for _, label := range labels {
		counts[label]++
	}
	return slices.Equal(counts, sizes)
}

func hamming(x, z []int) int {
	count, z := 0, z[:len(x)]
	for j, a := range x {
		if a != z[j] {
			count++
		}
	}
	return count
}
