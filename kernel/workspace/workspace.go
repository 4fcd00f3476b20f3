// Package workspace holds one notebook's state and runs its cells. It knows
// nothing of Jupyter, and is what another Go program embeds for scripting.
//
// Cells use the process's os.Stdin, os.Stdout and os.Stderr, and send rich
// output to the display package's sink.
package workspace

import (
	"context"
	"errors"

	"github.com/planted/planted/kernel/display"
)

// Package is a compiled Go package that cells can use.
type Package struct{}

// Workspace is the definitions and variables of one notebook.
type Workspace struct{}

// New returns an empty workspace with the preloaded packages and any extra ones.
func New(extra ...Package) *Workspace { return &Workspace{} }

// Cell is a piece of source to run.
type Cell struct {
	Name string // how errors refer to it: "In[3]" or "study.go"
	Code string
	// Parameters replaces the initial values of variables and constants that
	// the cell declares. Each text is read as the declared type.
	Parameters map[string]string
}

// Result is what a cell's last expression gave.
type Result struct {
	Values  []any           // empty if the cell shows nothing
	Display *display.Bundle // nil if the cell shows nothing
}

// Execute runs a cell. Cancelling ctx interrupts it; the cell sees ctx, so the
// caller must not cancel it for any other reason. A failure is an *Error.
func (w *Workspace) Execute(ctx context.Context, cell Cell) (Result, error) {
	return Result{}, errors.ErrUnsupported
}

// Error is the failure of a cell.
type Error struct {
	Name      string // "CompileError", "Panic", "Error", "Exit" or "Interrupted"
	Message   string
	Traceback []string // the whole report as lines of plain text
	ExitCode  int      // the argument of os.Exit, if Name is "Exit"
}

func (e *Error) Error() string { return e.Message }

// Completion is the names that can replace code[Start:End].
type Completion struct {
	Start, End int // byte offsets
	Matches    []Match
}

// Match is one name that completes the code.
type Match struct {
	Text, Kind, Signature string
}

// Complete returns what can be typed at the byte offset cursor.
func (w *Workspace) Complete(code string, cursor int) Completion {
	return Completion{Start: cursor, End: cursor}
}

// Inspect returns the signature and documentation of the name at the byte offset cursor.
func (w *Workspace) Inspect(code string, cursor int) (help string, found bool) { return "", false }

// Readiness says whether a console should run code or wait for more:
// status is "complete", "incomplete" or "invalid".
func Readiness(code string) (status, indent string) { return "complete", "" }
