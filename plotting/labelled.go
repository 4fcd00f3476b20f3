package plotting

import (
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/plot/vg/draw"
)

// addLabelled adds a marker at each (x, y) in the style of its label, and a
// ring around those that are wrong. With no truth to judge by, wrong is nil.
func (f *Figure) addLabelled(x, y []float64, labels []int, wrong []bool) {
	members := map[int][]int{}
	var mistakes []int
	for i, label := range labels {
		if label < 0 {
			refuse("vertex %d has the label %d; labels count from 0", i, label)
		}
		members[label] = append(members[label], i)
		if wrong != nil && wrong[i] {
			mistakes = append(mistakes, i)
		}
	}
	radius := markerRadius(len(labels))
	for _, label := range slices.Sorted(maps.Keys(members)) {
		group := f.newSeries(pick(x, members[label]), pick(y, members[label]))
		group.glyph = seriesGlyph(label, radius)
		f.add(group)
		f.legend.add(fmt.Sprintf("label %d", label), group)
	}
	f.styles = len(members)
	if wrong != nil {
		ring := draw.GlyphStyle{Color: ink, Radius: radius + 2.5, Shape: shapes[0]}
		rings := &series{x: pick(x, mistakes), y: pick(y, mistakes), glyph: hollow(ring)}
		f.add(rings)
		f.legend.add(fmt.Sprintf("wrong: %d of %d", len(mistakes), len(labels)), rings)
	}
}

func pick[T any](values []T, at []int) []T {
	picked := make([]T, len(at))
	for i, j := range at {
		picked[i] = values[j]
	}
	return picked
}
