package mixture_test

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/mixture"
)

// The noise drifts upwards, so the last three vertices are all nearer to centre 1.
// The MLE knows that such noise does not jump, and reads the labels from the jumps.
func ExampleModel_MLE() {
	centers := mat.NewDense(2, 1, []float64{0, 2})
	model := mixture.New(centers, covariance.AR1(6, 0.95, mat.NewDense(1, 1, []float64{1})))
	obs := mat.NewDense(6, 1, []float64{0.2, 2.5, 0.8, 1.1, 3.3, 1.4})

	est, err := model.MLE(context.Background(), obs)
	if err != nil {
		panic(err)
	}
	fmt.Println(est.Labels, est.Optimal, est.Method)
	// Output: [0 1 0 0 1 0] true dynamic programming
}
