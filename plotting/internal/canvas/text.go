package canvas

import (
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// Font returns DejaVu Sans, which has the Greek letters, subscripts,
// superscripts and mathematical signs that gonum's own fonts lack.
func Font(size vg.Length) font.Font { return font.From(dejaVu().Font, size) }

var dejaVu = sync.OnceValue(func() font.Face {
	parsed, err := sfnt.Parse(dejavusans.TTF)
	if err != nil {
		panic(err) // the font is compiled in
	}
	face := font.Face{Font: font.Font{Typeface: "DejaVu", Variant: "Sans"}, Face: parsed}
	font.DefaultCache.Add(font.Collection{face})
	return face
})

// outline returns the shape of one line of text whose baseline starts at at.
// A character that face lacks is taken from DejaVu Sans, and failing that is
// a box: it never vanishes.
func outline(face font.Face, at vg.Point, text string) vg.Path {
	var (
		path     vg.Path
		buffer   sfnt.Buffer
		previous glyph
	)
	for _, r := range text {
		g := findGlyph(&buffer, face.Face, r)
		em := fixed.Int26_6(g.font.UnitsPerEm())
		scale := face.Font.Size / vg.Length(em)
		if previous.font == g.font {
			if kern, err := g.font.Kern(&buffer, previous.index, g.index, em, xfont.HintingNone); err == nil {
				at.X += vg.Length(kern) * scale
			}
		}
		if segments, err := g.font.LoadGlyph(&buffer, g.index, em, nil); err == nil {
			trace(&path, segments, at, scale)
		}
		if advance, err := g.font.GlyphAdvance(&buffer, g.index, em, xfont.HintingNone); err == nil {
			at.X += vg.Length(advance) * scale
		}
		previous = g
	}
	return path
}

type glyph struct {
	font  *sfnt.Font
	index sfnt.GlyphIndex // 0 is the font's box
}

func findGlyph(buffer *sfnt.Buffer, preferred *sfnt.Font, r rune) glyph {
	if r == '\t' {
		r = ' '
	}
	if index, err := preferred.GlyphIndex(buffer, r); err == nil && index != 0 {
		return glyph{preferred, index}
	}
	index, _ := dejaVu().Face.GlyphIndex(buffer, r) // the box, on failure
	return glyph{dejaVu().Face, index}
}

func trace(path *vg.Path, segments sfnt.Segments, origin vg.Point, scale vg.Length) {
	for _, segment := range segments {
		var p [3]vg.Point
		for i, arg := range segment.Args {
			p[i] = origin.Add(vg.Point{X: vg.Length(arg.X) * scale, Y: -vg.Length(arg.Y) * scale})
		}
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(p[0])
		case sfnt.SegmentOpLineTo:
			path.Line(p[0])
		case sfnt.SegmentOpQuadTo:
			path.QuadTo(p[0], p[1])
		case sfnt.SegmentOpCubeTo:
			path.CubeTo(p[0], p[1], p[2])
		}
	}
}
