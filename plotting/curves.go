package plotting

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg/draw"

	"github.com/planted/planted/stdlib/experiment"
)

// curveChart returns empty axes for curves, with a note if any was cut short.
func curveChart(function, yLabel string, curves []*experiment.Curve) *Figure {
	if i := slices.Index(curves, nil); i >= 0 {
		refuse("%s: curve %d is nil", function, i)
	}
	var axes []string
	f := New().YLabel(yLabel)
	for _, curve := range curves {
		if curve.Axis != "" && !slices.Contains(axes, curve.Axis) {
			axes = append(axes, curve.Axis)
		}
		for _, point := range curve.Points {
			f.x.include(point.X)
		}
	}
	f.styles = len(curves)
	f.noteUnfinished(curves)
	f.fitAxes()
	return f.XLabel(cmp.Or(strings.Join(axes, "; "), "x"))
}

func (f *Figure) noteUnfinished(curves []*experiment.Curve) {
	var finished, planned int
	for _, curve := range curves {
		for _, point := range curve.Points {
			finished, planned = finished+point.Trials, planned+max(curve.Trials, point.Trials)
		}
	}
	if finished < planned {
		f.Note(fmt.Sprintf("Partial result: %d of %d trials.", finished, planned))
	} else if finished == 0 {
		f.Note("There is no data.")
	}
}

// tried returns the points that have trials, from left to right.
func tried(curve *experiment.Curve) []experiment.Point {
	points := slices.DeleteFunc(slices.Clone(curve.Points), func(p experiment.Point) bool { return p.Trials == 0 })
	slices.SortStableFunc(points, func(a, b experiment.Point) int { return cmp.Compare(a.X, b.X) })
	return points
}

func curveName(curves []*experiment.Curve, i int) string {
	if len(curves) == 1 {
		return cmp.Or(curves[i].Name, "simulation")
	}
	return cmp.Or(curves[i].Name, fmt.Sprint("curve ", i+1))
}

func errorBars(i int) *spans {
	return &spans{style: draw.LineStyle{Color: seriesColor(i), Width: 0.8}, caps: true}
}

// thinLine joins the points of the i-th curve without drawing the eye.
func thinLine(i int) draw.LineStyle { return draw.LineStyle{Color: seriesColor(i), Width: 0.7} }
