package experiment_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/planted/planted/stdlib/experiment"
)

// BenchmarkTwoCores reports how many times as fast a sweep is on two cores as
// on one, as the median over alternating runs, for trials of several lengths.
func BenchmarkTwoCores(b *testing.B) {
	for _, draws := range []int{100, 1000, 100_000} {
		for _, stored := range []bool{false, true} {
			b.Run(fmt.Sprintf("draws=%d/stored=%t", draws, stored), func(b *testing.B) {
				seconds := func(cores int) float64 {
					defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
					sweep := experiment.Sweep{Grid: []float64{4, 5}, Trials: 15_000_000 / draws}
					if stored {
						sweep.File = filepath.Join(b.TempDir(), "bench.trials")
					}
					start := time.Now()
					if _, err := sweep.Run(b.Context(), signs(draws)); err != nil {
						b.Fatal(err)
					}
					return time.Since(start).Seconds()
				}
				var ratios []float64
				for b.Loop() {
					ratios = append(ratios, seconds(1)/seconds(2))
				}
				slices.Sort(ratios)
				b.ReportMetric(ratios[len(ratios)/2], "speedup")
			})
		}
	}
}
