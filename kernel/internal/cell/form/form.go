// Package form is the typed form of a function: registers, jumps and statements
// of one operator, with run-time types. Package lower writes it, and each of two
// engines can run any of it: yaegi in package interpret, and the register machine
// in package fast.
//
// All that is not plain computation is an [Operate], which both engines hand to
// package run. So panics, defers, goroutines and channels mean one thing.
package form

import (
	"reflect"
	"slices"

	"github.com/planted/planted/kernel/internal/cell/run"
	"github.com/planted/planted/kernel/internal/cell/split"
)

// Function is one lowered function. All of its state is in registers.
type Function struct {
	Name string // as tracebacks show it
	// Wrapper marks a function that only passes a call on, which recover sees through.
	Wrapper bool
	// NeedsFrame is set if the function may recover, or leaves deferred calls to its [Frame].
	// Any other can share that of its caller.
	NeedsFrame bool
	Loops      bool // it jumps backwards

	Captured   []Operand // a pointer to each variable
	Parameters []Operand
	// Results are read once the deferred calls have run. Only those of a
	// function that needs its frame can be more than a register.
	Results []Result
	Body    []Statement
}

// Result says where a result is.
type Result struct {
	Operand
	Indirect bool // the register points to it
}

// Operand is a register or, if Constant is valid, a constant.
type Operand struct {
	Type     reflect.Type
	Register int
	Constant reflect.Value
	// Movable marks the address of a top-level variable, which changes when that
	// is declared again. Constant then points to the address.
	Movable bool
	// Brief marks a register whose value is read once, before the next label.
	Brief bool
}

// Frame is the register that holds the call's *run.Frame.
var Frame = Operand{Type: reflect.TypeFor[*run.Frame](), Register: 0}

// Constant returns value as an operand.
func Constant(value reflect.Value) Operand { return Operand{Type: value.Type(), Constant: value} }

// Zero returns the zero value of t.
func Zero(t reflect.Type) Operand { return Constant(reflect.Zero(t)) }

// IsRegister reports whether o is no constant.
func (o Operand) IsRegister() bool { return !o.Constant.IsValid() }

// IsZero reports whether o is a constant with the zero value.
func (o Operand) IsZero() bool { return !o.IsRegister() && o.Constant.IsZero() }

// Is reports whether o and other are one register.
func (o Operand) Is(other Operand) bool {
	return o.IsRegister() && other.IsRegister() && o.Register == other.Register
}

func (o Operand) equals(other Operand) bool {
	return o.Is(other) || !o.IsRegister() && o.Constant.Comparable() && o.Constant.Equal(other.Constant)
}

// Place is a variable or a part of a value: what a path leads to from an operand.
type Place struct {
	Root Operand
	Path []Step
}

// Type returns the type of what is at the place.
func (p Place) Type() reflect.Type {
	if len(p.Path) == 0 {
		return p.Root.Type
	}
	return p.Path[len(p.Path)-1].Type
}

// Is reports whether p and other are sure to be one place, if no register changes between them.
func (p Place) Is(other Place) bool {
	return p.Root.equals(other.Root) && slices.EqualFunc(p.Path, other.Path, func(s, t Step) bool {
		return s.Kind == t.Kind && s.Field.Offset == t.Field.Offset && s.Type == t.Type && (s.Kind != Element || s.Index.equals(t.Index))
	})
}

// Then returns the place that is one step further.
func (p Place) Then(step Step) Place { return Place{p.Root, append(p.Path, step)} }

// Step is one part of a path.
type Step struct {
	Kind StepKind
	Type reflect.Type // of what it leads to
	At   split.Position

	MayBeNil bool                // of a Pointee
	Field    reflect.StructField // of a Field
	Index    Operand             // of an Element
}

// StepKind says where a step leads.
type StepKind int

// The kinds of step.
const (
	Pointee StepKind = iota
	Field
	Element // of a slice, an array or a string
)

// InRange reports whether an Element step is sure to stay within a sequence of type t.
func (s Step) InRange(t reflect.Type) bool {
	return t.Kind() == reflect.Array && !s.Index.IsRegister() && run.InRange(s.Index.Constant, t.Len())
}
