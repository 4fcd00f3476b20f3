package workspace_test

import (
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/traefik/yaegi/interp"

	"github.com/planted/planted/kernel/workspace"
)

// BenchmarkLoweringOverhead reports the time of a cell as a multiple of that of
// yaegi alone on the same source, which is code that yaegi alone gets right.
func BenchmarkLoweringOverhead(b *testing.B) {
	for name, source := range map[string]string{
		"loop": `func work() float64 {
			xs, s := make([]float64, 300000), 0.0
			for i := 0; i < len(xs); i++ { xs[i] = float64(i % 7); s += xs[i] * 0.5 }
			return s }`,
		"calls": `func fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }
			func work() float64 { return float64(fib(23)) }`,
		"library": `func work() float64 { s := 0.0; for i := 0; i < 300000; i++ { s += math.Sqrt(float64(i)) }; return s }`,
	} {
		b.Run(name, func(b *testing.B) {
			n, alone := newNotebook(b), interp.New(interp.Options{})
			n.timed(source)
			if err := alone.Use(interp.Exports{"math/math": {"Sqrt": reflect.ValueOf(math.Sqrt)}}); err != nil {
				b.Fatal(err)
			}
			if _, err := alone.Eval("package main\nimport \"math\"\n" + source); err != nil {
				b.Fatal(err)
			}
			var ours, theirs time.Duration
			for b.Loop() {
				start := time.Now()
				got, ourErr := n.Execute(b.Context(), workspace.Cell{Code: "work()"})
				middle := time.Now()
				want, err := alone.Eval("work()")
				ours, theirs = ours+middle.Sub(start), theirs+time.Since(middle)
				if ourErr != nil || err != nil || got.Values[0] != want.Interface() {
					b.Fatalf("got %v (%v), and yaegi alone %v (%v)", got.Values, ourErr, want, err)
				}
			}
			b.ReportMetric(float64(ours)/float64(theirs), "ours/yaegi")
		})
	}
}
