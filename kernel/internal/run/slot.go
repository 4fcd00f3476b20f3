package run

import (
	"reflect"
	"sync/atomic"

	"github.com/planted/planted/kernel/internal/rtype"
)

// Slot stands between a function's callers and its code, so that they all reach
// its latest definition.
type Slot struct {
	machine *Machine
	resolve func() (*Code, error)
	current atomic.Pointer[resolved]
}

type resolved struct {
	code    *Code
	version uint64
}

// NewSlot returns a slot that asks resolve for its code when it is first called,
// and again on the first call after each Redefined.
func (m *Machine) NewSlot(resolve func() (*Code, error)) *Slot {
	return &Slot{machine: m, resolve: resolve}
}

// Redefined tells the slots that the notebook's definitions have changed.
func (m *Machine) Redefined() { m.version.Add(1) }

func (s *Slot) code() (*Code, error) {
	version := s.machine.version.Load()
	if r := s.current.Load(); r != nil && r.version == version {
		return r.code, nil
	}
	code, err := s.resolve()
	if err == nil {
		s.current.Store(&resolved{code, version})
	}
	return code, err
}

// Func returns a function value of type t that runs the slot's code with
// pointers to the variables that it captures.
func (s *Slot) Func(t reflect.Type, captured ...reflect.Value) reflect.Value {
	return reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
		frame := &Frame{machine: s.machine, signature: t}
		results := frame.call(s, captured, args)
		if frame.code != nil && frame.code.Type != t {
			for i := range results {
				results[i] = rtype.Reinterpret(results[i], t.Out(i))
			}
		}
		return results
	})
}

// arguments lays out what Program.Source expects. A type gets a new run-time
// identity when it gains a method, so an old function value may need its
// arguments relabelled.
func (f *Frame) arguments(captured, args []reflect.Value) []reflect.Value {
	in := make([]reflect.Value, 0, 1+len(captured)+len(args))
	in = append(in, reflect.ValueOf(f))
	for i, variable := range captured {
		in = append(in, rtype.Reinterpret(variable, f.code.Captured[i]))
	}
	if f.code.Type == f.signature {
		return append(in, args...)
	}
	for i, arg := range args {
		in = append(in, rtype.Reinterpret(arg, f.code.Type.In(i)))
	}
	return in
}

// MakeClosure returns the operation that binds its arguments to the slot's free variables.
func (s *Slot) MakeClosure(t reflect.Type) Operation {
	return func(captured []reflect.Value) []reflect.Value {
		return []reflect.Value{s.Func(t, append([]reflect.Value(nil), captured...)...)}
	}
}
