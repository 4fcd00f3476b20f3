// Planted is a Jupyter kernel for Go with a library for community detection.
// Run `planted --help` for its commands.
package main

import "github.com/planted/planted/kernel"

func main() { kernel.Main() }
