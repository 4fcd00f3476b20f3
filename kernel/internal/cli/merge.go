package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

func mergeCommand(p program) *cobra.Command {
	options := &runOptions{parameters: parameters{}, split: splitOptions{merge: true}}
	cmd := &cobra.Command{
		Use:   "merge [flags] NOTEBOOK.ipynb | SCRIPT.go [arguments]",
		Short: "Finish a run that was split into shards",
		Long: `Run a notebook or script as "planted run" does, with each sweep taking its
trials from the shares that the tasks stored. The counts are those of a run on
one machine. A sweep whose shares are missing or unfinished fails and names them.

Give the same parameters as the tasks had.`,
		Example:               "  planted merge study.ipynb -p trials=10000 -o results.ipynb",
		DisableFlagsInUseLine: true,
		Args:                  arguments(1, many),
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd, p, options, args[0], args[1:])
		},
	}
	options.addFlags(cmd.Flags())
	return cmd
}

// checkShares returns an error if the folder is missing, and names any that may have been meant.
func checkShares(folder string) error {
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	others, _ := fs.Glob(os.DirFS(filepath.Dir(folder)), "*"+sharesSuffix) // the pattern is valid
	if len(others) == 0 {
		return fmt.Errorf("no task has stored a share in %s; start them with planted submit or planted run --shard", folder)
	}
	return fmt.Errorf("no task has stored a share in %s, but there are shares in %s; give the same -p and --shares as the tasks had",
		folder, strings.Join(others, ", "))
}
