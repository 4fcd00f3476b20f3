package csr_test

import (
	"fmt"

	"github.com/planted/planted/stdlib/internal/csr"
)

func Example() {
	g := csr.FromEdges(3, [][2]int32{{0, 1}, {2, 1}, {1, 0}})
	sums := make([]float64, 3)
	g.Multiply(sums, []float64{1, 10, 100})
	fmt.Println(g.Row(1), sums, g.About().Dropped.Reciprocal)
	// Output: [0 2] [10 101 10] 1
}
