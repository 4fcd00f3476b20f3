package run

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"reflect"
	"runtime/pprof"
	"sync"
	"sync/atomic"

	"github.com/planted/planted/kernel/internal/cell/rtype"
)

// Machine runs the cells of one notebook, one at a time, with the goroutines that they start.
type Machine struct {
	// Alert is true while some goroutine ought to stop. Loops read it, and call Poll if it is set.
	Alert bool

	noFrame Frame       // stands in where there is no interpreted call
	alerted atomic.Bool // a stopped cell has goroutines; unlike Alert, it waits for those in compiled code
	version atomic.Uint64
	signals atomic.Uint64
	slots   atomic.Uint32
	offers  atomic.Int32 // deferred calls now running during a panic
	current atomic.Pointer[cell]
	threads sync.Map // *thread by goroutine
	depths  depths

	recentThreads [251]atomic.Pointer[thread] // a prime spreads the addresses of goroutines

	mu    sync.Mutex
	alive map[*cell]bool // the cells that have goroutines
}

// NewMachine returns a machine with nothing running.
func NewMachine() *Machine {
	m := &Machine{alive: map[*cell]bool{}}
	m.noFrame.machine = m
	return m
}

// Run calls body on a new goroutine and waits for it. Cancelling ctx stops it and
// the goroutines that it started, but not those of earlier cells. Their deferred
// calls run on, and compiled code is waited for, until [Machine.Force].
func (m *Machine) Run(ctx context.Context, body func()) *Failure {
	c := newCell(ctx)
	m.current.Store(c)
	defer context.AfterFunc(ctx, func() { m.noticeInterrupt(c) })()

	var own atomic.Pointer[Failure]
	ended := make(chan struct{})
	m.start(c, func() {
		if ctx.Err() == nil {
			body()
		}
	}, func(failure *Failure) {
		own.Store(failure)
		close(ended)
	})
	select {
	case <-ended:
		c.settle()
	case <-c.stopped:
	}
	m.noticeInterrupt(c)
	unfinished := m.windDown(c, ended)
	m.current.Store(nil)
	m.forgetForeignThreads()
	return merge(c.reason.Load(), own.Load(), unfinished)
}

// merge picks what to report from the reason why a cell was stopped, how its own
// goroutine ended, and what was left unfinished.
func merge(reason, own *Failure, unfinished string) *Failure {
	if reason == nil {
		return own
	}
	merged := *reason
	if reason.Kind == Interrupted && own != nil {
		merged = *own
		merged.Kind, merged.Message = Interrupted, reason.Message
		if own.Kind == Error { // it may say what was kept
			merged.Message += ": " + own.Message
		}
	}
	merged.Message += unfinished
	return &merged
}

// Context is the value of ctx in cells: the context of the cell that started the calling goroutine.
func (m *Machine) Context() context.Context {
	if c := m.thread().owner(); c != nil {
		return c.ctx
	}
	return context.Background()
}

// fail ends the running cell. Between cells it can only tell the user.
func (m *Machine) fail(failure *Failure) {
	if c := m.current.Load(); c != nil {
		m.stop(c, failure)
		return
	}
	fmt.Fprintf(os.Stderr, "a goroutine of an earlier cell failed: %v\n", failure)
}

// abort fails the cell in a way that recover cannot stop.
func (m *Machine) abort(failure *Failure) {
	t := m.thread()
	if c := t.owner(); c != nil && c == m.current.Load() {
		m.stop(c, failure)
	}
	t.abort(failure)
}

// Go returns the operation (arguments...) of a go statement.
func (m *Machine) Go(callee Callee) Operation {
	return func(in, _ []reflect.Value) { m.spawn(callee.later(in)) }
}

func (m *Machine) spawn(body func()) {
	t := m.thread()
	if t.deferring > 0 && t.helpers == nil {
		t.helpers = make(chan struct{})
	}
	helping := cmp.Or(t.helping, t.helpers)
	m.spawnFor(t.owner(), func() {
		m.thread().helping = helping
		body()
	})
}

func (m *Machine) spawnFor(c *cell, body func()) {
	if c == nil {
		c = newCell(context.Background())
	}
	m.start(c, body, func(failure *Failure) {
		if failure != nil && failure != errGoexit && !c.isStopped() {
			m.fail(failure)
		}
	})
}

var errGoexit = &Failure{Kind: Panic, Message: "the cell called runtime.Goexit"}

// start runs body on a new goroutine of c, and tells ended how it went.
func (m *Machine) start(c *cell, body func(), ended func(*Failure)) {
	m.count(c, 1)
	go func() {
		pprof.SetGoroutineLabels(c.labels)
		c.lineage.Store(rtype.Lineage())
		t := m.adopt(c)
		failure := errGoexit
		defer func() {
			if t.abortion != nil {
				failure = t.abortion.failure
			}
			t.release()
			ended(failure)
			t.setPanicking(false)
			m.count(c, -1)
		}()
		root := &m.noFrame
		if u := attempt(&root, body); u != nil {
			failure = u.describe()
		} else {
			failure = nil
		}
	}()
}
