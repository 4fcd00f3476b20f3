package experiment

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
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
	if !finite(from) || !finite(to) {
		panic(fmt.Errorf("experiment: from is %g and to is %g, both must be finite", from, to))
	}
	// Exact arithmetic on the decimal ends makes each value the number that one
	// would type, so that grids written either way share their stored trials.
	x, step := decimal(from), decimal(to)
	step.Quo(step.Sub(step, x), big.NewRat(int64(max(count-1, 1)), 1))
	grid := make([]float64, count)
	for i := range grid {
		grid[i], _ = x.Float64()
		x.Add(x, step)
	}
	return grid
}

// decimal returns the shortest decimal fraction that rounds to the finite x.
func decimal(x float64) *big.Rat {
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'g', -1, 64))
	return r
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
