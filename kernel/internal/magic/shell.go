package magic

import (
	"context"
	"os"
	"time"
)

// grace is how long an interrupted command has to tidy up.
const grace = 500 * time.Millisecond

// RunShell runs a line in the system's shell, with this process's standard
// output and error and no input. Cancelling ctx ends it and its children.
func RunShell(ctx context.Context, line string) error {
	command := shellCommand(ctx, line)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	command.WaitDelay = grace
	err := command.Run()
	if ctx.Err() == nil {
		return err
	}
	if command.Process != nil {
		killDescendants(command.Process)
	}
	return ctx.Err()
}
