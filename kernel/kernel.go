// Package kernel is the planted program as a library, for building it with
// further Go packages compiled in. `planted build` writes such a program.
package kernel

import (
	"os"

	"github.com/planted/planted/internal/headroom"
	"github.com/planted/planted/kernel/internal/cli"
	"github.com/planted/planted/kernel/workspace"
	"github.com/planted/planted/stdlib/fastmat"
)

// Main runs the planted command that the process's arguments name, and exits.
// Cells can use the extra packages as they use the preloaded ones, and their
// calls to gonum run on the fast kernels of [fastmat.Use].
func Main(extra ...workspace.Package) {
	headroom.Keep()
	fastmat.Use()
	os.Exit(cli.Main(os.Args[1:], extra...))
}
