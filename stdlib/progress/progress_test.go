package progress_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/planted/planted/stdlib/progress"
)

func Example() {
	ctx := progress.Watch(context.Background(), func(r progress.Report) {
		fmt.Println(r.Label, r.Done, "of", r.Total, r.Finished)
	})
	task := progress.Start(ctx, "draws", 10)
	defer task.Finish()
	task.Add(4)
	// Output:
	// draws 0 of 10 false
	// draws 4 of 10 false
	// draws 4 of 10 true
}

func TestConcurrentStepsAreReportedInOrder(t *testing.T) {
	var reports []progress.Report
	task := progress.Start(progress.Watch(t.Context(), func(r progress.Report) { reports = append(reports, r) }), "", 100)
	var steps sync.WaitGroup
	for range 100 {
		steps.Go(func() { task.Add(1) })
	}
	steps.Wait()
	task.Finish()
	task.Finish()
	task.Add(1)
	if len(reports) != 102 {
		t.Fatalf("got %d reports, want a first, 100 steps and a last", len(reports))
	}
	for i, r := range reports {
		if r.Done != min(i, 100) || r.Finished != (i == 101) || r.Task != reports[0].Task {
			t.Errorf("report %d is %+v", i, r)
		}
	}
}

func TestTasksAreDistinctAndCanBeMuted(t *testing.T) {
	tasks := map[uint64]bool{}
	watched := progress.Watch(t.Context(), func(r progress.Report) { tasks[r.Task] = true })
	for _, ctx := range []context.Context{watched, watched, progress.Mute(watched), t.Context()} {
		progress.Start(ctx, "", 1).Finish()
	}
	if len(tasks) != 2 {
		t.Errorf("the watcher saw %d tasks, want 2", len(tasks))
	}
}

func TestRemaining(t *testing.T) {
	for _, c := range []struct {
		done, total int
		left        time.Duration
		known       bool
	}{
		{1, 4, 3 * time.Hour, true},
		{4, 4, 0, true},
		{5, 4, 0, true},
		{1, 1e9, 100 * 365 * 24 * time.Hour, true},
		{0, 4, 0, false},
		{3, 0, 0, false},
	} {
		left, known := progress.Report{Done: c.done, Total: c.total, Elapsed: time.Hour}.Remaining()
		if left != c.left || known != c.known {
			t.Errorf("%d of %d in an hour: got %v, %t, want %v, %t", c.done, c.total, left, known, c.left, c.known)
		}
	}
}
