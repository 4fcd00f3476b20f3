package plotting

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/planted/planted/stdlib/experiment"
)

func picture(f *Figure) image.Image {
	return must(png.Decode(bytes.NewReader(must(f.DPI(100).Encode("png")))))
}

// boxOf returns the smallest rectangle that holds the pixels of an area that match.
func boxOf(img image.Image, area image.Rectangle, matches func(color.NRGBA) bool) (box image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if matches(color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA)) {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

// footerText returns the figure's legend and notes.
func footerText(f *Figure) string {
	lines := f.footer(1000).notes
	for _, entry := range f.legend {
		lines = append(lines, entry.name)
	}
	return strings.Join(lines, "\n")
}

func TestAwkwardNumbersGiveAChart(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, y := range [][]float64{
		{}, {0}, {-3, -3}, {nan, nan}, {1, inf, -inf, nan, 2}, {1, math.Nextafter(1, 2)}, {5e-324, 1e-320},
		{-1e299, 1e299}, {1e-300, 1e299}, {1e15, 1e15 + 200}, {1, 1 + 2e-13},
	} {
		figures := []*Figure{Line(nil, y), Scatter(y, y).LogX().LogY(), Histogram(y).Histogram(y), Histogram(y, 3).LogY()}
		if len(y) > 0 {
			labels := make([]int, len(y))
			figures = append(figures, Heatmap(mat.NewVecDense(len(y), y)), Margins(y, labels, labels))
		}
		for i, figure := range figures {
			if _, err := figure.Size(4, 3).DPI(30).Encode("png"); err != nil {
				t.Errorf("chart %d of %v: %v", i, y, err)
			}
		}
	}
}

func TestWhatIsNotDrawnIsCounted(t *testing.T) {
	none := &experiment.Curve{Trials: 5, Points: []experiment.Point{{X: 1, Rate: math.NaN()}}}
	open := &experiment.Curve{
		Trials: 4, Points: []experiment.Point{{X: 1, Trials: 4, Exact: 1, Undecided: 2, Rate: 0.25, High: 1}, {X: 2, Trials: 1}},
		Threshold: &experiment.Threshold{X: 100},
	}
	for want, figure := range map[string]*Figure{
		"NaN or infinite: 1 of 3 points": Line(nil, []float64{1, math.NaN(), 3}),
		"on a log axis: 2 of 3 points":   Scatter(nil, []float64{0, -1, 3}).LogY(),
		"NaN or infinite: 1 of 2 values": Histogram([]float64{1, math.Inf(1)}),
		"There is no data":               Recovery(),
		"Partial result: 0 of 5":         ErrorRate(none),
		"Partial result: 0 of 5 trials":  Phase(&experiment.Diagram{X: []float64{1}, Y: []float64{1}, Rows: []*experiment.Curve{none}}),
		"Partial result: 5 of 8":         Recovery(open),
		"undecided (2 trials)":           Recovery(open, none),
		"100 (not proved), off the":      Recovery(open),
		"second":                         Line(nil, []float64{1}).Named("a").HLine(0).Named("b").Legend("", "second"),
		"block of 2×1":                   Heatmap(mat.NewVecDense(501, nil)),
		"wrong: 2 of 2":                  Observations(mat.NewDense(2, 3, nil), []int{0, 1}, []int{1, 0}),
		"Align, 0 would be wrong":        Observations(mat.NewDense(2, 1, nil), []int{0, 1}, []int{1, 0}),
	} {
		if _, err := figure.DPI(30).Encode("png"); err != nil || !strings.Contains(footerText(figure), want) {
			t.Errorf("the footer is %q (%v); it should say %q", footerText(figure), err, want)
		}
	}
}

func TestPlotsThatWouldHangOrPanicGiveAnError(t *testing.T) {
	own := func(change func(*plot.Plot)) *Figure {
		p := plot.New()
		p.Add(must(plotter.NewLine(plotter.XYs{{X: 0, Y: 0}, {X: 1, Y: 1}})))
		change(p)
		return FromPlot(p)
	}
	for want, figure := range map[string]*Figure{
		"x axis runs from NaN":  own(func(p *plot.Plot) { p.X.Min = math.NaN() }),
		"rescale the data":      Line(nil, []float64{-1e308, 1e308}),
		"must be positive":      own(func(p *plot.Plot) { p.Y.Scale = plot.LogScale{} }),
		"greater than 0":        own(func(p *plot.Plot) { p.Y.Scale, p.Y.Min = plot.LogScale{}, 0.5 }),
		"panel 1: the y axis":   Panels(2, New(), New().YLim(0, 1).LogY()),
		"no room for the data":  New().Title(strings.Repeat("word ", 100)).Size(2, 1),
		"lower its Size or DPI": New().Size(40, 40).DPI(1200),
	} {
		if _, err := figure.Encode("svg"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	uncounted := &experiment.Curve{Points: []experiment.Point{{Trials: 1, ErrorShare: experiment.Mean{Value: math.NaN()}}}}
	for want, call := range map[string]func(){
		"x has 1 values and y has 0": func() { Line([]float64{1}, nil) },
		"XLim(NaN, 1)":               func() { New().XLim(math.NaN(), 1) },
		"it is in inches":            func() { New().Size(800, 600) },
		"curve 0 is nil":             func() { Recovery(nil) },
		"did not count":              func() { ErrorRate(uncounted) },
		"0 labels for 2 rows":        func() { Observations(mat.NewDense(2, 2, nil), nil, nil) },
		"the matrix is nil":          func() { Heatmap(nil) },
		"bins is [0]":                func() { Histogram(nil, 0) },
		"on one of the panels":       func() { Panels(1, New()).Line(nil, nil) },
		"no colour bar":              func() { New().ColorLim(0, 1) },
	} {
		func() {
			defer func() {
				if err, _ := recover().(error); err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("got the panic %v, want an error with %q", err, want)
				}
			}()
			call()
		}()
	}
}

func TestAFailedSaveKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chart.SVG")
	if err := New().Save(path); err != nil {
		t.Fatal(err)
	}
	before := must(os.ReadFile(path))
	if err := New().YLim(0, 1).LogY().Save(path); err == nil || !bytes.Equal(must(os.ReadFile(path)), before) {
		t.Errorf("the error is %v, or the file changed", err)
	}
	if err := New().Save(path + ".txt"); err == nil || !strings.Contains(err.Error(), "png, svg or pdf") {
		t.Errorf("saving as text gives %v", err)
	}
}

func TestHeatmapHasRowZeroOnTop(t *testing.T) {
	img := picture(Heatmap(mat.NewDense(2, 2, []float64{0, math.NaN(), 0, 0})))
	size := img.Bounds().Size()
	cells := image.Rect(size.X/5, 0, size.X*3/4, size.Y*3/4) // without the text, whose smoothed edges are grey too
	if grey := boxOf(img, cells, func(c color.NRGBA) bool { return c == missingColor }); grey.Empty() || grey.Max.Y > size.Y/2 || grey.Min.X < size.X/3 {
		t.Errorf("the entry (0, 1) is at %v in %v", grey, img.Bounds())
	}
}

func TestCrowdsAreDrawnWhereVectorsWouldBe(t *testing.T) {
	for name, chart := range map[string]func(x, y []float64) *Figure{"Line": Line, "Scatter": Scatter} {
		var boxes []image.Rectangle
		var sizes []int
		for _, n := range []int{maxVectorMarkers, 200_000} {
			x := floats.Span(make([]float64, n), 0.1, 0.4)
			figure := chart(x, x).XLim(0, 1).YLim(0, 1).Size(3, 3)
			img := picture(figure)
			boxes = append(boxes, boxOf(img, img.Bounds(), func(c color.NRGBA) bool { return int(c.B) > int(c.R)+80 }))
			sizes = append(sizes, len(must(figure.Encode("svg"))))
		}
		if boxes[0].Empty() || !boxes[1].In(boxes[0].Inset(-2)) || !boxes[0].In(boxes[1].Inset(-2)) || sizes[1] > sizes[0] {
			t.Errorf("%s: few and many points cover %v, in %v bytes", name, boxes, sizes)
		}
	}
}

func TestHistogramsCountEveryValueInItsBin(t *testing.T) {
	rng := experiment.Rand(1)
	for range 300 {
		scale, shift := math.Pow(10, float64(rng.IntN(13)-6)), float64(rng.IntN(3)*100)
		values := make([]float64, 2+rng.IntN(300))
		for i := range values {
			values[i] = scale * (shift + math.Round(10*rng.NormFloat64())/10)
		}
		slices.Sort(values)
		own := binEdges(values, nil)
		for _, edges := range [][]float64{own, binEdges(values, []int{7}), extendEdges(own, values[0]-scale, values[len(values)-1]+scale)} {
			if edges == nil {
				continue
			}
			want := make([]float64, len(edges)-1)
			for _, v := range values {
				for i := range want {
					if edges[i] <= v && (v < edges[i+1] || v == edges[i+1] && i == len(want)-1) {
						want[i]++
					}
				}
			}
			if got := countBins(values, edges); !slices.Equal(got, want) || floats.Sum(want) != float64(len(values)) {
				t.Fatalf("the edges %v give %v for %d values, want %v", edges, got, len(values), want)
			}
		}
	}
}

func TestPrincipalPlaneIgnoresUnits(t *testing.T) {
	obs, _, _ := clusters(50, 4)
	want, _ := principalPlane(obs)
	obs.Apply(func(_, j int, v float64) float64 { return v*math.Pow(1000, float64(j)) + 7 }, obs)
	if got, _ := principalPlane(obs); !mat.EqualApprox(got, want, 1e-9) {
		t.Error("rescaling the columns moves the points")
	}
}

func TestEvenOddsMatchesTheClosedForm(t *testing.T) {
	curve := &experiment.Curve{Forecast: coinStudy("", 1000, 0).Forecast}
	if got := evenOdds(curve, []float64{3, 5, 7}, true); math.Abs(got-5.921) > 0.01 {
		t.Errorf("got %v, want 5.921", got)
	}
	if got := evenOdds(curve, []float64{7, 8}, true); !math.IsNaN(got) {
		t.Errorf("got %v for a grid past the crossing", got)
	}
}
