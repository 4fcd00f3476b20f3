// Package headroom lets a small heap gather more garbage between collections.
//
// Go collects each time that a heap of under 2 MB has grown to 4 MB. In a program as
// large as planted that takes a millisecond, and a fifth of the time of work that allocates.
package headroom

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const usual = 100 // GOGC

// Keep raises GOGC for as long as the heap is small, which leaves it about 12 MB
// of room. It gives way to any setting that it has not made itself.
func Keep() { adjust(usual) }

func adjust(present int) {
	if wanted := percentFor(liveBytes()); wanted != present {
		if found := debug.SetGCPercent(wanted); found != present {
			debug.SetGCPercent(found)
			return
		}
		present = wanted
	}
	runtime.AddCleanup(new(*int), adjust, present) // after the next collection
}

func percentFor(live uint64) int {
	switch {
	case live < 4<<20:
		return 4 * usual
	case live < 8<<20:
		return 2 * usual
	}
	return usual
}

func liveBytes() uint64 {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return live[0].Value.Uint64()
}
