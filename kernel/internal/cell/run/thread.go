package run

import (
	"runtime"
	"sync/atomic"

	"github.com/planted/planted/kernel/internal/cell/rtype"
)

// thread is the state of one goroutine, which alone touches it. It is looked up
// only to panic, to block, to defer or to stop.
type thread struct {
	machine  *Machine
	id       uintptr
	released atomic.Bool
	cell     *cell // nil on a foreign goroutine: one that compiled code started

	lineage  uintptr // of a foreign goroutine, when ancestor was looked up
	ancestor *cell

	offer          *unwinding // for the next interpreted function that is entered
	inCompiledCode *unwinding
	abortion       *unwinding
	deferring      int // deferred calls in progress
	panicking      bool
	heapCalls      int // those that Descend was told of

	// The goroutines that a deferred call starts run on with it, until it closes their channel.
	helpers, helping chan struct{}
}

func (m *Machine) thread() *thread {
	id, _ := rtype.Goroutine()
	if t := m.recentThread(id).Load(); t != nil && t.id == id && !t.released.Load() {
		return t
	}
	if t, ok := m.threads.Load(id); ok {
		m.recentThread(id).Store(t.(*thread))
		return t.(*thread)
	}
	return m.adopt(nil)
}

// recentThread returns where a goroutine's state is found without a search, unless another's has taken its place.
func (m *Machine) recentThread(id uintptr) *atomic.Pointer[thread] {
	return &m.recentThreads[id%uintptr(len(m.recentThreads))]
}

func (m *Machine) adopt(c *cell) *thread {
	id, _ := rtype.Goroutine()
	t := &thread{machine: m, id: id, cell: c}
	m.threads.Store(id, t)
	m.recentThread(id).Store(t)
	return t
}

func (t *thread) release() {
	t.released.Store(true)
	t.machine.threads.Delete(t.id)
	t.machine.recentThread(t.id).CompareAndSwap(t, nil)
}

// forgetForeignThreads drops the state of goroutines whose end we cannot see.
func (m *Machine) forgetForeignThreads() {
	m.threads.Range(func(_, state any) bool {
		if t := state.(*thread); t.cell == nil {
			t.release()
		}
		return true
	})
}

// Running reports whether a goroutine that a cell has started, numbered by rtype.Goroutine, is still there.
func (m *Machine) Running(goroutine uintptr) bool {
	t, ok := m.threads.Load(goroutine)
	return ok && t.(*thread).cell != nil
}

// owner returns the cell that the goroutine stops with, if any. A foreign goroutine
// works for the cell that it descends from while that is at work, and then for whichever runs.
func (t *thread) owner() *cell {
	if t.cell != nil {
		return t.cell
	}
	if lineage := rtype.Lineage(); lineage != t.lineage {
		t.lineage, t.ancestor = lineage, t.machine.cellOf(lineage)
	}
	if t.ancestor != nil && t.ancestor.goroutines.Load() > 0 {
		return t.ancestor
	}
	return t.machine.current.Load()
}

func (m *Machine) cellOf(lineage uintptr) *cell {
	m.mu.Lock()
	defer m.mu.Unlock()
	for c := range m.alive {
		if c.lineage.Load() == lineage {
			return c
		}
	}
	return nil
}

// ending returns what is closed when the goroutine, whose owner is c, may have to abort.
func (t *thread) ending(c *cell) <-chan struct{} {
	switch {
	case c == nil:
		return nil
	case t.deferring > 0 || c.isForced():
		return c.forced
	case t.helping != nil && !isClosed(t.helping):
		return t.helping
	}
	return c.stopped
}

// abort ends the goroutine's interpreted calls. Goexit passes through any
// recover, but would leave the code that started a foreign goroutine waiting.
func (t *thread) abort(failure *Failure) {
	if t.cell == nil {
		t.abortion = &unwinding{value: failure, failure: failure, aborting: true}
		panic(t.abortion)
	}
	if t.abortion == nil {
		t.abortion = &unwinding{failure: failure, aborting: true}
	}
	runtime.Goexit()
}

// abortWith aborts the goroutine because c was stopped.
func (t *thread) abortWith(c *cell) {
	if t.deferring > 0 {
		c.cutShort.Store(true)
	}
	reason := c.reason.Load()
	t.abort(&Failure{Kind: reason.Kind, Message: reason.Message})
}

func (t *thread) setPanicking(panicking bool) {
	if c := t.owner(); c != nil {
		c.unwinding.Store(true)
	}
	if t.cell == nil || t.panicking == panicking {
		return
	}
	if t.panicking = panicking; panicking {
		t.cell.panicking.Add(1)
	} else {
		t.cell.panicking.Add(-1)
	}
}
