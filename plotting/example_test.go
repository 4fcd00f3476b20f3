package plotting_test

import (
	"fmt"
	"log"

	"github.com/planted/planted/plotting"
)

func Example() {
	n := []float64{100, 1000, 1e4, 1e6}
	figure := plotting.Line(n, []float64{5.265, 5.921, 6.306, 6.746}).Named("even odds").
		HLine(8).Named("limit").
		LogX().XLabel("n").YLabel("Δ / log n")
	svg, err := figure.Encode("svg") // or figure.Save("approach.svg")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v %.5s\n", figure, svg)
	// Output: [figure: Δ / log n against n] <?xml
}
