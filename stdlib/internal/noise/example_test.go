package noise_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/noise"
)

func Example() {
	within, err := noise.FactorCovariance(context.Background(), "c", mat.NewDense(1, 1, []float64{4}))
	if err != nil {
		log.Fatal(err)
	}
	sigma := noise.New("independent", noise.Identity(2), within)
	fmt.Println(sigma.Quadratic([]float64{2, 4}))
	// Output: 5
}
