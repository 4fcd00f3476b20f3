package belief_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/sbm/internal/belief"
)

func Example() {
	// Two triangles, joined by an edge.
	g := csr.FromEdges(6, [][2]int32{{0, 1}, {1, 2}, {0, 2}, {2, 3}, {3, 4}, {4, 5}, {3, 5}})
	ctx, rng := context.Background(), rand.New(rand.NewPCG(1, 2))
	problem := belief.Problem{Layers: []belief.Layer{{Graph: g}}, K: 2, Shares: []float64{0.5, 0.5}, Rates: []float64{0.9, 0.1, 0.1, 0.9}, Sweeps: 50, Tolerance: 1e-6}
	result, err := problem.Run(ctx, []int{0, 0, 1, 1, 1, 1}, rng)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Labels(), result.LogEvidence > problem.WithoutGroups())
	// Output: [0 0 0 1 1 1] true
}
