package kernel_test

import "github.com/planted/planted/kernel"

// A kernel's main function is one call.
func ExampleMain() {
	kernel.Main()
}
