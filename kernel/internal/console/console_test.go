package console

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planted/planted/kernel/jupyter"
)

func text(value, id string) jupyter.Display {
	return jupyter.Display{Bundle: jupyter.Bundle{Data: map[string]any{"text/plain": value}}, ID: id}
}

func TestALogGetsOnlyTheLastStateOfADisplay(t *testing.T) {
	var stdout, stderr strings.Builder
	c := New(&stdout, &stderr)
	c.Show(text("0%", "bar"))
	c.Print(jupyter.Stderr, "warning")
	c.Show(text("100%", "bar"))
	c.Show(text("result\n", ""))
	c.Show(text("last", "another"))
	if err := c.Flush(); err != nil || stdout.String() != "100%\nresult\nlast\n" || stderr.String() != "warning" {
		t.Errorf("got %q, %q, %v", &stdout, &stderr, err)
	}
}

func TestFiguresAreSavedAndAFailureIsReported(t *testing.T) {
	var stdout strings.Builder
	dir := filepath.Join(t.TempDir(), "figures")
	c := New(&stdout, &stdout)
	if err := c.SaveFigures(dir, "study"); err != nil {
		t.Fatal(err)
	}
	chart := jupyter.Display{Bundle: jupyter.Bundle{Data: map[string]any{"image/png": base64.StdEncoding.EncodeToString([]byte("pixels"))}}}
	c.Show(chart)
	path := filepath.Join(dir, "study-1.png")
	if saved, err := os.ReadFile(path); string(saved) != "pixels" || !strings.Contains(stdout.String(), path) {
		t.Errorf("saved %q (%v) and printed %q", saved, err, &stdout)
	}
	os.RemoveAll(dir)
	c.Show(chart)
	if c.Flush() == nil {
		t.Error("a chart was lost silently")
	}
}
