package kmeans_test

import (
	"context"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/kmeans"
)

func Example() {
	points := mat.NewDense(4, 1, []float64{0, 10, 1, 11})
	labels, err := kmeans.Cluster(context.Background(), points, 2, 5, rand.New(rand.NewPCG(1, 2)))
	fmt.Println(labels[0] == labels[2], labels[1] == labels[3], labels[0] == labels[1], err)
	// Output: true true false <nil>
}
