package plotting

import (
	"image"
	"image/color"
	imagedraw "image/draw"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// Past these limits a layer is drawn as an image, so that the size of a file
// and the time to show it stop growing with the data.
const (
	maxVectorMarkers    = 5000
	maxVectorLinePoints = 10000
	maxVectorLineLength = 1000 * vg.Inch

	rasterDPI = 300
)

// drawMarkers draws a glyph at each point that lies in c.
func drawMarkers(c draw.Canvas, glyph draw.GlyphStyle, points []vg.Point) {
	if len(points) <= maxVectorMarkers {
		for _, point := range points {
			c.DrawGlyph(glyph, point)
		}
		return
	}
	crowd := newCrowd(c, glyph)
	for _, point := range points {
		if c.Contains(point) {
			crowd.mark(crowd.pixel(point))
		}
	}
	crowd.draw()
}

// drawLines draws the parts of the lines that lie in c.
func drawLines(c draw.Canvas, style draw.LineStyle, lines [][]vg.Point) {
	lines = c.ClipLinesXY(lines...)
	points, length := 0, 0.0
	for _, line := range lines {
		points += len(line)
		for i := 1; i < len(line); i++ {
			length += math.Hypot(float64(line[i].X-line[i-1].X), float64(line[i].Y-line[i-1].Y))
		}
	}
	// Each dash is drawn apart, so for dashed lines it is the length that costs.
	if points <= maxVectorLinePoints && (style.Dashes == nil || vg.Length(length) <= maxVectorLineLength) {
		c.StrokeLines(style, lines...)
		return
	}
	crowd := newCrowd(c, draw.GlyphStyle{Color: style.Color, Radius: style.Width / 2, Shape: shapes[0]})
	for _, line := range lines {
		crowd.markLine(line)
	}
	crowd.draw()
}

// crowd stamps one glyph on a set of pixels, once each.
type crowd struct {
	canvas        draw.Canvas // the data area, with room for glyphs on its edge
	stamp         image.Image
	width, height int
	marked        []bool
}

func newCrowd(c draw.Canvas, glyph draw.GlyphStyle) *crowd {
	reach := 1.6*glyph.Radius + 0.6
	stamp := vgimg.NewWith(vgimg.UseWH(2*reach, 2*reach), vgimg.UseDPI(rasterDPI), vgimg.UseBackgroundColor(color.Transparent))
	stampCanvas := draw.New(stamp)
	stampCanvas.DrawGlyph(glyph, stampCanvas.Center())

	c = draw.Crop(c, -reach, reach, -reach, reach)
	width, height := rasterSize(c)
	return &crowd{canvas: c, stamp: stamp.Image(), width: width, height: height, marked: make([]bool, width*height)}
}

func rasterSize(c draw.Canvas) (width, height int) {
	return int(math.Ceil(c.Size().X.Dots(rasterDPI))), int(math.Ceil(c.Size().Y.Dots(rasterDPI)))
}

func (c *crowd) pixel(p vg.Point) (x, y float64) {
	size := c.canvas.Size()
	return float64((p.X-c.canvas.Min.X)/size.X) * float64(c.width), float64((c.canvas.Max.Y-p.Y)/size.Y) * float64(c.height)
}

func (c *crowd) mark(x, y float64) {
	if x >= 0 && y >= 0 && x < float64(c.width) && y < float64(c.height) {
		c.marked[int(y)*c.width+int(x)] = true
	}
}

// markLine draws each run of points within one column of pixels as a single stroke.
func (c *crowd) markLine(line []vg.Point) {
	const pixel = vg.Inch / rasterDPI
	for len(line) > 1 {
		low, high, next := line[0], line[0], 1
		for ; next < len(line)-1 && max(line[next].X-low.X, low.X-line[next].X) < pixel; next++ {
			low.Y, high.Y = min(low.Y, line[next].Y), max(high.Y, line[next].Y)
		}
		c.markSegment(low, high)
		c.markSegment(line[next-1], line[next])
		line = line[next:]
	}
}

func (c *crowd) markSegment(from, to vg.Point) {
	x, y := c.pixel(from)
	endX, endY := c.pixel(to)
	steps := min(math.Ceil(max(math.Abs(endX-x), math.Abs(endY-y), 1)), float64(c.width+c.height))
	dx, dy := (endX-x)/steps, (endY-y)/steps
	for i := 0.0; i <= steps; i++ {
		c.mark(x+i*dx, y+i*dy)
	}
}

func (c *crowd) draw() {
	img := image.NewRGBA(image.Rect(0, 0, c.width, c.height))
	box := c.stamp.Bounds().Sub(c.stamp.Bounds().Max.Div(2))
	for i, marked := range c.marked {
		if marked {
			imagedraw.Draw(img, box.Add(image.Pt(i%c.width, i/c.width)), c.stamp, image.Point{}, imagedraw.Over)
		}
	}
	c.canvas.DrawImage(c.canvas.Rectangle, img)
}
