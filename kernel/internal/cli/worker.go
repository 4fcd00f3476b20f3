package cli

import (
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/planted/planted/kernel/internal/worker"
	"github.com/planted/planted/kernel/workspace"
)

func workerCommand(p program) *cobra.Command {
	return &cobra.Command{
		Use:    "worker",
		Short:  "Run the cells of a kernel",
		Hidden: true,
		Args:   arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			os.Args = os.Args[:1] // a cell that parses flags finds none
			return worker.Serve(func() worker.Workspace { return workspace.New(p.extra...) })
		},
	}
}

// startEngine starts this binary as a worker in a folder, or in the current one if dir is empty.
func startEngine(dir string) (*worker.Engine, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return worker.Start(func() *exec.Cmd {
		cmd := exec.Command(self, "worker")
		cmd.Dir = dir
		return cmd
	})
}
