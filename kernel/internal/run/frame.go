package run

import (
	"cmp"
	"reflect"
	"runtime"

	"github.com/planted/planted/kernel/internal/rtype"
)

// maxStack is the stack that one goroutine's calls may use. It stays below the
// size at which the Go runtime would end the process.
const maxStack = 480 << 20

// Frame is one call of an interpreted function.
type Frame struct {
	At *int // the number of the site being executed, if the function has any

	machine   *Machine
	signature reflect.Type // of the function value that was called
	code      *Code
	deferred  []deferredCall
	results   []reflect.Value // pointers to the result variables, if there is a defer
	offered   *unwinding      // the panic that a call of recover here would stop
}

type deferredCall struct {
	call     func()
	compiled bool // so it cannot recover, nor can what it calls
}

func (f *Frame) call(slot *Slot, captured, args []reflect.Value) (results []reflect.Value) {
	u := f.attempt(func() {
		f.enter(slot)
		results = f.code.body(f.arguments(captured, args))[:f.signature.NumOut()]
		for len(f.deferred) > 0 {
			f.pop().call()
		}
	})
	if u == nil && f.results == nil {
		return results
	}
	if u != nil {
		if u = f.unwind(u); u != nil {
			f.machine.escape(u)
			f.results = nil
		}
	}
	results = make([]reflect.Value, f.signature.NumOut())
	for i := range results {
		if results[i] = reflect.Zero(f.signature.Out(i)); f.results != nil {
			results[i] = f.results[i].Elem()
		}
	}
	return results
}

func (f *Frame) enter(slot *Slot) {
	m := f.machine
	if _, used := rtype.Goroutine(); used > maxStack {
		m.overflow(used)
	}
	if m.alerted.Load() {
		m.Poll()
	}
	code, err := slot.code()
	if err != nil {
		m.abort(&Failure{Kind: Stale, Message: err.Error()})
	}
	f.code = code
	if m.offers.Load() > 0 && !code.Wrapper {
		t := m.thread()
		f.offered, t.offer = t.offer, nil
	}
}

// attempt runs step and returns its panic, if any. Stopping a panic in each
// frame and raising it again keeps the cost of unwinding linear in the depth.
func (f *Frame) attempt(step func()) (u *unwinding) {
	returned := false
	defer func() {
		if returned {
			return
		}
		if value := recover(); value != nil {
			u = f.caught(value)
		} else {
			f.exit()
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
	for len(f.deferred) > 0 && (u == nil || u.runsDeferred()) {
		later := f.attempt(func() { t.runDeferred(f.pop(), u) })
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

func (f *Frame) pop() deferredCall {
	last := f.deferred[len(f.deferred)-1]
	f.deferred = f.deferred[:len(f.deferred)-1]
	return last
}

// Recover is the built-in function.
func (f *Frame) Recover() any {
	u := f.offered
	if u == nil || u.recovered || u.aborting {
		return nil
	}
	u.recovered = true
	return u.value
}

// Defer returns the operation (frame, function, arguments...).
func Defer(compiled bool) Operation {
	return func(in []reflect.Value) []reflect.Value {
		f := in[0].Interface().(*Frame)
		f.deferred = append(f.deferred, deferredCall{bind(in[1], in[2:]), compiled})
		return nil
	}
}

// ResultVariables is the operation (frame, pointers...) that says what a
// function returns once its deferred calls have run.
func ResultVariables(in []reflect.Value) []reflect.Value {
	in[0].Interface().(*Frame).results = append([]reflect.Value{}, in[1:]...)
	return nil
}

// Raise is the built-in function panic.
func Raise(value any) {
	if value == nil {
		value = new(runtime.PanicNilError)
	}
	panic(&unwinding{value: value, failure: &Failure{Kind: Panic}})
}

// RaiseFault turns a panic that go/ssa has inserted into Go's run-time error.
func RaiseFault(message any) {
	panic(faultf("%s", cmp.Or(iteratorFaults[message], message)))
}

var iteratorFaults = map[any]any{
	"yield function called after range loop exit": "range function continued iteration after its loop had ended",
	"iterator call did not preserve panic":        "range function recovered a loop body panic and did not resume panicking",
}

// bind returns a call of function with the present values of args.
func bind(function reflect.Value, args []reflect.Value) func() {
	args = append([]reflect.Value(nil), args...)
	return func() { apply(function, args) }
}

// apply calls function, whose variadic arguments are already in a slice.
func apply(function reflect.Value, args []reflect.Value) []reflect.Value {
	if function.Type().IsVariadic() {
		return function.CallSlice(args)
	}
	return function.Call(args)
}
