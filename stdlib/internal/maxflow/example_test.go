package maxflow_test

import (
	"fmt"

	"github.com/planted/planted/stdlib/internal/maxflow"
)

func Example() {
	path := maxflow.New(3)
	path.Supply(0, 5)
	path.Link(0, 1, 3)
	path.Link(1, 2, 1) // the narrowest place
	path.Supply(2, -5)
	fmt.Println(path.Cut(func(int) bool { return false }))
	// Output: [true true false]
}
