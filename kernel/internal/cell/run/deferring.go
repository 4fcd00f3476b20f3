package run

import "reflect"

// A frame lists the deferred calls, and makes them during a panic and after a return.
// A function that is sure which they are, and that none of them recovers, makes them
// itself before it returns. It tells the frame that it runs in, in case of a panic.

type deferredCall struct {
	call     func()
	compiled bool // so it cannot recover, nor can what it calls
	taken    bool // over from a function that a panic has ended
}

// ownCall is a deferred call whose function still has the arguments in its registers.
type ownCall struct {
	callee    *Callee
	arguments []reflect.Value
}

func frameIn(register reflect.Value) *Frame { return *(**Frame)(address(register)) }

// Defer returns the operation (frame, arguments...) that defers a call of callee.
func Defer(callee Callee) Operation {
	return func(in, _ []reflect.Value) {
		frameIn(in[0]).deferCall(&callee, in[1:], false)
	}
}

func (f *Frame) deferCall(callee *Callee, arguments []reflect.Value, taken bool) {
	f.deferred = append(f.deferred, deferredCall{callee.later(arguments), callee.Compiled, taken})
}

// DeferOwn is Defer for a function that leaves the arguments where they are, and
// makes the call itself, between BeginDeferred and EndDeferred, unless it panics.
func DeferOwn(callee Callee) Operation {
	return func(in, _ []reflect.Value) {
		f := frameIn(in[0])
		f.own = append(f.own, ownCall{&callee, in[1:]})
	}
}

// BeginDeferred is the operation (frame) that takes the last deferred call off the list.
func BeginDeferred(in, _ []reflect.Value) {
	f := frameIn(in[0])
	popLast(&f.own)
	f.running = append(f.running, f.machine.thread().beginDeferred())
}

// EndDeferred is the operation (frame) that follows that call.
func EndDeferred(in, _ []reflect.Value) { frameIn(in[0]).endLast() }

func (f *Frame) endLast() { popLast(&f.running).end() }

func (f *Frame) pop() deferredCall { return popLast(&f.deferred) }

func popLast[T any](list *[]T) (last T) {
	n := len(*list) - 1
	last, (*list)[n], *list = (*list)[n], last, (*list)[:n]
	return last
}

// abandonCalls takes over from the functions in f, which a panic has ended.
func (f *Frame) abandonCalls() {
	for len(f.running) > 0 {
		f.endLast()
	}
	if len(f.own) > 0 { // all goroutines share noFrame
		for _, call := range f.own {
			f.deferCall(call.callee, call.arguments, true)
		}
		f.own = nil
	}
}

// deferral is a deferred call in progress, which a first interrupt does not stop.
type deferral struct {
	thread *thread
	cell   *cell
}

func (t *thread) beginDeferred() deferral {
	t.deferring++
	c := t.owner()
	if c != nil {
		c.deferring.Add(1)
	}
	return deferral{t, c}
}

func (d deferral) end() {
	if d.cell != nil {
		d.cell.deferring.Add(-1)
	}
	t := d.thread
	if t.deferring--; t.deferring == 0 && t.helpers != nil {
		close(t.helpers)
		t.helpers = nil
	}
}

// runDeferred makes one deferred call, during u unless that is nil.
func (m *Machine) runDeferred(d deferredCall, u *unwinding) {
	t := m.thread()
	defer t.beginDeferred().end()
	if u != nil && !u.aborting && !d.compiled {
		t.offer = u
		m.offers.Add(1)
		defer func() {
			t.offer = nil
			m.offers.Add(-1)
		}()
	}
	d.call()
}
