package run

import (
	"cmp"
	"reflect"
	"runtime"
	"unsafe"
)

// Frame is one call of a cell's function, in either engine. It is where panics
// and deferred calls meet. The fast path makes calls that no recover can return
// from within their caller's frame.
type Frame struct {
	Registers
	machine    *Machine
	code       *Code // nil for a frame that only stands in for one
	activation Activation
	captured   []*unsafe.Pointer
	words      []word // of the parameters
	result     word

	deferred []deferredCall
	own      []ownCall
	running  []deferral // the calls between BeginDeferred and EndDeferred
	beneath  *Failure   // has the calls that led to the deferred call in progress, if that was taken over
	offered  *unwinding // the panic that a call of recover here would stop
}

// call gives body a frame of the slot's code, in which to set the parameters and run it.
// It returns the panic, or else the frame, which holds the results until it is released.
func (s *Slot) call(captured []unsafe.Pointer, body func(*Frame)) (*Frame, *unwinding) {
	f := &s.machine.noFrame
	u := attempt(&f, func() {
		f = s.enter()
		for i, variable := range captured {
			*f.captured[i] = variable
		}
		body(f)
		for len(f.deferred) > 0 {
			f.machine.runDeferred(f.pop(), nil)
		}
	})
	if u != nil {
		u = f.unwind(u)
	}
	return f, u
}

// callWith runs the slot's code, and returns its panic or sets out.
func (s *Slot) callWith(captured []unsafe.Pointer, in, out []reflect.Value) *unwinding {
	f, u := s.call(captured, func(f *Frame) {
		for i, parameter := range f.Parameters {
			assign(parameter, in[i])
		}
		f.activation.Run()
	})
	if u != nil {
		return u
	}
	for i, result := range f.Results {
		if f.Indirect[i] {
			result = result.Elem()
		}
		assign(out[i], result)
	}
	f.code.release(f)
	return nil
}

// attempt runs step, which belongs to *f, and returns its panic, if any. Stopping a
// panic in each frame and raising it again keeps the cost of unwinding linear in the depth.
func attempt(f **Frame, step func()) (u *unwinding) {
	returned := false
	defer func() {
		if returned {
			return
		}
		(*f).abandonCalls()
		if value := recover(); value != nil {
			u = (*f).caught(value)
		} else {
			(*f).exit()
		}
	}()
	step()
	returned = true
	return nil
}

// unwind runs the deferred calls during a panic, and returns the panic that is left.
func (f *Frame) unwind(u *unwinding) *unwinding {
	t := f.machine.thread()
	t.setPanicking(true)
	offered := f.offered
	for len(f.deferred) > 0 && (u == nil || u.runsDeferred()) {
		if f.offered = offered; u != nil {
			f.offered = nil // `defer recover()` does nothing when it is a panic that runs it
		}
		d := f.pop()
		if d.taken {
			f.beneath = u.failure
		}
		later := attempt(&f, func() { f.machine.runDeferred(d, u) })
		f.beneath = nil
		switch {
		case u != nil && u.aborting:
		case later != nil:
			u = later
		case u != nil && u.recovered:
			u = nil
		}
	}
	if u == nil {
		t.setPanicking(false)
	}
	return u
}

// exit is the frame's part in runtime.Goexit, which is also how a goroutine is aborted.
func (f *Frame) exit() {
	u := f.machine.thread().abortion
	if u == nil {
		u = &unwinding{aborting: true, failure: &Failure{Kind: Panic}}
	}
	u.passThrough(f)
	f.unwind(u)
}

// Recover is the operation (frame) of the built-in function.
func Recover(in, out []reflect.Value) {
	out[0].SetZero()
	if u := frameIn(in[0]).offered; u != nil && !u.recovered && !u.aborting {
		u.recovered = true
		out[0].Set(reflect.ValueOf(u.value))
	}
}

// Raise is the operation (value) of the built-in function panic.
func Raise(in, _ []reflect.Value) {
	value := in[0].Interface()
	if value == nil {
		value = new(runtime.PanicNilError)
	}
	panic(&unwinding{value: value, failure: &Failure{Kind: Panic}})
}

// RaiseFault is the operation (message) that turns a panic which go/ssa has inserted into Go's run-time error.
func RaiseFault(in, _ []reflect.Value) {
	message := in[0].Interface()
	panic(faultf("%s", cmp.Or(iteratorFaults[message], message)))
}

var iteratorFaults = map[any]any{
	"yield function called after range loop exit": "range function continued iteration after its loop had ended",
	"iterator call did not preserve panic":        "range function recovered a loop body panic and did not resume panicking",
}
