package sbm

import (
	"cmp"
	"fmt"

	"github.com/planted/planted/stdlib/internal/bisection"
	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/partition"
	"github.com/planted/planted/stdlib/sbm/internal/blockfit"
)

// maxDensity is the density above which the paper turns to the complement.
const maxDensity = 2.0 / 3

// view is a graph, or its complement if that is much sparser. In a nearly
// complete graph the signal lies in the missing edges, and the slightest
// imbalance of the sides would outvote it.
type view struct {
	*csr.Graph
	source *network.Graph
	sign   int // times a direction in the graph gives that in the view, and back
}

func newView(g *network.Graph) view {
	rows := (*csr.Graph)(g)
	if rows.Density() > maxDensity && !rows.Weighted() {
		return view{rows.Complement(), g, -1}
	}
	return view{rows, g, 1}
}

// toSides gives an unknown label the side 0.
func toSides(labels []int, n int, unknownAllowed bool) ([]int8, error) {
	if len(labels) != n {
		return nil, fmt.Errorf("sbm: labels has length %d, want one for each of the %d vertices", len(labels), n)
	}
	sides := make([]int8, n)
	for v, label := range labels {
		if label == partition.Unknown && unknownAllowed {
			continue
		}
		if label != 0 && label != 1 {
			return nil, fmt.Errorf("sbm: labels[%d] is %d, want 0 or 1", v, label)
		}
		sides[v] = int8(2*label - 1)
	}
	return sides, nil
}

// direction translates a direction in the graph.
func (g view) direction(d Direction) int { return g.sign * int(d) }

// estimate translates a split of the view into an estimate for the graph.
func (g view) estimate(method string, s bisection.Split) *Estimate {
	t := s.Tally(g.Graph)
	e := &Estimate{Labels: make([]int, len(s.Sides)), Method: method, Direction: Direction(g.sign * s.Direction), Cut: t.EdgesAcross}
	var isolated []int
	for v, side := range s.Sides {
		e.Labels[v] = int(side+1) / 2
		if g.Degree(v) == 0 {
			isolated = append(isolated, v)
		}
	}
	reason := "isolated vertices"
	if g.sign < 0 {
		e.Cut, reason = t.PairsAcross-t.EdgesAcross, "vertices joined to all others"
	}
	e.markArbitrary(isolated, reason)
	e.describe(g.source)
	if g.Weighted() {
		e.judge(saving(g.Graph, e.Labels))
	} else if len(e.Labels) > 1 {
		e.judge(t.Saving(len(e.Labels)))
	}
	return e
}

// split translates labels and a direction for the graph into a split of the view.
func (g view) split(labels []int, direction Direction) (bisection.Split, error) {
	sides, err := toSides(labels, g.Order(), false)
	if err != nil {
		return bisection.Split{}, err
	}
	s := bisection.NewSplit(g.Graph, sides, 0)
	shown := s.Tally(g.Graph).Direction()
	if g.Weighted() {
		fit, _ := blockfit.Judge(g.Graph, labels)
		shown = fit.Direction
	}
	s.Direction = cmp.Or(g.direction(direction), shown)
	return s, nil
}
