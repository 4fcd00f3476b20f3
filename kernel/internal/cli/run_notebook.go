package cli

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/planted/planted/internal/atomicfile"
	"github.com/planted/planted/kernel/internal/kernelspec"
	"github.com/planted/planted/kernel/internal/notebook"
)

func runNotebook(cmd *cobra.Command, options *runOptions, path string) error {
	book, err := notebook.Read(path)
	if err != nil {
		return err
	}
	if options.split.shard != "" {
		book.LeaveOut(wholeRunsTag)
	}
	if options.output != "" {
		if err := checkWritable(options.output); err != nil {
			return err
		}
	}
	echo, err := options.console(cmd, path)
	if err != nil {
		return err
	}
	interrupts := notifyInterrupts()
	engine, err := startEngine(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer engine.Close()

	err = notebook.Runner{Engine: engine, Echo: echo, Parameters: options.parameters, Interrupts: interrupts}.Run(book)
	failed, isCellError := errors.AsType[*notebook.CellError](err)
	if options.output != "" && (err == nil || isCellError) {
		describeKernel(book.Metadata())
		err = errors.Join(err, book.Write(options.output))
	}
	if isCellError && failed.Interrupted() {
		return &exitError{statusInterrupted, err}
	}
	return err
}

// checkWritable finds a bad output path before hours of work depend on it.
func checkWritable(path string) error {
	probe := errors.New("only a probe")
	if err := atomicfile.Write(path, func(io.Writer) error { return probe }); !errors.Is(err, probe) {
		return err
	}
	return nil
}

// notifyInterrupts turns Ctrl-C, and a scheduler's request to stop, into interrupts of the cell.
func notifyInterrupts() <-chan struct{} {
	signals, interrupts := make(chan os.Signal, 1), make(chan struct{}, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		for range signals {
			interrupts <- struct{}{}
		}
	}()
	return interrupts
}

func describeKernel(metadata map[string]any) {
	metadata["language_info"] = goLanguage
	if metadata["kernelspec"] == nil {
		metadata["kernelspec"] = map[string]any{
			"name": kernelspec.DefaultName, "display_name": kernelspec.DisplayName(kernelspec.DefaultName), "language": goLanguage.Name,
		}
	}
}
