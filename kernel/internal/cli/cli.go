// Package cli is the planted command. Each subcommand has a file of its own.
package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/planted/planted/kernel/internal/version"
	"github.com/planted/planted/kernel/workspace"
)

// program is what the commands know about the binary that they are part of.
type program struct {
	extra []workspace.Package // compiled in besides the preloaded packages
}

// commands are listed by --help in this order.
var commands = []func(program) *cobra.Command{
	installCommand,
	uninstallCommand,
	doctorCommand,
	tutorialsCommand,
	buildCommand,
	runCommand,
	submitCommand,
	mergeCommand,
	kernelCommand,
	workerCommand,
	versionCommand,
}

// Exit statuses, as shells use them.
const (
	statusFailed      = 1
	statusUsage       = 2
	statusInterrupted = 130
)

// exitError ends the program with a status of its own. Its cause may be nil.
type exitError struct {
	status int
	cause  error
}

func (e *exitError) Error() string {
	if e.cause == nil {
		return fmt.Sprintf("exit status %d", e.status)
	}
	return e.cause.Error()
}

// usageError is a mistake in the command line.
func usageError(cmd *cobra.Command, err error) error {
	return &exitError{statusUsage, fmt.Errorf("%w\nRun '%s --help' for usage", err, cmd.CommandPath())}
}

// Main runs the command that args name, and returns the exit status.
func Main(args []string, extra ...workspace.Package) int {
	root := rootCommand(program{extra: extra})
	root.SetArgs(args)
	err := root.Execute()
	if err == nil {
		return 0
	}
	exit, ok := errors.AsType[*exitError](err)
	if !ok {
		exit = &exitError{statusFailed, err}
	}
	if exit.cause != nil {
		fmt.Fprintln(os.Stderr, "planted:", exit.cause)
	}
	return exit.status
}

func rootCommand(p program) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:           "planted",
		Short:         "A Jupyter kernel for Go, with a library for community detection",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.CompletionOptions.HiddenDefaultCmd = true
	root.SetFlagErrorFunc(usageError)
	for _, command := range commands {
		root.AddCommand(command(p))
	}
	return root
}

// arguments checks that a command has between least and most arguments; most may be many.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usageError(cmd, fmt.Errorf("too few arguments: %s", cmd.UseLine()))
		case len(args) > most:
			return usageError(cmd, fmt.Errorf("unexpected argument %q", args[most]))
		}
		return nil
	}
}

const many = 1 << 30
