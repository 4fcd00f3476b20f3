package forecast_test

import (
	"fmt"

	"github.com/planted/planted/stdlib/internal/forecast"
)

func Example() {
	// A labeling at distance 16 is two standard deviations from winning.
	fmt.Printf("%.5f\n", forecast.Tail(16))
	// Output: 0.02275
}
