package covariance_test

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
)

func Example() {
	noise := covariance.AR1(3, 0.5, mat.NewDense(1, 1, []float64{4}))
	fmt.Printf("%.3g\n", mat.Formatted(noise.Matrix()))
	// Output:
	// ⎡4  2  1⎤
	// ⎢2  4  2⎥
	// ⎣1  2  4⎦
}

// At the lowest correlation allowed, the noise adds up to zero.
func ExampleCommonFactor() {
	centred := covariance.CommonFactor(3, -0.5, mat.NewDense(1, 1, []float64{1}))
	fmt.Println(centred.Rank())
	fmt.Println(centred.InSupport(mat.NewVecDense(3, []float64{1, 2, -3})))
	fmt.Println(centred.InSupport(mat.NewVecDense(3, []float64{1, 2, 3})))
	// Output:
	// 2
	// true
	// false
}
