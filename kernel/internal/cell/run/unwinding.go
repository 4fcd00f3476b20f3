package run

import (
	"runtime"
	"strings"

	"github.com/planted/planted/kernel/internal/cell/rtype"
)

// unwinding is a panic or an abortion on its way through interpreted frames.
type unwinding struct {
	value     any
	failure   *Failure // gathers the calls
	aborting  bool     // recover cannot stop it
	recovered bool
	last      *Frame // the last frame that it passed through
}

func (u *unwinding) runsDeferred() bool { return u.failure.Kind != Exit }

func (u *unwinding) passThrough(f *Frame) {
	if u.last == f || f.code == nil {
		return
	}
	if u.last = f; f.beneath != nil {
		u.failure.addCalls(f.beneath)
		return
	}
	f.activation.Unwind(func(call Call) {
		if call.At.Line > 0 {
			u.failure.addCall(call)
		}
	})
}

// caught turns what recover gave into an unwinding that has passed through f.
func (f *Frame) caught(value any) *unwinding {
	u, ours := value.(*unwinding)
	if !ours {
		u = f.machine.thread().resume(value)
	}
	if u == nil {
		if f.code != nil {
			value = f.activation.Explain(value)
		}
		u = &unwinding{value: value, failure: &Failure{Kind: Panic}}
	}
	u.passThrough(f)
	return u
}

// resume returns the unwinding that passed into compiled code as value, if there is one.
func (t *thread) resume(value any) *unwinding {
	u := t.inCompiledCode
	t.inCompiledCode = nil
	if u == nil || rtype.BoxOf(u.value) != rtype.BoxOf(value) {
		return nil
	}
	return u
}

// escape passes u on to the caller of an interpreted function's value. It returns only
// if nobody would stop the panic, and the process would end: then the cell fails
// instead, and the compiled caller gets zeros that nothing will use.
func (m *Machine) escape(u *unwinding) {
	if calledByInterpreter() {
		panic(u)
	}
	t := m.thread()
	if c := t.owner(); t.cell == nil && c != nil {
		switch guardAbove() {
		case noGuard:
			t.setPanicking(false)
			if !c.isStopped() {
				m.fail(u.describe())
			}
			return
		case libraryGuard:
			t.setPanicking(false)
			panic(u.describe())
		case valueGuard:
		}
	}
	t.inCompiledCode = u
	panic(u.value)
}

const (
	module      = "github.com/planted/planted/"
	thisPackage = module + "kernel/internal/cell/run."
)

// callers yields up to limit functions above the interpreted call that is escaping.
func callers(limit int, yield func(function string) bool) {
	const own = 4 // Callers, callers, its caller and escape
	pcs := make([]uintptr, limit)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(own, pcs)])
	for {
		frame, more := frames.Next()
		plumbing := strings.HasPrefix(frame.Function, "reflect.") || strings.HasPrefix(frame.Function, "runtime.call") ||
			strings.HasPrefix(frame.Function, thisPackage+"(*Closure).")
		if !plumbing && !yield(frame.Function) || !more {
			return
		}
	}
}

func calledByInterpreter() (interpreted bool) {
	callers(16, func(function string) bool {
		interpreted = strings.HasPrefix(function, thisPackage)
		return false
	})
	return interpreted
}

// guard is what will meet a panic on a goroutine that compiled code started.
type guard int

const (
	noGuard      guard = iota
	libraryGuard       // planted's library, which reports it as an error
	valueGuard         // code that may look at the value, or hand it to a cell
)

func guardAbove() (g guard) {
	callers(512, func(function string) bool {
		switch {
		case strings.HasPrefix(function, module+"stdlib/"):
			g = libraryGuard
		case function == thisPackage+"attempt", strings.HasPrefix(function, "iter.Pull"),
			strings.HasPrefix(function, "net/http."), strings.HasPrefix(function, "fmt."):
			g = valueGuard
		}
		return g == noGuard
	})
	return g
}
