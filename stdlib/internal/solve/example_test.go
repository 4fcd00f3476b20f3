package solve_test

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/internal/noise"
	"github.com/planted/planted/stdlib/internal/solve"
)

func Example() {
	sigma := covariance.Independent(3, mat.NewDense(1, 1, []float64{1})).(*noise.Covariance)
	solver := solve.NewForm([]float64{-1, 1}, sigma, []int{2, 1}).NewSolver()
	solver.Observe([]float64{0.5, 2, -1}) // the first is nearer to centre 1, which has room for one
	result, err := solver.Solve(context.Background(), solve.Options{})
	fmt.Println(result.Labels, result.Optimal, err)
	// Output: [0 1 0] true <nil>
}
