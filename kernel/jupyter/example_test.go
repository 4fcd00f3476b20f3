package jupyter_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/planted/planted/kernel/jupyter"
)

// parrot is an engine that prints each cell.
type parrot struct{}

func (parrot) Execute(cell jupyter.Cell, frontend jupyter.Frontend) (*jupyter.Bundle, *jupyter.Failure) {
	frontend.Print(jupyter.Stdout, cell.Code)
	return nil, nil
}
func (parrot) Complete(_ string, cursor int) jupyter.Completion {
	return jupyter.Completion{Start: cursor, End: cursor}
}
func (parrot) Inspect(string, int) (string, bool) { return "", false }
func (parrot) Readiness(string) (string, string)  { return "complete", "" }

func Example() {
	dir, err := os.MkdirTemp("", "parrot")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	// A real kernel gets this from ReadConnection.
	connection := jupyter.Connection{
		Transport: "ipc", IP: filepath.Join(dir, "kernel"),
		ShellPort: 1, ControlPort: 2, StdinPort: 3, IOPubPort: 4, HeartbeatPort: 5,
	}
	server, err := jupyter.Listen(connection, jupyter.Info{Implementation: "parrot"}, parrot{})
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	stop()
	server.Serve(ctx)
	fmt.Println("stopped")
	// Output: stopped
}
