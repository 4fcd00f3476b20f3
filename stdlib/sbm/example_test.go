package sbm_test

import (
	"context"
	"fmt"
	"log"

	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/partition"
	"github.com/planted/planted/stdlib/sbm"
)

func Example() {
	model := sbm.SparseBisection(200, 7, 1)
	rng := experiment.Rand(1)
	g, truth := model.Sample(rng)
	estimate, err := model.MLE(context.Background(), g, rng)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(partition.Errors(estimate.Labels, truth), "errors, proved optimal by", estimate.Proof)
	// Output: 0 errors, proved optimal by the semidefinite certificate
}
