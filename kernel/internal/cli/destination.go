package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/planted/planted/kernel/internal/kernelspec"
)

// destination is the flags that say which kernel is installed or removed, and where.
type destination struct {
	name      string
	sysPrefix bool
	prefix    string
}

func addDestination(cmd *cobra.Command, defaultName string) *destination {
	var d destination
	flags := cmd.Flags()
	flags.Bool("user", false, "for the current user, in every environment (the default)")
	flags.BoolVar(&d.sysPrefix, "sys-prefix", false, "in the active Python or conda environment")
	flags.StringVar(&d.prefix, "prefix", "", "in `DIR`/bin and DIR/share/jupyter")
	flags.StringVar(&d.name, "name", defaultName, "the `NAME` by which Jupyter knows the kernel")
	cmd.MarkFlagsMutuallyExclusive("user", "sys-prefix", "prefix")
	return &d
}

func (d *destination) location(cmd *cobra.Command) (kernelspec.Location, error) {
	switch {
	case cmd.Flags().Changed("prefix"):
		return kernelspec.Prefix(d.prefix)
	case d.sysPrefix:
		return kernelspec.Environment()
	}
	return kernelspec.User()
}

// install registers a binary and tells the user what is where.
func (d *destination) install(cmd *cobra.Command, location kernelspec.Location, binary string) error {
	files, err := location.Install(d.name, binary)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "Installed the kernel %q\n  program     %s\n  kernelspec  %s\n", kernelspec.DisplayName(d.name), files.Program, files.SpecDir)
	if !slices.Contains(filepath.SplitList(os.Getenv("PATH")), location.Programs) {
		fmt.Fprintf(out, "To type `%s` in a terminal, add %s to PATH. Jupyter does not need that.\n", filepath.Base(files.Program), location.Programs)
	}
	if d.prefix != "" {
		fmt.Fprintf(out, "A Jupyter from outside this prefix finds the kernel if JUPYTER_PATH includes %s\n", location.Data)
	}
	return nil
}
