package sbm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/network"
)

// maxDensity is the density above which the paper turns to the complement.
const maxDensity = 2.0 / 3

// view is a graph, or its complement if that is much sparser. In a nearly
// complete graph the signal lies in the missing edges, and the slightest
// imbalance of the sides would outvote it.
type view struct {
	*csr.Graph
	sign Direction // times a direction in the graph gives that in the view, and back
}

func newView(g *network.Graph) view {
	rows := (*csr.Graph)(g)
	if rows.Density() > maxDensity {
		return view{rows.Complement(), -1}
	}
	return view{rows, 1}
}

// split is a labeling of a view by sides, +1 and −1.
type split struct {
	sides     []int8
	sums      []int32 // of sides over each vertex's neighbours
	direction Direction
}

func newSplit(g *csr.Graph, sides []int8, direction Direction) split {
	return split{sides, neighborSums(g, sides), direction}
}

func neighborSums(g *csr.Graph, sides []int8) []int32 {
	sums := make([]int32, len(sides))
	csr.Sum(g, sums, sides)
	return sums
}

func toSides(labels []int, n int) ([]int8, error) {
	if len(labels) != n {
		return nil, fmt.Errorf("sbm: labels has length %d, want one for each of the %d vertices", len(labels), n)
	}
	sides := make([]int8, n)
	for v, label := range labels {
		if label != 0 && label != 1 {
			return nil, fmt.Errorf("sbm: labels[%d] is %d, want 0 or 1", v, label)
		}
		sides[v] = int8(2*label - 1)
	}
	return sides, nil
}

// tally counts the edges and the pairs of vertices within the sides and across them.
type tally struct{ edgesWithin, pairsWithin, edgesAcross, pairsAcross int }

func (s split) tally(g *csr.Graph) tally {
	n, agreement, imbalance := len(s.sides), 0, 0
	for v, side := range s.sides {
		agreement += int(side) * int(s.sums[v])
		imbalance += int(side)
	}
	cut, pairs := (2*g.Size()-agreement)/4, (n*n-imbalance*imbalance)/4
	return tally{g.Size() - cut, n*(n-1)/2 - pairs, cut, pairs}
}

func (t tally) direction() Direction {
	if float64(t.edgesWithin)*float64(t.pairsAcross) < float64(t.edgesAcross)*float64(t.pairsWithin) {
		return Disassortative
	}
	return Assortative
}

// logLikelihood is that of the best p and q for the sides.
func (t tally) logLikelihood() float64 {
	term := func(count, of int) float64 {
		if count == 0 {
			return 0
		}
		return float64(count) * math.Log(float64(count)/float64(of))
	}
	return term(t.edgesWithin, t.pairsWithin) + term(t.pairsWithin-t.edgesWithin, t.pairsWithin) +
		term(t.edgesAcross, t.pairsAcross) + term(t.pairsAcross-t.edgesAcross, t.pairsAcross)
}

// estimate translates a split of the view into an estimate for the graph.
func (g view) estimate(method string, s split) *Estimate {
	t := s.tally(g.Graph)
	e := &Estimate{Labels: make([]int, len(s.sides)), Method: method, Direction: g.sign * s.direction, Cut: t.edgesAcross}
	var isolated []int
	for v, side := range s.sides {
		e.Labels[v] = int(side+1) / 2
		if g.Degree(v) == 0 {
			isolated = append(isolated, v)
		}
	}
	reason := "isolated vertices"
	if g.sign < 0 {
		e.Cut, reason = t.pairsAcross-t.edgesAcross, "vertices joined to all others"
	}
	e.markArbitrary(isolated, reason)
	return e
}

// halve returns +1 for the half of the vertices with the greatest scores, and −1
// for the rest. Ties are drawn by lot, so that the vertices' order gives no
// help. The middle one of an odd number goes by the sign of its score.
func halve(scores []float64, rng *rand.Rand) []int8 {
	n := len(scores)
	sides := make([]int8, n)
	if n == 0 {
		return sides
	}
	median, wanted := nthSmallest(slices.Clone(scores), n/2), n/2
	if n%2 == 1 && median > 0 {
		wanted++
	}
	var tied []int
	for v, score := range scores {
		sides[v] = -1
		if score > median {
			sides[v], wanted = 1, wanted-1
		} else if score == median {
			tied = append(tied, v)
		}
	}
	for _, i := range rng.Perm(len(tied))[:wanted] {
		sides[tied[i]] = 1
	}
	return sides
}

// nthSmallest returns what x[k] would be if x were sorted. It reorders x.
func nthSmallest(x []float64, k int) float64 {
	for len(x) > 1 {
		a, b, c := x[0], x[len(x)/2], x[len(x)-1]
		pivot := max(min(a, b), min(max(a, b), c))
		below := moveToFront(x, pivot)
		if k < below {
			x = x[:below]
			continue
		}
		atMost := below + moveToFront(x[below:], math.Nextafter(pivot, math.Inf(1)))
		if k < atMost {
			return pivot
		}
		x, k = x[atMost:], k-atMost
	}
	return x[0]
}

// moveToFront puts the values below limit first, and returns their number.
func moveToFront(x []float64, limit float64) (count int) {
	for i, value := range x {
		x[i], x[count] = x[count], value
		step := 0 // compiles without a branch
		if value < limit {
			step = 1
		}
		count += step
	}
	return count
}
