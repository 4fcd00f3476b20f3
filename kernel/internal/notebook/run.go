package notebook

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planted/planted/kernel/jupyter"
)

// The tags that papermill and nbclient give a meaning.
const (
	parametersTag  = "parameters"
	skipTag        = "skip-execution"
	mayFailTag     = "raises-exception"
	interruptedRun = "Interrupted"
)

// Engine runs a cell, with new initial values for variables that it declares.
type Engine interface {
	ExecuteWith(parameters map[string]string, cell jupyter.Cell, frontend jupyter.Frontend) (*jupyter.Bundle, *jupyter.Failure)
}

// Echo is shown the outputs as they are recorded.
type Echo interface {
	Print(stream jupyter.Stream, text string)
	Show(display jupyter.Display)
	// Flush is called at the end of each cell.
	Flush() error
}

// Runner says how a notebook is run.
type Runner struct {
	Engine     Engine
	Echo       Echo
	Parameters map[string]string // for the cell tagged "parameters"
	Interrupts <-chan struct{}
}

// CellError is the failure of the cell at which a run stopped.
type CellError struct {
	Cell    string
	Failure *jupyter.Failure
}

func (e *CellError) Error() string {
	report := strings.Join(e.Failure.Traceback, "\n")
	if report == "" {
		report = e.Failure.Message
	}
	return e.Cell + " failed\n" + report
}

// Interrupted reports whether the user stopped the cell.
func (e *CellError) Interrupted() bool { return e.Failure.Name == interruptedRun }

// Run replaces the outputs of the notebook's cells by running them in order.
// It stops at the first that fails, with a [*CellError], and leaves the later
// ones without outputs.
func (r Runner) Run(n *Notebook) error {
	if err := n.CheckParameters(r.Parameters); err != nil {
		return err
	}
	recorder := newRecorder(r.Echo)
	for _, c := range n.codeCells() {
		c.fields["execution_count"] = nil
		delete(child(c.fields, "metadata"), "execution") // the times of an earlier run
		defer func() { c.fields["outputs"] = recorder.stored(c) }()
	}
	for i, c := range n.runnableCells() {
		if err := r.runCell(c, i+1, recorder); err != nil {
			return err
		}
	}
	return nil
}

func (r Runner) runCell(c *cell, count int, recorder *recorder) error {
	name := jupyter.CellName(count)
	select {
	case <-r.Interrupts:
		return &CellError{name, &jupyter.Failure{Name: interruptedRun, Message: "interrupted"}}
	default:
	}
	c.fields["execution_count"] = count
	recorder.begin(c)
	var parameters map[string]string
	if c.tagged(parametersTag) && len(r.Parameters) > 0 {
		parameters = r.Parameters
		recorder.Print(jupyter.Stderr, describe(parameters)) // or the stored source would mislead
	}
	result, failure := r.Engine.ExecuteWith(parameters, jupyter.Cell{Name: name, Code: string(c.Source), Interrupts: r.Interrupts}, recorder)
	recorder.end(count, result, failure)
	err := r.Echo.Flush()
	if failure != nil && (!c.tagged(mayFailTag) || failure.Name == interruptedRun) {
		return &CellError{name, failure}
	}
	return err
}

func describe(parameters map[string]string) string {
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		settings = append(settings, name+"="+parameters[name])
	}
	return "Run with " + strings.Join(settings, ", ") + "\n"
}

func (n *Notebook) codeCells() []*cell {
	return slices.DeleteFunc(slices.Clone(n.cells), func(c *cell) bool { return c.Type != "code" })
}

// LeaveOut makes runs skip the cells with this tag.
func (n *Notebook) LeaveOut(tag string) { n.leftOut = append(n.leftOut, tag) }

func (n *Notebook) runnableCells() []*cell {
	return slices.DeleteFunc(n.codeCells(), func(c *cell) bool {
		return c.tagged(skipTag) || slices.ContainsFunc(n.leftOut, c.tagged) || strings.TrimSpace(string(c.Source)) == ""
	})
}

// CheckParameters returns an error if parameters are given and no one cell takes them.
func (n *Notebook) CheckParameters(parameters map[string]string) error {
	tagged := slices.DeleteFunc(n.runnableCells(), func(c *cell) bool { return !c.tagged(parametersTag) })
	switch {
	case len(parameters) == 0 || len(tagged) == 1:
		return nil
	case len(tagged) == 0:
		return errors.New(`parameters were given, but no cell of code is tagged "parameters"`)
	}
	return fmt.Errorf(`%d cells are tagged "parameters"; tag only one`, len(tagged))
}
