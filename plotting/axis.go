package plotting

import (
	"fmt"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/planted/planted/plotting/internal/ticks"
)

// XLim fixes the ends of the horizontal axis, in every panel.
func (f *Figure) XLim(low, high float64) *Figure {
	return f.eachChart(func(f *Figure) { f.x.fix(&f.plot.X, "XLim", low, high) })
}

// YLim fixes the ends of the vertical axis, in every panel.
func (f *Figure) YLim(low, high float64) *Figure {
	return f.eachChart(func(f *Figure) { f.y.fix(&f.plot.Y, "YLim", low, high) })
}

// LogX makes the horizontal axis logarithmic, in every panel.
func (f *Figure) LogX() *Figure {
	return f.eachChart(func(f *Figure) { f.x.makeLog(&f.plot.X) })
}

// LogY makes the vertical axis logarithmic, in every panel.
func (f *Figure) LogY() *Figure {
	return f.eachChart(func(f *Figure) { f.y.makeLog(&f.plot.Y) })
}

func (f *Figure) fitAxes() {
	f.x.fit(&f.plot.X)
	f.y.fit(&f.plot.Y)
}

// extent is the range of the finite numbers on one axis.
type extent struct {
	low, high     float64
	leastPositive float64
	tight         bool // leave no margin around the data
	fromZero      bool // leave no margin below zero
	limits        *[2]float64
}

func noExtent() extent {
	return extent{low: math.Inf(1), high: math.Inf(-1), leastPositive: math.Inf(1)}
}

func (e *extent) include(values ...float64) {
	for _, v := range values {
		if !finite(v) {
			continue
		}
		e.low, e.high = min(e.low, v), max(e.high, v)
		if v > 0 {
			e.leastPositive = min(e.leastPositive, v)
		}
	}
}

func (e *extent) empty() bool { return e.low > e.high }

func (e *extent) fix(axis *plot.Axis, method string, low, high float64) {
	if !finite(low) || !finite(high) || low >= high {
		refuse("%s(%v, %v): the limits must be finite, with the lower one first", method, low, high)
	}
	e.limits = &[2]float64{low, high}
	e.fit(axis)
}

func (e *extent) makeLog(axis *plot.Axis) {
	if !isLog(axis) {
		axis.Scale, axis.Tick.Marker = plot.LogScale{}, ticks.Log{}
		e.fit(axis)
	}
}

func (e *extent) fit(axis *plot.Axis) {
	const margin = 0.04
	switch {
	case e.limits != nil:
		axis.Min, axis.Max = e.limits[0], e.limits[1]
	case isLog(axis) && e.high <= 0:
		axis.Min, axis.Max = 1, 10
	case isLog(axis):
		factor := math.Exp(margin * (math.Log(e.high) - math.Log(e.leastPositive)))
		if nearlyEqual(e.leastPositive, e.high) {
			factor = 2
		} else if e.tight {
			factor = 1
		}
		axis.Min, axis.Max = max(e.leastPositive/factor, math.SmallestNonzeroFloat64), min(e.high*factor, math.MaxFloat64)
	case e.empty():
		axis.Min, axis.Max = 0, 1
	case nearlyEqual(e.low, e.high):
		axis.Min, axis.Max = widen(e.low)
	case e.tight:
		axis.Min, axis.Max = e.low, e.high
	default:
		pad := margin * (e.high/2 - e.low/2) * 2
		axis.Min, axis.Max = max(e.low-pad, -math.MaxFloat64), min(e.high+pad, math.MaxFloat64)
		if e.fromZero && e.low == 0 {
			axis.Min = 0
		}
	}
}

// nearlyEqual reports whether there is no room for ticks between low and high.
func nearlyEqual(low, high float64) bool {
	return high-low <= max(1e-13*max(math.Abs(low), math.Abs(high)), 1e-300)
}

// widen returns a range around a constant.
func widen(v float64) (low, high float64) {
	if math.Abs(v) < 1e-290 {
		return -1, 1
	}
	return v - math.Abs(v)/10, v + math.Abs(v)/10
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

func isLog(axis *plot.Axis) bool {
	scale := axis.Scale
	if inverted, ok := scale.(plot.InvertedScale); ok {
		scale = inverted.Normalizer
	}
	return scale == plot.LogScale{}
}

// onAxis reports whether v has a place on the axis, if it went on without end.
func onAxis(axis *plot.Axis, v float64) bool { return finite(v) && (v > 0 || !isLog(axis)) }

// settleRange gives the axis a range that gonum can draw, or says why it has
// none. Left to gonum, these ranges panic or never return.
func settleRange(axis *plot.Axis, name string) error {
	if math.IsInf(axis.Min, 1) && math.IsInf(axis.Max, -1) { // no data
		e := noExtent()
		e.fit(axis)
	}
	if axis.Min > axis.Max {
		axis.Min, axis.Max = axis.Max, axis.Min
	}
	fault := ""
	switch {
	case !finite(axis.Min) || !finite(axis.Max):
		fault = "its limits must be finite"
	case isLog(axis) && axis.Min <= 0:
		fault = "the limits of a log axis must be positive"
	case !isLog(axis) && max(-axis.Min, axis.Max) > 1e303:
		fault = "numbers beyond ±1e300 cannot be drawn, so rescale the data"
	case !isLog(axis) && nearlyEqual(axis.Min, axis.Max):
		axis.Min, axis.Max = widen(axis.Min)
	case isLog(axis) && axis.Max/axis.Min < 1+1e-13:
		axis.Min, axis.Max = axis.Min/2, axis.Max*2
	}
	if fault != "" {
		return fmt.Errorf("the %s axis runs from %g to %g; %s", name, axis.Min, axis.Max, fault)
	}
	return nil
}

// spaceTicks gives the axis as many round ticks as fit along its length.
// Ticks that the user chose are left alone.
func spaceTicks(axis *plot.Axis, length vg.Length, horizontal bool) {
	chosen := axis.Tick.Marker
	for most := 9; most >= 2; most-- {
		switch marker := chosen.(type) {
		case ticks.Linear:
			axis.Tick.Marker = ticks.Linear{Most: most, Whole: marker.Whole}
		case ticks.Log, plot.LogTicks:
			axis.Tick.Marker = ticks.Log{Most: most}
		case plot.DefaultTicks:
			axis.Tick.Marker = ticks.Linear{Most: most}
			if isLog(axis) {
				axis.Tick.Marker = ticks.Log{Most: most}
			}
		default:
			return
		}
		if roomForLabels(axis, horizontal) <= length {
			return
		}
	}
}

func roomForLabels(axis *plot.Axis, horizontal bool) vg.Length {
	var count, widest vg.Length
	for _, tick := range axis.Tick.Marker.Ticks(axis.Min, axis.Max) {
		if !tick.IsMinor() {
			count++
			if horizontal {
				widest = max(widest, axis.Tick.Label.Width(tick.Label))
			}
		}
	}
	return count * (widest + 2*axis.Tick.Label.Font.Size)
}
