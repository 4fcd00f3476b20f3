// Package parallel spreads independent tasks of the library's own over the cores.
package parallel

import (
	"runtime"
	"sync/atomic"
)

// For calls task(0), …, task(count−1), on as many cores as there are, and
// returns when all have. A task's panic is raised again in the caller.
func For(count int, task func(i int)) {
	workers := min(count, runtime.GOMAXPROCS(0))
	if workers <= 1 {
		for i := range count {
			task(i)
		}
		return
	}
	j := &job{task: task, count: int64(count), done: make(chan struct{})}
	for range workers { // one too many, since Go keeps the newest goroutine from other cores for some 50 µs
		go j.work()
	}
	j.work()
	j.wait()
	if value := j.panicked.Load(); value != nil {
		panic(*value)
	}
}

// job is one call of For. Nobody waits for a worker that comes too late to find a task.
type job struct {
	task           func(i int)
	count          int64
	started, ended atomic.Int64
	done           chan struct{}
	panicked       atomic.Pointer[any]
}

func (j *job) work() {
	for i := j.started.Add(1) - 1; i < j.count; i = j.started.Add(1) - 1 {
		j.run(int(i))
	}
}

func (j *job) run(i int) {
	defer func() {
		if value := recover(); value != nil {
			j.panicked.CompareAndSwap(nil, &value)
		}
		if j.ended.Add(1) == j.count {
			close(j.done)
		}
	}()
	if j.panicked.Load() == nil {
		j.task(i)
	}
}

// wait spins for about as long as it would take to be woken.
func (j *job) wait() {
	const spins = 1 << 17
	for range spins {
		if j.ended.Load() == j.count {
			return
		}
	}
	<-j.done
}

// Ranges splits [0, n) into at most count even ranges, and calls task on each as [For] does.
func Ranges(n, count int, task func(from, to int)) {
	count = max(1, min(count, n))
	For(count, func(i int) { task(i*n/count, (i+1)*n/count) })
}
