// Package progress carries reports of progress on a context, so that a long
// computation can be watched without knowing who is watching.
package progress

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Report is the state of one task at one moment.
type Report struct {
	Task     uint64 // the same in every report of a task
	Label    string
	Done     int
	Total    int // 0 if unknown
	Elapsed  time.Duration
	Finished bool // set in a task's last report
}

// Remaining estimates the time left from the pace so far. It is not known
// without a total, or before the first step is done.
func (r Report) Remaining() (left time.Duration, known bool) {
	if r.Total <= 0 || r.Done <= 0 {
		return 0, false
	}
	const century = 100 * 365 * 24 * float64(time.Hour) // a Duration overflows at 292 years
	return time.Duration(min(century, float64(r.Elapsed)*float64(max(r.Total-r.Done, 0))/float64(r.Done))), true
}

type watcherKey struct{}

// Watch returns a context whose tasks report to watcher, which must be quick.
// Reports of one task arrive in order; different tasks may report concurrently.
func Watch(ctx context.Context, watcher func(Report)) context.Context {
	return context.WithValue(ctx, watcherKey{}, watcher)
}

// Mute returns a context whose tasks report to nobody. A task passes it to
// its own steps, so that only the outermost task is shown.
func Mute(ctx context.Context) context.Context { return Watch(ctx, nil) }

// Task counts the finished steps of one computation. It is safe for concurrent use.
type Task struct {
	watcher func(Report)
	started time.Time

	mu    sync.Mutex
	state Report
}

var lastTask atomic.Uint64

// Start begins a task of total steps. The caller must call Finish.
func Start(ctx context.Context, label string, total int) *Task {
	watcher, _ := ctx.Value(watcherKey{}).(func(Report))
	task := &Task{watcher: watcher, started: time.Now(), state: Report{Task: lastTask.Add(1), Label: label, Total: total}}
	task.Add(0)
	return task
}

// Add records that more steps are done.
func (t *Task) Add(steps int) { t.advance(steps, false) }

// Finish ends the task, whether or not all of its steps were done.
func (t *Task) Finish() { t.advance(0, true) }

func (t *Task) advance(steps int, finished bool) {
	if t.watcher == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.state.Finished {
		return
	}
	t.state.Done += steps
	t.state.Finished = finished
	t.state.Elapsed = time.Since(t.started)
	t.watcher(t.state)
}
