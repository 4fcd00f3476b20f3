package experiment

import (
	"fmt"
	"math"
)

// maxGrid is the most values that one parameter may take.
const maxGrid = 1_000_000

// Linspace returns count evenly spaced values, with both ends included; one
// value is from alone. It panics unless the ends are finite and count is
// between 1 and a million.
func Linspace(from, to float64, count int) []float64 {
	if count < 1 || count > maxGrid {
		panic(fmt.Errorf("experiment: count is %d, must be between 1 and %d", count, maxGrid))
	}
	if !finite(to - from) {
		panic(fmt.Errorf("experiment: from is %g and to is %g, both must be finite", from, to))
	}
	grid := make([]float64, count)
	for i := range grid {
		// Dividing last makes 0.3 of 0 to 1 the number that one would type.
		grid[i] = from + (to-from)*float64(i)/float64(max(count-1, 1))
	}
	if count > 1 {
		grid[count-1] = to
	}
	return grid
}

// checkGrid returns an error unless grid holds distinct finite values.
func checkGrid(name string, grid []float64) error {
	if len(grid) < 1 || len(grid) > maxGrid {
		return fmt.Errorf("experiment: %s has %d values, must have between 1 and %d", name, len(grid), maxGrid)
	}
	seen := make(map[float64]bool, len(grid))
	for i, x := range grid {
		if !finite(x) {
			return fmt.Errorf("experiment: %s[%d] is %g, must be finite", name, i, x)
		}
		if seen[x] {
			return fmt.Errorf("experiment: %s holds %g twice, which would only repeat the same trials", name, x)
		}
		seen[x] = true
	}
	return nil
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
