package experiment_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/planted/planted/stdlib/experiment"
)

// signs is the study of n signs, each seen once in standard normal noise at the strength x.
func signs(n int) experiment.Study {
	return experiment.Study{
		Axis: "signal",
		Key:  fmt.Sprint("signs, n = ", n),
		At: func(x float64) experiment.Trial {
			return func(_ context.Context, rng *rand.Rand) (experiment.Outcome, error) {
				outcome := experiment.Outcome{Vertices: n}
				for range n {
					if x+rng.NormFloat64() < 0 {
						outcome.Errors++
					}
				}
				return outcome, nil
			}
		},
	}
}

func Example() {
	sweep := experiment.Sweep{Grid: experiment.Linspace(2, 4, 3), Trials: 200, Seed: 1}
	curve, err := sweep.Run(context.Background(), signs(100))
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range curve.Points {
		fmt.Printf("signal %g: %d of %d exact (%.2f to %.2f)\n", p.X, p.Exact, p.Trials, p.Low, p.High)
	}
	// Output:
	// signal 2: 23 of 200 exact (0.08 to 0.17)
	// signal 3: 167 of 200 exact (0.78 to 0.88)
	// signal 4: 199 of 200 exact (0.97 to 1.00)
}
