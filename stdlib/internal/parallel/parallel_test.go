package parallel

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

func TestRangesCoverEachIndexOnce(t *testing.T) {
	for _, count := range []int{0, 1, 7, 200} {
		visits := make([]int, 100)
		Ranges(len(visits), count, func(from, to int) {
			for i := from; i < to; i++ {
				visits[i]++
			}
		})
		if !slices.Equal(visits, slices.Repeat([]int{1}, 100)) {
			t.Errorf("%d ranges: visits are %v", count, visits)
		}
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if got := recover(); got != "broken" {
			t.Errorf("recovered %v", got)
		}
	}()
	For(50, func(int) { panic("broken") })
}

func TestForWaitsForASlowTaskOnAnotherCore(t *testing.T) {
	var ended atomic.Int32
	For(4, func(i int) {
		time.Sleep(time.Duration(i) * 5 * time.Millisecond)
		ended.Add(1)
	})
	if ended.Load() != 4 {
		t.Errorf("%d of 4 tasks had ended", ended.Load())
	}
}
