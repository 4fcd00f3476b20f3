package plotting

import (
	"fmt"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// Figure is one chart, or a grid of them. Its methods change it and return it,
// so that calls can be chained. It is not safe to change a figure concurrently.
type Figure struct {
	plot          *plot.Plot // of a grid, holds only the title
	width, height vg.Length
	dpi           int

	x, y   extent
	series []*series // the user's numbers, for counting those that cannot be drawn
	styles int       // how many styles the user's own series have taken
	legend legend
	notes  []string
	bar    *colorBar
	aspect float64 // height over width of the data area; 0 fills the figure

	name     func(string) // puts the latest series in the legend
	binEdges []float64    // of the latest histogram

	panels  []*Figure
	columns int
}

// New returns a figure with empty axes, to which series can be added.
func New() *Figure {
	f := FromPlot(styledPlot())
	f.fitAxes()
	return f
}

// FromPlot returns a figure that draws p, with the same picture in every format.
func FromPlot(p *plot.Plot) *Figure {
	if p == nil {
		refuse("the plot is nil")
	}
	f := &Figure{plot: p, width: 6.4 * vg.Inch, height: 4.4 * vg.Inch, dpi: 300, x: noExtent(), y: noExtent()}
	f.x.include(p.X.Min, p.X.Max)
	f.y.include(p.Y.Min, p.Y.Max)
	return f
}

// Plot returns the gonum plot underneath; changes to it show in the figure.
// It panics for a grid of panels, each of which has its own.
func (f *Figure) Plot() *plot.Plot {
	f.needAxes("Plot")
	return f.plot
}

// Title sets the text above the figure.
func (f *Figure) Title(text string) *Figure {
	f.plot.Title.Text = text
	return f
}

// XLabel sets the name of the horizontal axis, in every panel.
func (f *Figure) XLabel(text string) *Figure {
	return f.eachChart(func(f *Figure) { f.plot.X.Label.Text = text })
}

// YLabel sets the name of the vertical axis, in every panel.
func (f *Figure) YLabel(text string) *Figure {
	return f.eachChart(func(f *Figure) { f.plot.Y.Label.Text = text })
}

// Note adds a line of small print under the figure.
func (f *Figure) Note(text string) *Figure {
	f.notes = append(f.notes, text)
	return f
}

// Size sets the width and height in inches, each from 1 to 40.
func (f *Figure) Size(width, height float64) *Figure {
	if !(min(width, height) >= 1 && max(width, height) <= maxInches) {
		refuse("the size is %v by %v; it is in inches, each from 1 to %d", width, height, maxInches)
	}
	f.width, f.height = vg.Length(width)*vg.Inch, vg.Length(height)*vg.Inch
	return f
}

// DPI sets the dots per inch of a saved PNG, from 30 to 1200. The default is 300.
func (f *Figure) DPI(dots int) *Figure {
	if dots < 30 || dots > 1200 {
		refuse("the resolution is %d dots per inch; it must be from 30 to 1200", dots)
	}
	f.dpi = dots
	return f
}

// String describes the figure in a line, for where pictures cannot be shown.
func (f *Figure) String() string {
	var parts []string
	if title := f.plot.Title.Text; title != "" {
		parts = append(parts, title)
	}
	if x, y := f.plot.X.Label.Text, f.plot.Y.Label.Text; x != "" && y != "" {
		parts = append(parts, y+" against "+x)
	}
	if f.panels != nil {
		parts = append(parts, fmt.Sprintf("%d panels", len(f.panels)))
	}
	if parts == nil {
		return "[figure]"
	}
	return "[figure: " + strings.Join(parts, "; ") + "]"
}

func (f *Figure) eachChart(change func(*Figure)) *Figure {
	if f.panels == nil {
		change(f)
	}
	for _, panel := range f.panels {
		panel.eachChart(change)
	}
	return f
}

func (f *Figure) needAxes(method string) {
	if f.panels != nil {
		refuse("%s was called on a grid of panels; call it on one of the panels", method)
	}
}

// add draws layers over the earlier ones, and fits the axes to f.x and f.y.
func (f *Figure) add(layers ...plot.Plotter) {
	f.plot.Add(layers...)
	f.fitAxes()
}

func refuse(format string, args ...any) {
	panic(fmt.Errorf("plotting: "+format, args...))
}
