package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/planted/planted/kernel/internal/kernelspec"
)

func uninstallCommand(program) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove a kernel and its copy of the program",
		Args:  arguments(0, 0),
	}
	target := addDestination(cmd, kernelspec.DefaultName)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		location, err := target.location(cmd)
		if err != nil {
			return err
		}
		removed, err := location.Uninstall(target.name)
		for _, path := range removed {
			fmt.Fprintln(cmd.OutOrStdout(), "Removed", path)
		}
		return err
	}
	return cmd
}
