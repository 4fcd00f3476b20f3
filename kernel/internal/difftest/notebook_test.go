package difftest_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/planted/planted/kernel/workspace"
)

// patience ends a cell that hangs.
const patience = 2 * time.Minute

// capture returns what run writes to standard output, and drops its standard error.
func capture(t *testing.T, run func()) string {
	t.Helper()
	dir := t.TempDir()
	stdout, stderr := os.Stdout, os.Stderr
	os.Stdout, os.Stderr = create(t, filepath.Join(dir, "out")), create(t, filepath.Join(dir, "err"))
	func() {
		defer func() { os.Stdout, os.Stderr = stdout, stderr }()
		run()
	}()
	text, err := os.ReadFile(filepath.Join(dir, "out"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func create(t *testing.T, path string) *os.File {
	t.Helper()
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file
}

// execute returns the failure of a cell, or nil.
func execute(t *testing.T, w *workspace.Workspace, name, code string) *workspace.Error {
	t.Helper()
	// Not cancelled afterwards, as cancelling means an interrupt.
	ctx, interrupt := context.WithCancel(context.Background())
	defer time.AfterFunc(patience, interrupt).Stop()
	_, err := w.Execute(ctx, workspace.Cell{Name: name, Code: code})
	failure, ok := errors.AsType[*workspace.Error](err)
	if err != nil && !ok {
		t.Fatalf("%s: %v is not a *workspace.Error", name, err)
	}
	return failure
}

func report(failure *workspace.Error) string {
	return failure.Name + ": " + failure.Message + "\n" + strings.Join(failure.Traceback, "\n")
}
