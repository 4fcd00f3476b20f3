package rows

import (
	"fmt"
	"math"
)

// within returns a check that answers differ nowhere by more than tolerance,
// which is relative for numbers beyond ±1. With 0 they must be equal.
func within(tolerance float64) func(Inputs, []float64, []float64) error {
	return func(_ Inputs, ours, peer []float64) error {
		if len(ours) != len(peer) || len(ours) == 0 {
			return fmt.Errorf("we give %d numbers and the peer %d", len(ours), len(peer))
		}
		for i := range ours {
			if !(math.Abs(ours[i]-peer[i]) <= tolerance*max(1, math.Abs(ours[i]))) {
				return fmt.Errorf("number %d is %v, and the peer's %v", i, ours[i], peer[i])
			}
		}
		return nil
	}
}
