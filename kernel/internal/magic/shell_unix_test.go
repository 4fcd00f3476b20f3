//go:build unix

package magic_test

import (
	"context"
	"errors"
	"io"
	"os"
	"testing"

	"github.com/planted/planted/kernel/internal/magic"
)

func TestInterruptEndsTheShellAndItsChildren(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	stdout := os.Stdout
	os.Stdout = writer
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		_, _ = reader.Read(make([]byte, 1))
		interrupt()
	}()
	err = magic.RunShell(ctx, `trap "" INT; (sleep 20; echo survived) & printf x; wait`)
	os.Stdout = stdout
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
	_ = writer.Close()
	// The pipe ends only when every process that holds it has.
	if rest, err := io.ReadAll(reader); err != nil || len(rest) > 0 {
		t.Errorf("read %q, %v after the interrupt", rest, err)
	}
}
