package network_test

import (
	"fmt"

	"github.com/planted/planted/stdlib/network"
)

func Example() {
	g := network.FromNamedEdges([][2]string{{"a", "b"}, {"b", "c"}, {"c", "b"}, {"d", "d"}})
	fmt.Println(g)
	fmt.Println(g.LargestComponent().Names())
	// Output:
	// Graph
	// vertices                 4
	// edges                    2
	// degrees                  0 to 2, mean 1.00
	// components               2
	// largest component        3
	// isolated vertices        1
	// loops dropped            1
	// reciprocal edges merged  1
	// [a b c]
}
