package experiment

import (
	"context"
	"sync/atomic"
)

// An interrupt fails a cell before it can assign a sweep's result, so the
// result is kept here.
var (
	partialCurve      atomic.Pointer[Curve]
	partialComparison atomic.Pointer[Comparison]
	partialDiagram    atomic.Pointer[Diagram]
)

// notStarted returns err. A sweep interrupted before its first trial must not
// seem to have an older one's partial result.
func notStarted[T any](ctx context.Context, partial *atomic.Pointer[T], err error) error {
	if ctx.Err() != nil {
		partial.Store(nil)
	}
	return err
}

// PartialCurve returns the finished trials of the latest [Sweep.Run] that was
// interrupted or failed, or nil if there are none.
func PartialCurve() *Curve { return partialCurve.Load() }

// PartialComparison is [PartialCurve] for [Sweep.Compare].
func PartialComparison() *Comparison { return partialComparison.Load() }

// PartialDiagram is [PartialCurve] for [Sweep.Phase].
func PartialDiagram() *Diagram { return partialDiagram.Load() }
