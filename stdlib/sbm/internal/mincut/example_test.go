package mincut_test

import (
	"context"
	"fmt"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/sbm/internal/mincut"
)

func Example() {
	path := csr.FromEdges(4, [][2]int32{{0, 1}, {1, 2}, {2, 3}})
	sides := []int8{1, -1, 1, -1}
	proved, err := mincut.Branch(context.Background(), path, 1, sides, 1000)
	fmt.Println(sides[0] == sides[1], sides[2] == sides[3], proved, err)
	// Output: true true true <nil>
}
