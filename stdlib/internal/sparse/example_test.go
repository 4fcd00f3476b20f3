package sparse_test

import (
	"fmt"

	"github.com/planted/planted/stdlib/internal/sparse"
)

func Example() {
	var m sparse.Matrix
	m.Add(1, 5)
	m.EndRow()
	m.Add(0, 7)
	m.EndRow()
	fmt.Println(m.At(0, 0), m.At(0, 1), m.At(1, 0))
	// Output: 0 5 7
}
