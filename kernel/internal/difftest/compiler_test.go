package difftest_test

import (
	"cmp"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/planted/planted/kernel/internal/difftest/progen"
)

var keep = flag.String("keep", "", "a folder that keeps the compiled programs' output for later runs")

const (
	endOfCell    = "\n=== end of the cell ===\n"
	endOfProgram = "\n=== end of the program ===\n"
)

// failureLine stands in the output for the failure of a cell.
func failureLine(name string) string { return "the cell failed: " + name + "\n" }

// compiled returns what each program prints when the Go compiler builds it.
func compiled(t *testing.T, programs []progen.Program) (outputs []string) {
	t.Helper()
	dir := cmp.Or(*keep, t.TempDir())
	path := func(program progen.Program) string {
		return filepath.Join(dir, fmt.Sprintf("%x", sha256.Sum256([]byte(runtime.Version()+mainFile(program)))))
	}
	missing := slices.DeleteFunc(slices.Clone(programs), func(program progen.Program) bool {
		_, err := os.Stat(path(program))
		return err == nil
	})
	for i, output := range buildAndRun(t, missing) {
		if err := os.WriteFile(path(missing[i]), []byte(output), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, program := range programs {
		output, err := os.ReadFile(path(program))
		if err != nil {
			t.Fatal(err)
		}
		outputs = append(outputs, string(output))
	}
	return outputs
}

// buildAndRun builds the programs, whose seeds must differ, as one.
func buildAndRun(t *testing.T, programs []progen.Program) []string {
	t.Helper()
	if len(programs) == 0 {
		return nil
	}
	file := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(file, []byte(mainFile(programs...)), 0o600); err != nil {
		t.Fatal(err)
	}
	// Optimising would take longer than all the rest.
	run := exec.CommandContext(t.Context(), "go", "run", "-gcflags=-N -l", file)
	var complaints strings.Builder
	run.Stderr = &complaints
	output, err := run.Output()
	if err != nil {
		t.Fatalf("go run: %v\n%s", err, &complaints)
	}
	return strings.Split(string(output), endOfProgram)[:len(programs)]
}

func mainFile(programs ...progen.Program) string {
	var declarations, calls strings.Builder
	for _, program := range programs {
		for i, cell := range program.Cells {
			name := fmt.Sprintf("runCell%d_%d", i, program.Seed)
			fmt.Fprintf(&declarations, "%sfunc %s() {\n%s}\n", cell.Declarations, name, cell.Statements)
			fmt.Fprintf(&calls, "run(%s)\n", name)
		}
		fmt.Fprintf(&calls, "fmt.Print(%q)\n", endOfProgram)
	}
	return fmt.Sprintf(`package main
%s
func run(cell func()) {
	defer fmt.Print(%q)
	defer func() {
		if recover() != nil {
			fmt.Print(%q)
		}
	}()
	cell()
}
func main() {
%s}
%s`, progen.Imports, endOfCell, failureLine("Panic"), &calls, &declarations)
}
