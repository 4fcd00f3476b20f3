package parallel_test

import (
	"fmt"

	"github.com/planted/planted/stdlib/internal/parallel"
)

func Example() {
	squares := make([]int, 5)
	parallel.For(len(squares), func(i int) { squares[i] = i * i })
	fmt.Println(squares)
	// Output: [0 1 4 9 16]
}
