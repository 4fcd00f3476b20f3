package run

import (
	"fmt"
	"strings"

	"github.com/planted/planted/kernel/internal/cell/split"
)

// Kind is a way in which a running cell can fail.
type Kind string

// The kinds of failure.
const (
	Panic       Kind = "Panic"
	Error       Kind = "Error" // an error that the cell did not handle
	Exit        Kind = "Exit"
	Interrupted Kind = "Interrupted"
	Stale       Kind = "StaleCode" // earlier code no longer fits the latest definitions
)

// Failure is why a cell stopped, and where.
type Failure struct {
	Kind     Kind
	Message  string
	Cause    error // if the cell failed with an error value
	ExitCode int
	Calls    []Call // innermost first
	Omitted  int    // calls left out after the first keptCalls
}

// Call is a function, and the place that it had reached.
type Call struct {
	Function string
	At       split.Position
	Repeats  int // further calls like it, directly outside it
}

// keptCalls is how many calls a failure keeps at each end of the stack.
const keptCalls = 10

func (f *Failure) addCall(call Call) {
	if n := len(f.Calls); n > 0 && f.Calls[n-1].At == call.At {
		f.Calls[n-1].Repeats += 1 + call.Repeats
		return
	}
	if len(f.Calls) == 2*keptCalls {
		f.Omitted += 1 + f.Calls[keptCalls].Repeats
		f.Calls = append(f.Calls[:keptCalls], f.Calls[keptCalls+1:]...)
	}
	f.Calls = append(f.Calls, call)
}

func (f *Failure) addCalls(outer *Failure) {
	for _, call := range outer.Calls {
		f.addCall(call)
	}
	f.Omitted += outer.Omitted
}

// Traceback lists the calls with their lines of source.
func (f *Failure) Traceback() (lines []string) {
	for i, call := range f.Calls {
		if i == keptCalls && f.Omitted > 0 {
			lines = append(lines, fmt.Sprintf("... %d more calls", f.Omitted))
		}
		heading := "at " + call.At.String()
		if i > 0 {
			heading = "called from " + call.At.String()
		}
		if call.Function != "" {
			heading += " in " + call.Function
		}
		if call.Repeats > 0 {
			heading += fmt.Sprintf(" (%d times)", call.Repeats+1)
		}
		lines = append(append(lines, heading), call.At.Excerpt()...)
	}
	return lines
}

// Error gives the message with its traceback, for a library that reports a panic as text.
func (f *Failure) Error() string {
	return strings.Join(append([]string{f.Message}, f.Traceback()...), "\n")
}

func (f *Failure) Unwrap() error { return f.Cause }

// describe completes the failure of a panic that nobody recovered.
func (u *unwinding) describe() *Failure {
	if !u.aborting {
		u.failure.Cause, _ = u.value.(error)
		u.failure.Message = fmt.Sprint(u.value)
	}
	return u.failure
}

// runtimeError is a fault that Go's runtime would have raised.
type runtimeError string

func (e runtimeError) Error() string { return string(e) }

// RuntimeError makes it a runtime.Error.
func (runtimeError) RuntimeError() {}

func faultf(format string, args ...any) runtimeError {
	return runtimeError("runtime error: " + fmt.Sprintf(format, args...))
}

// Faults that the engines raise themselves.
var (
	ErrNilPointer   error = faultf("invalid memory address or nil pointer dereference")
	ErrDivideByZero error = faultf("integer divide by zero")
)

// Fail fails the cell with err, unless it is nil.
func Fail(err error) {
	if err != nil {
		panic(&unwinding{value: err, failure: &Failure{Kind: Error}})
	}
}
