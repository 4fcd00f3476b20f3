package experiment

import "sync/atomic"

// An interrupt fails a cell before it can assign a sweep's result, so the
// result is kept here.
var (
	partialCurve      atomic.Pointer[Curve]
	partialComparison atomic.Pointer[Comparison]
	partialDiagram    atomic.Pointer[Diagram]
)

// PartialCurve returns the finished trials of the latest [Sweep.Run] that was
// interrupted or failed, or nil if none was.
func PartialCurve() *Curve { return partialCurve.Load() }

// PartialComparison is [PartialCurve] for [Sweep.Compare].
func PartialComparison() *Comparison { return partialComparison.Load() }

// PartialDiagram is [PartialCurve] for [Sweep.Phase].
func PartialDiagram() *Diagram { return partialDiagram.Load() }
