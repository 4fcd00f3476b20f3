package canvas

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// simplify returns a copy of path made of lines and cubic curves, since the
// PDF canvas misdraws arcs and quadratic curves. It lifts the pen over points
// that are NaN or far off the page, which would stall the rasteriser.
func simplify(path vg.Path) vg.Path {
	pen := pen{path: make(vg.Path, 0, len(path))}
	for _, step := range path {
		switch {
		case step.Type == vg.CloseComp:
			if pen.down {
				pen.path.Close()
			}
		case !reachable(step.Pos):
			pen.down = false
		case step.Type == vg.ArcComp:
			pen.arc(step)
		case step.Type == vg.CurveComp && pen.down:
			pen.curve(step.Control, step.Pos)
		default:
			pen.down = pen.down && step.Type != vg.MoveComp
			pen.lineTo(step.Pos)
		}
	}
	return pen.path
}

func reachable(p vg.Point) bool {
	const far = 1e5
	return math.Abs(float64(p.X)) < far && math.Abs(float64(p.Y)) < far
}

func onlyLines(path vg.Path) bool {
	return !slices.ContainsFunc(path, func(step vg.PathComp) bool { return step.Type != vg.LineComp })
}

type pen struct {
	path vg.Path
	at   vg.Point
	down bool
}

func (p *pen) lineTo(to vg.Point) {
	switch {
	case !p.down:
		p.path.Move(to)
	case to != p.at:
		p.path.Line(to)
	}
	p.at, p.down = to, true
}

func (p *pen) curve(control []vg.Point, to vg.Point) {
	if len(control) == 1 {
		pull := control[0].Scale(2.0 / 3)
		control = []vg.Point{p.at.Scale(1.0 / 3).Add(pull), to.Scale(1.0 / 3).Add(pull)}
	}
	p.path.CubeTo(control[0], control[1], to)
	p.at = to
}

// arc draws one cubic curve per quarter turn.
func (p *pen) arc(arc vg.PathComp) {
	spoke := func(angle float64) vg.Point {
		sin, cos := math.Sincos(angle)
		return vg.Point{X: arc.Radius * vg.Length(cos), Y: arc.Radius * vg.Length(sin)}
	}
	sweep := max(-2*math.Pi, min(arc.Angle, 2*math.Pi))
	pieces := math.Ceil(math.Abs(sweep) / (math.Pi / 2))
	turn := sweep / pieces
	reach := vg.Length(4.0 / 3 * math.Tan(turn/4))
	p.lineTo(arc.Pos.Add(spoke(arc.Start)))
	for i := 0.0; i < pieces; i++ {
		from := arc.Start + i*turn
		end := arc.Pos.Add(spoke(from + turn))
		p.curve([]vg.Point{
			p.at.Add(spoke(from + math.Pi/2).Scale(reach)),
			end.Sub(spoke(from + turn + math.Pi/2).Scale(reach)),
		}, end)
	}
}
