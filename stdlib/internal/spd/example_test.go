package spd_test

import (
	"context"
	"fmt"
	"log"

	"github.com/planted/planted/stdlib/internal/spd"
)

func Example() {
	a := []float64{1, 1, 0, 2} // the upper triangle
	if definite, err := spd.Factor(context.Background(), a, 2); !definite || err != nil {
		log.Fatal("no factor: ", err)
	}
	err := spd.Invert(context.Background(), a, 2)
	fmt.Println(a, err)
	// Output: [2 -1 -1 1] <nil>
}
