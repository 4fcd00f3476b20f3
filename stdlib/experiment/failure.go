package experiment

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
)

// TrialError reports a trial that returned an error, panicked or gave an
// impossible outcome. It ends the sweep, and holds what [Sweep.Replay] needs.
type TrialError struct {
	Study string  // the study's name
	X     float64 // the grid's value; its first one for a trial of the whole grid
	Seed  uint64
	Trial int
	Err   error
}

// Error names the trial, the cause and the call that replays it.
func (e *TrialError) Error() string {
	return fmt.Sprintf("experiment: trial %d%s at %v with seed %d failed: %v\nsweep.Replay(ctx, study, %v, %d) runs it alone",
		e.Trial, quoted(" of ", e.Study), e.X, e.Seed, e.Err, e.X, e.Trial)
}

// quoted returns the name in quotes after lead, or nothing if there is no name.
func quoted(lead, name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprintf("%s%q", lead, name)
}

// Unwrap returns the cause.
func (e *TrialError) Unwrap() error { return e.Err }

// PanicError is a panic in a function of a study.
type PanicError struct {
	Value any    // what was passed to panic
	Stack []byte // the goroutine's stack at that moment
}

// Error gives the panic's value.
func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v", e.Value) }

// Unwrap returns the panic's value if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

var errGoexit = errors.New("it ended its goroutine without returning")

// guard calls f on a goroutine of its own and gives an error however it ends.
// Once ctx is cancelled, that is the only cause reported: an interrupt may end
// a user's function in any way.
func guard(ctx context.Context, f func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	result := make(chan error, 1)
	go func() {
		err := errGoexit
		defer func() {
			if value := recover(); value != nil {
				err = &PanicError{Value: value, Stack: debug.Stack()}
			}
			result <- err
		}()
		err = f()
	}()
	err := <-result
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
