package assist_test

import (
	"fmt"

	"github.com/planted/planted/kernel/internal/assist"
)

// The workspace's tests cover the tools that need a notebook.
func ExampleReadiness() {
	for _, code := range []string{"x := 1", "for {", "f(]"} {
		status, indent := assist.Readiness(code)
		fmt.Printf("%s %q\n", status, indent)
	}
	// Output:
	// complete ""
	// incomplete "    "
	// invalid ""
}
