// Package fast is the fast path: a register machine that runs a function's typed
// form with no reflection and no machine code of its own.
//
// A call's registers are one block of the heap, laid out as Go would lay them out,
// so the collector sees its pointers and compiled code can be given its values.
// An instruction names registers by their offsets in that block. Constants are
// registers too. An integer of any size fills a word, extended by its sign.
//
// The assembler (assembler.go, and a file for each kind of statement) makes the
// instructions, resolve.go links them and has them merged, and execute.go runs them. A call
// of a function that needs no frame of package run stays within that loop: see stack.go.
//
// Only what loops spend their time on is an instruction. What is rarer is a step,
// which is a Go closure over some offsets. All else, and every case that panics
// in a way of its own, is a trap: the same operation of package run that yaegi calls.
package fast

import (
	"github.com/planted/planted/kernel/internal/cell/form"
	"github.com/planted/planted/kernel/internal/cell/run"
)

// function is a function as the machine runs it.
type function struct {
	layout
	name    string
	machine *run.Machine
	entry   *instruction
	traps   int

	needsFrame bool // so every call has to go through package run
	wrapper    bool

	captured, parameters, results []register
	indirect                      []bool
}

// declined is what the assembler panics with when it meets something that it leaves to yaegi.
type declined struct{}

// Load assembles fn, or returns nil if the fast path does not take it.
func Load(fn *form.Function, machine *run.Machine) (engine run.Engine) {
	defer func() {
		if fault := recover(); fault != nil && fault != (declined{}) {
			panic(fault)
		}
	}()
	a := newAssembler(&function{name: fn.Name, machine: machine, needsFrame: fn.NeedsFrame, wrapper: fn.Wrapper})
	a.receive(fn)
	a.statements(fn.Body)
	return a.finish()
}
