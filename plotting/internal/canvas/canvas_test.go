package canvas

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/recorder"
)

func TestMathematicsHasGlyphsInGonumsFontToo(t *testing.T) {
	var buffer sfnt.Buffer
	for _, f := range []font.Font{Font(10), plot.DefaultFont} {
		face := font.DefaultCache.Lookup(f, 10)
		for _, r := range "αΔΣφρθ⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿᵀ₀₁₂₉ₙᵢⱼₖₚₓ∈ℝ⟨⟩∝⊗→∞≤≈√½−×†" {
			if findGlyph(&buffer, face.Face, r).index == 0 {
				t.Errorf("%c has no glyph", r)
			}
		}
		if len(outline(face, vg.Point{}, "\U0010fffd")) == 0 {
			t.Error("a missing character vanishes")
		}
	}
}

func TestVectorFormatsHoldOutlinesAndNoText(t *testing.T) {
	for format, c := range map[string]struct{ has, lacks string }{
		"svg": {`preserveAspectRatio="none" xlink:href="data:image/png;`, "<text"},
		"pdf": {"/Subtype /Image", "/Type /Font"},
	} {
		page, err := New(format, 100, 100, 72)
		if err != nil {
			t.Fatal(err)
		}
		page.FillString(font.DefaultCache.Lookup(Font(10), 10), vg.Point{}, "<script>Δ")
		page.DrawImage(vg.Rectangle{Max: vg.Point{X: 9, Y: 9}}, image.NewGray(image.Rect(0, 0, 1, 1)))
		var file bytes.Buffer
		if _, err := page.WriteTo(&file); err != nil {
			t.Fatal(err)
		}
		if text := file.String(); !strings.Contains(text, c.has) || strings.Contains(text, c.lacks) || strings.Contains(text, "script") {
			t.Errorf("the %s should hold %q, and neither %q nor the text", format, c.has, c.lacks)
		}
	}
}

type recordingPage struct {
	vg.CanvasWriterTo
	calls recorder.Canvas
}

func (p *recordingPage) SetColor(c color.Color) { p.calls.SetColor(c) }

func TestPDFGetsStraightColours(t *testing.T) {
	page := &recordingPage{}
	pdfCanvas{plain{CanvasWriterTo: page}}.SetColor(color.NRGBA{R: 255, A: 51})
	if r, _, _, a := page.calls.Actions[0].(*recorder.SetColor).Color.RGBA(); r>>8 != 255 || a>>8 != 51 {
		t.Errorf("red at a fifth of full opacity became %d at %d", r>>8, a>>8)
	}
}

func TestArcsStayOnTheirCircle(t *testing.T) {
	var arc vg.Path
	arc.Arc(vg.Point{}, 100, 1, -5)
	path := simplify(arc)
	for i, step := range path[1:] {
		middle := path[i].Pos.Add(step.Pos).Add(step.Control[0].Add(step.Control[1]).Scale(3)).Scale(1.0 / 8)
		if radius := math.Sqrt(float64(middle.Dot(middle))); math.Abs(radius-100) > 0.03 {
			t.Errorf("piece %d passes at the radius %v", i, radius)
		}
	}
	if end := path[len(path)-1].Pos; math.Abs(float64(end.Y)-100*math.Sin(-4)) > 1e-9 {
		t.Errorf("the arc ends at %v", end)
	}
}

func TestThePenLiftsOverUnreachablePoints(t *testing.T) {
	var path vg.Path
	for x, y := range []float64{math.NaN(), 1, 2, 1e300, 3, 4} {
		path.Line(vg.Point{X: vg.Length(x), Y: vg.Length(y)})
	}
	var steps []int
	for _, step := range simplify(path) {
		steps = append(steps, step.Type)
	}
	if want := []int{vg.MoveComp, vg.LineComp, vg.MoveComp, vg.LineComp}; !slices.Equal(steps, want) {
		t.Errorf("got the steps %v, want %v", steps, want)
	}
}
