package run

import (
	"reflect"
	"sync"
)

// Code is a function that is ready to be called.
type Code struct {
	Engine Engine
	// Wrapper marks a function that only passes a call on, which recover sees through.
	Wrapper    bool
	NeedsFrame bool // it may recover, or leaves deferred calls to its frame

	idle sync.Pool // of *Frame
}

// Engine is a function as one of the two engines has compiled it.
type Engine interface {
	// Activate makes a set of registers, for the calls that f stands for, one after another.
	Activate(f *Frame) (Activation, Registers)
}

// Activation is a function's statements with a set of registers.
type Activation interface {
	// Run executes the statements. It leaves deferred calls and panics to the frame.
	Run()
	// Explain returns what Go would have panicked with, where a statement has just panicked with fault.
	Explain(fault any) any
	// Unwind visits the calls that a panic has ended, the innermost first. The last is the function's own.
	Unwind(visit func(Call))
	// Clear lets go of what the registers refer to.
	Clear()
}

// Registers are the variables through which a call passes its values.
type Registers struct {
	Captured, Parameters, Results []reflect.Value
	Indirect                      []bool // by result: the register points to it
}

// acquire returns a frame for one call. Making registers costs more than most calls, so frames are used again.
func (c *Code) acquire(m *Machine) *Frame {
	if f, ok := c.idle.Get().(*Frame); ok {
		return f
	}
	f := &Frame{machine: m, code: c}
	f.activation, f.Registers = c.Engine.Activate(f)
	f.findWords()
	return f
}

func (c *Code) release(f *Frame) {
	f.activation.Clear()
	f.deferred, f.offered = f.deferred[:0], nil
	c.idle.Put(f)
}
