package headroom_test

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/planted/planted/internal/headroom"
)

func Example() {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	defer runtime.KeepAlive(headroom.Reserve())
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	fmt.Println(memory.NextGC-memory.HeapAlloc > 10<<20)
	// Output: true
}
