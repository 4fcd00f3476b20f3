package mixture_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/mixture"
	"github.com/planted/planted/stdlib/partition"
)

func ExampleModel_RecoveryCurve() {
	model := mixture.CommonFactorExample(1000, 0.5, 1)
	curve, err := model.RecoveryCurve(context.Background(), experiment.Sweep{Grid: []float64{2, 16}, Trials: 50, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range curve.Points {
		fmt.Printf("Δ = %v log n: %d of %d exact\n", p.X, p.Exact, p.Trials)
	}
	// Output:
	// Δ = 2 log n: 0 of 50 exact
	// Δ = 16 log n: 50 of 50 exact
}

func ExampleModel_SeparationFor() {
	model := mixture.IndependentExample(1000, 0.3, 1)
	fmt.Printf("half of the draws at %.3f log n; the limit is %v\n", model.SeparationFor(0.5)/math.Log(1000), model.Threshold().X)
	// Output: half of the draws at 5.921 log n; the limit is 8
}

func ExamplePairwise() {
	model, rng := mixture.Pairwise(60, 2), experiment.Rand(1)
	truth := partition.Balanced(60, 2, rng)
	estimate, err := model.MLE(context.Background(), model.Sample(truth, rng))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Errors(estimate.Labels, truth), estimate.Optimal)
	// Output: 0 true
}
