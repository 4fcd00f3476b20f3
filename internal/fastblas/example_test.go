package fastblas_test

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	_ "github.com/planted/planted/internal/fastblas" // plugs the kernels into gonum
)

func Example() {
	const n = 200
	ones := mat.NewDense(n, n, slices.Repeat([]float64{1}, n*n))
	var product mat.Dense
	product.Mul(ones, ones)
	fmt.Println(mat.Min(&product), mat.Max(&product))
	// Output: 200 200
}
