package display

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/planted/planted/stdlib/progress"
)

// record returns the outputs that run sends. Its clock is simulated.
func record(t *testing.T, run func()) (outputs []Output) {
	var mu sync.Mutex
	SetSink(func(o Output) {
		mu.Lock()
		defer mu.Unlock()
		outputs = append(outputs, o)
	})
	defer SetSink(nil)
	synctest.Test(t, func(*testing.T) {
		run()
		time.Sleep(time.Minute) // anything sent late is recorded too
	})
	return outputs
}

func created(outputs []Output) int {
	return len(slices.DeleteFunc(slices.Clone(outputs), func(o Output) bool { return o.Update }))
}

func TestLiveReplacesItsOwnOutput(t *testing.T) {
	got := record(t, func() {
		first := Live(1)
		Live(2)
		first.Update(3)
	})
	if len(got) != 3 || created(got) != 2 || got[2].ID != got[0].ID || got[1].ID == got[0].ID || got[2].Data[mimeText] != "3" {
		t.Errorf("got %+v", got)
	}
}

func TestBarIsThrottledAndTellsTheTimeLeft(t *testing.T) {
	got := record(t, func() {
		task := progress.Start(WithProgressBars(t.Context()), "<trials>", 10000)
		for range 10000 {
			time.Sleep(time.Millisecond)
			task.Add(1)
		}
		task.Finish()
	})
	if most := int(10*time.Second/refresh) + 2; len(got) > most || len(got) < most-2 || created(got) != 1 {
		t.Fatalf("%d drawings in %d outputs, want about %d in one", len(got), created(got), most)
	}
	if text := got[8].Data[mimeText].(string); !strings.HasSuffix(text, "2s so far, about 8s left") {
		t.Errorf("after 2 s the bar reads %q", text)
	}
	last := got[len(got)-1]
	if last.Data[mimeText] != "<trials>: 10000 of 10000 in 10s" || strings.Contains(last.Data[mimeHTML].(string), "<trials>") {
		t.Errorf("the last bar is %v", last.Data)
	}
}

func TestManyTasksDoNotFloodACell(t *testing.T) {
	for each, want := range map[time.Duration]int{time.Millisecond: 1, time.Second: keptBars} {
		got := record(t, func() {
			ctx := WithProgressBars(t.Context())
			for range 100 {
				task := progress.Start(ctx, "step", 2)
				time.Sleep(each)
				task.Add(1)
				task.Finish()
			}
		})
		if text := got[len(got)-1].Data[mimeText]; created(got) != want || text != "step: 1 of 2, stopped after "+each.String() {
			t.Errorf("tasks of %v make %d outputs, want %d; the last reads %q", each, created(got), want, text)
		}
	}
}
