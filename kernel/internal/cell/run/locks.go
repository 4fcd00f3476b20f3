package run

import (
	"reflect"
	"sync"
	"time"
)

// lockOverrides wait where an interrupt is heard, and fail the cell where Go would end the process.
func (m *Machine) lockOverrides() map[string]any {
	return map[string]any{
		"(*sync.Mutex).Lock":   func(l *sync.Mutex) { m.lock(l) },
		"(*sync.RWMutex).Lock": func(l *sync.RWMutex) { m.lock(l) },
		"(*sync.RWMutex).RLock": func(l *sync.RWMutex) {
			if !l.TryRLock() {
				m.block(l.RLock, l.RUnlock)
			}
		},

		"(*sync.Mutex).Unlock":    func(l *sync.Mutex) { m.expectLocked(l.TryLock, l.Unlock); l.Unlock() },
		"(*sync.RWMutex).Unlock":  func(l *sync.RWMutex) { m.expectLocked(l.TryRLock, l.RUnlock); l.Unlock() },
		"(*sync.RWMutex).RUnlock": func(l *sync.RWMutex) { m.expectLocked(l.TryLock, l.Unlock); l.RUnlock() },

		"(*sync.Cond).Wait":      m.waitForSignal,
		"(*sync.WaitGroup).Wait": m.waitForGroup,
		"(*sync.WaitGroup).Go": func(wg *sync.WaitGroup, f func()) {
			wg.Add(1)
			m.spawn(func() {
				defer wg.Done()
				f()
			})
		},
	}
}

var readLocker = reflect.TypeOf(new(sync.RWMutex).RLocker())

// Lock is what cells call in place of the method Lock of an interface value.
func (m *Machine) Lock(locker any) {
	switch l := locker.(type) {
	case nil:
		panic(ErrNilPointer)
	case *sync.Mutex:
		m.lock(l)
	case *sync.RWMutex:
		m.lock(l)
	case interface{ Lock() }:
		if reflect.TypeOf(l) == readLocker {
			m.block(l.Lock, l.(sync.Locker).Unlock)
		} else {
			l.Lock()
		}
	}
}

// Unlock is the counterpart of Lock.
func (m *Machine) Unlock(locker any) {
	switch l := locker.(type) {
	case nil:
		panic(ErrNilPointer)
	case *sync.Mutex:
		m.expectLocked(l.TryLock, l.Unlock)
	case *sync.RWMutex:
		m.expectLocked(l.TryRLock, l.RUnlock)
	}
	locker.(interface{ Unlock() }).Unlock()
}

type mutex interface {
	sync.Locker
	TryLock() bool
}

func (m *Machine) lock(l mutex) {
	if !l.TryLock() {
		m.block(l.Lock, l.Unlock)
	}
}

func (m *Machine) expectLocked(try func() bool, undo func()) {
	if try() {
		undo()
		m.abort(&Failure{Kind: Panic, Message: "sync: unlock of unlocked mutex"})
	}
}

// waitForSignal is woken to be aborted, since deferred calls expect the lock to be held again.
func (m *Machine) waitForSignal(cond *sync.Cond) {
	t, woken := m.thread(), make(chan struct{})
	ending := t.ending(t.owner())
	go func() {
		select {
		case <-ending:
		case <-woken:
		}
		for ; !isClosed(woken); time.Sleep(time.Millisecond) {
			cond.Broadcast()
		}
	}()
	defer close(woken)
	cond.Wait()
	m.Poll()
}

func (m *Machine) waitForGroup(wg *sync.WaitGroup) {
	m.block(func() {
		for wokenInError(wg) {
		}
	}, func() {})
	if t := m.thread(); t.cell != nil && !t.panicking {
		t.cell.settle()
	}
	m.Poll()
}

// wokenInError waits for wg, and reports whether it has to wait again. A wait that
// an earlier cell abandoned is still in the queue, and the two can swap their wake-ups.
func wokenInError(wg *sync.WaitGroup) (again bool) {
	defer func() {
		fault := recover()
		if again = fault == "sync: WaitGroup is reused before previous Wait has returned"; fault != nil && !again {
			panic(fault)
		}
	}()
	wg.Wait()
	return false
}
