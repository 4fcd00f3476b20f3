package exponential_test

import (
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/planted/planted/stdlib/sbm/internal/exponential"
)

func Example() {
	source, draws := exponential.Source{A: 1, B: 2, C: 3, D: 4}, make([]float64, 100_000)
	source.Fill(draws)
	fmt.Printf("%.1f %.1f\n", stat.Mean(draws, nil), stat.StdDev(draws, nil))
	// Output: 1.0 1.0
}
