package agreement_test

import (
	"context"
	"fmt"

	"github.com/planted/planted/stdlib/internal/agreement"
)

func Example() {
	// Vertices 0 and 1 attract each other, and repel vertex 2.
	problem := agreement.Problem{N: 3, K: 2, Weights: []float64{0, -1, 2, -1, 0, 2, 2, 2, 0}}
	labels, gap, err := problem.Solve(context.Background(), nil)
	fmt.Println(problem.Cost(labels), gap, err)
	// Output: -1 0 <nil>
}
