package cli

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/planted/planted/kernel/internal/platform"
	"github.com/planted/planted/kernel/internal/version"
	"github.com/planted/planted/kernel/jupyter"
)

var goLanguage = jupyter.Language{
	Name: "go", Version: strings.TrimPrefix(runtime.Version(), "go"),
	MIMEType: "text/x-go", FileExtension: ".go", PygmentsLexer: "go", CodeMirrorMode: "go",
}

func kernelCommand(program) *cobra.Command {
	return &cobra.Command{
		Use:   "kernel CONNECTION_FILE",
		Short: "Serve a Jupyter client (Jupyter runs this)",
		// Some launchers pass on arguments that were meant for IPython.
		Args:               arguments(1, many),
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE:               func(cmd *cobra.Command, args []string) error { return serveKernel(cmd.Context(), args[0]) },
	}
}

func serveKernel(ctx context.Context, connectionFile string) error {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM)
	defer stop()

	connection, err := jupyter.ReadConnection(connectionFile)
	if err != nil {
		return err
	}
	engine, err := startEngine("")
	if err != nil {
		return err
	}
	defer engine.Close()
	server, err := jupyter.Listen(connection, jupyter.Info{
		Implementation: "planted",
		Version:        version.String(),
		Banner:         versionLine() + "\nGo, with a library for community detection. Type %help for a tour.",
		Language:       goLanguage,
	}, engine)
	if err != nil {
		return err
	}
	go func() {
		for range interrupts {
			server.Interrupt()
		}
	}()
	if launcher, err := strconv.Atoi(os.Getenv("JPY_PARENT_PID")); err == nil && launcher > 1 {
		go func() {
			platform.AwaitLauncher(launcher)
			stop()
		}()
	}
	server.Serve(ctx)
	return nil
}
