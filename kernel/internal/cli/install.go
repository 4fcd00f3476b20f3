package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/planted/planted/kernel/internal/kernelspec"
)

func installCommand(program) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Register this program as a Jupyter kernel",
		Long:  "Copy this program to a lasting place and register the copy as a Jupyter kernel.\nInstalling again replaces it.",
		Args:  arguments(0, 0),
	}
	target := addDestination(cmd, kernelspec.DefaultName)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		location, err := target.location(cmd)
		if err != nil {
			return err
		}
		self, err := os.Executable()
		if err != nil {
			return err
		}
		return target.install(cmd, location, self)
	}
	return cmd
}
