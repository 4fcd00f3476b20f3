package headroom_test

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/planted/planted/internal/headroom"
)

// settled collects until GOGC has changed, and returns it.
func settled(before uint64) uint64 {
	percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	for range 1000 {
		if metrics.Read(percent); percent[0].Value.Uint64() != before {
			break
		}
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
	return percent[0].Value.Uint64()
}

func Example() {
	debug.SetGCPercent(150)
	headroom.Keep()
	fmt.Println("set by the user:", debug.SetGCPercent(100))

	headroom.Keep()
	fmt.Println("small:", settled(100))
	large := make([]byte, 50<<20)
	fmt.Println("large:", settled(400))
	runtime.KeepAlive(large)
	fmt.Println("small again:", settled(100))
	// Output:
	// set by the user: 150
	// small: 400
	// large: 100
	// small again: 400
}
