// Package parallel spreads independent tasks of the library's own over the cores.
package parallel

import (
	"runtime"
	"sync"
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
	var (
		next     atomic.Int64
		panicked atomic.Pointer[any]
		group    sync.WaitGroup
	)
	work := func() {
		defer func() {
			if value := recover(); value != nil {
				panicked.CompareAndSwap(nil, &value)
			}
		}()
		for i := int(next.Add(1)) - 1; i < count && panicked.Load() == nil; i = int(next.Add(1)) - 1 {
			task(i)
		}
	}
	for range workers - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	if value := panicked.Load(); value != nil {
		panic(*value)
	}
}

// Ranges splits [0, n) into at most count even ranges, and calls task on each as [For] does.
func Ranges(n, count int, task func(from, to int)) {
	count = max(1, min(count, n))
	For(count, func(i int) { task(i*n/count, (i+1)*n/count) })
}
