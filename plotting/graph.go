package plotting

import (
	"fmt"
	"image/color"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/planted/planted/plotting/internal/placement"
	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/partition"
)

const (
	maxDrawnVertices = 3000
	sampledVertices  = 1200 // of a larger graph, beside the wrong ones
	sampledWrong     = 300
	maxDrawnEdges    = 3000
	maxPullingEdges  = 60_000
)

// Graph returns a drawing of g with its vertices marked by label; labels may be
// nil. If truth is not nil, the groups are renamed to agree with it as well as
// they can, and the vertices that still differ get a ring.
//
// Up to 3,000 vertices are placed by their edges alone, so that drawings of one
// graph can be compared. A larger graph is shown by a sample of its vertices,
// placed by label. At most 3,000 edges are drawn.
func Graph(g *network.Graph, labels, truth []int) *Figure {
	labelled := labels != nil
	labels = labelsOf("Graph", g, labels)
	if len(truth) == len(labels) && truth != nil {
		labels = partition.Align(labels, truth)
	}
	wrong := differing("Graph", labels, truth)
	f := New().Size(5.6, 5.2)
	f.plot.HideAxes()
	if g.Order() == 0 {
		return f.Note("There is no data.")
	}
	rng := rand.New(rand.NewPCG(1, 1))
	if g.Order() <= maxDrawnVertices {
		edges := sampleEdges(g, maxPullingEdges, rng)
		f.addGraph(placement.ByForces(g.Order(), edges), edges, g.Size(), labels, wrong)
	} else {
		f.addGraphSample(g, labels, wrong, rng)
	}
	if !labelled && truth == nil {
		f.NoLegend()
	}
	return f
}

// labelsOf checks a graph and its labels, and takes nil for one group.
func labelsOf(function string, g *network.Graph, labels []int) []int {
	if g == nil {
		refuse("%s: the graph is nil", function)
	}
	if labels == nil {
		return make([]int, g.Order())
	}
	if len(labels) != g.Order() {
		refuse("%s: there are %d labels for %d vertices", function, len(labels), g.Order())
	}
	if v := slices.IndexFunc(labels, func(label int) bool { return label < 0 }); v >= 0 {
		refuse("%s: vertex %d has the label %d; labels count from 0", function, v, labels[v])
	}
	return labels
}

// addGraph draws vertices, and the first of edges, which are shuffled and stand for size in all.
func (f *Figure) addGraph(at []r2.Vec, edges [][2]int, size int, labels []int, wrong []bool) {
	edges = edges[:min(len(edges), maxDrawnEdges)]
	if len(edges) < size {
		f.Note(fmt.Sprintf("A random %d of the %d edges are drawn.", len(edges), size))
	}
	x, y := make([]float64, len(at)), make([]float64, len(at))
	for v, p := range at {
		x[v], y[v] = p.X, p.Y
	}
	f.add(&links{at, edges})
	f.addLabelled(x, y, labels, wrong)
}

// addGraphSample draws the ends of some random edges, and wrong vertices in preference to others.
func (f *Figure) addGraphSample(g *network.Graph, labels []int, wrong []bool, rng *rand.Rand) {
	var shown []int
	position := map[int]int{}
	show := func(v int) int {
		if _, ok := position[v]; !ok {
			position[v], shown = len(shown), append(shown, v)
		}
		return position[v]
	}
	edges := sampleEdges(g, sampledVertices/3, rng)
	for i, e := range edges {
		edges[i] = [2]int{show(e[0]), show(e[1])}
	}
	order := rng.Perm(g.Order())
	for _, v := range order {
		if len(shown) < sampledVertices {
			show(v)
		}
	}
	for _, v := range order {
		if wrong != nil && wrong[v] && len(shown) < sampledVertices+sampledWrong {
			show(v)
		}
	}
	shownLabels := pick(labels, shown)
	groups := partition.Canonical(shownLabels)
	at := placement.ByGroup(groups, partition.Sizes(groups), rng)
	f.keepDiscsRound(at)
	f.Note(fmt.Sprintf("A sample of %d of the %d vertices, placed by label.", len(shown), g.Order()))
	if wrong == nil {
		f.addGraph(at, edges, g.Size(), shownLabels, nil)
		return
	}
	shownWrong := pick(wrong, shown)
	f.addGraph(at, edges, g.Size(), shownLabels, shownWrong)
	f.legend[len(f.legend)-1].name = fmt.Sprintf("wrong: %d of %d (%d shown)", count(wrong), g.Order(), count(shownWrong))
}

// keepDiscsRound gives both axes one scale.
func (f *Figure) keepDiscsRound(at []r2.Vec) {
	x, y := noExtent(), noExtent()
	for _, p := range at {
		x.include(p.X)
		y.include(p.Y)
	}
	f.aspect = (y.high - y.low) / (x.high - x.low)
}

// sampleEdges returns at most limit distinct edges, uniformly chosen and shuffled.
func sampleEdges(g *network.Graph, limit int, rng *rand.Rand) [][2]int {
	var edges [][2]int
	var neighbors []int
	seen := 0
	for u := range g.Order() {
		neighbors = g.AppendNeighbors(neighbors[:0], u)
		first, _ := slices.BinarySearch(neighbors, u)
		for _, v := range neighbors[first:] {
			if seen++; seen <= limit {
				edges = append(edges, [2]int{u, v})
			} else if i := rng.IntN(seen); i < limit {
				edges[i] = [2]int{u, v}
			}
		}
	}
	rng.Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
	return edges
}

// links draws the edges of a graph.
type links struct {
	at    []r2.Vec
	edges [][2]int
}

// Plot implements plot.Plotter.
func (l *links) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	var lines [][]vg.Point
	for _, e := range l.edges {
		u, v := l.at[e[0]], l.at[e[1]]
		if onAxis(&p.X, min(u.X, v.X)) && onAxis(&p.Y, min(u.Y, v.Y)) {
			lines = append(lines, []vg.Point{{X: toX(u.X), Y: toY(u.Y)}, {X: toX(v.X), Y: toY(v.Y)}})
		}
	}
	style := draw.LineStyle{Color: color.NRGBA{R: 110, G: 110, B: 110, A: 130}, Width: 0.6}
	if len(l.edges) > 500 {
		style = draw.LineStyle{Color: color.NRGBA{R: 110, G: 110, B: 110, A: 70}, Width: 0.35}
	}
	drawLines(c, style, lines)
}
