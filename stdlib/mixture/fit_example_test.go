package mixture_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/mixture"
	"github.com/planted/planted/stdlib/partition"
)

func ExampleFit() {
	rng := experiment.Rand(1)
	truth := partition.Balanced(1000, 2, rng)
	noise := covariance.AR1(1000, 0.9, mat.NewSymDense(1, []float64{1}))
	obs := mixture.New(mat.NewDense(2, 1, []float64{-1.5, 1.5}), noise).Sample(truth, rng)

	fitted, err := mixture.Fit(context.Background(), obs, 2, mixture.WithAR1())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d errors, φ = %.1f\n", partition.Errors(fitted.Labels, truth), fitted.Parameters["phi"])
	// Output: 0 errors, φ = 0.9
}
