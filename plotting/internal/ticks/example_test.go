package ticks_test

import (
	"fmt"

	"github.com/planted/planted/plotting/internal/ticks"
)

func Example() {
	for _, tick := range (ticks.Linear{Most: 4}).Ticks(-0.03, 1.07) {
		if !tick.IsMinor() {
			fmt.Println(tick.Label)
		}
	}
	// Output:
	// 0.0
	// 0.5
	// 1.0
}
