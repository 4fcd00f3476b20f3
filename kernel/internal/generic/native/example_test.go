package native_test

import (
	"fmt"
	"time"

	"github.com/planted/planted/kernel/internal/generic/native"
)

func ExampleSort() {
	waits := []time.Duration{time.Hour, time.Second}
	native.Sort(waits)
	fmt.Println(waits, native.Max(waits))
	// Output: [1s 1h0m0s] 1h0m0s
}
