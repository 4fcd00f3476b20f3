package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/planted/planted/notebooks"
)

func tutorialsCommand(program) *cobra.Command {
	return &cobra.Command{
		Use:   "tutorials [DIR]",
		Short: "Write the tutorials and their data to a folder",
		Long:  "Write the tutorials and their data to DIR, or to planted-tutorials.\nA file that is already there is never replaced.",
		Args:  arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := append(args, "planted-tutorials")[0]
			kept, err := notebooks.Write(dir)
			if err != nil {
				return err
			}
			for _, path := range kept {
				fmt.Fprintf(cmd.OutOrStdout(), "Kept %s, which differs from the tutorial; delete it to get a fresh copy\n", path)
			}
			fmt.Fprintln(cmd.OutOrStdout(), "The tutorials are in", dir)
			return nil
		},
	}
}
