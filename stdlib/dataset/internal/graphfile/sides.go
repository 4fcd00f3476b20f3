package graphfile

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/planted/planted/stdlib/dataset/internal/message"
)

var unnamedSides = [2]string{"left", "right"}

// markSides gives the first vertices the one side as an attribute, and the rest the other.
func (b *graphBuilder) markSides(sides [2]string, left int) {
	b.setDefault("side", sides[1])
	for v := range int32(left) {
		b.setAttribute(v, "side", sides[0])
	}
}

// The first line of a file of the KONECT collection says what kind of graph it holds.
var (
	bipartiteMark = regexp.MustCompile(`^\s*% *bip\b`)
	directedMark  = regexp.MustCompile(`^\s*% *asym\b`)
	oneSideMark   = regexp.MustCompile(`^\s*% *a?sym\b`)
)

// A comment that uses the word settles nothing: a bipartite projection has one side.
var bipartiteComment = regexp.MustCompile(`(?i)^\s*([%#].*\n)*[%#].*\bbipartite\b`)

// hasTwoSides lets the user decide, else KONECT's mark. It doubts columns whose numbers start
// alike, and so may be two countings, if they have names such as user and film, or a comment or the numbers hint at it.
func (r *edgeListReader) hasTwoSides() (bool, error) {
	if r.TwoSides != nil {
		return *r.TwoSides, nil
	}
	if bipartiteMark.MatchString(r.rows.text) {
		return true, nil
	}
	sides := r.sideNames()
	twoKinds := r.header.Cells != nil && !r.namedEnds && min(len(sides[0]), len(sides[1])) > 2
	first, isInteger := integerName(r.names[0])
	starts := func(end int) bool { return slices.ContainsFunc(r.edges, func(e [2]int32) bool { return e[end] == 0 }) }
	if isInteger && first <= 1 && starts(0) && starts(1) && (twoKinds || bipartiteComment.MatchString(r.rows.text) || r.countsTwice()) {
		return false, fmt.Errorf("the columns %q and %q both count from %d, and could hold one kind of vertex or two; "+
			"settle it with dataset.WithTwoSides(false) or dataset.WithTwoSides(true)", message.Shorten(sides[0]), message.Shorten(sides[1]), first)
	}
	return false, nil
}

// countsTwice reports whether each column has nearly all numbers up to its own greatest, one
// many more than the other, and a number meets itself about as often as chance would have it.
func (r *edgeListReader) countsTwice() bool {
	const fewEdges = 30 // which show nothing
	if r.namedEnds || len(r.edges) < fewEdges || oneSideMark.MatchString(r.rows.text) {
		return false
	}
	degrees := make([][2]float64, len(r.names))
	var loops, expected float64
	for _, e := range r.edges {
		degrees[e[0]][0]++
		degrees[e[1]][1]++
		if e[0] == e[1] {
			loops++
		}
	}
	var used, span [2]float64
	for v, degree := range degrees {
		expected += degree[0] * degree[1] / float64(len(r.edges))
		for end := range degree {
			if degree[end] > 0 {
				used[end], span[end] = used[end]+1, float64(v+1)
			}
		}
	}
	return min(used[0]/span[0], used[1]/span[1]) >= 0.8 && min(span[0], span[1]) < 0.9*max(span[0], span[1]) &&
		math.Abs(loops-expected) < 3*math.Sqrt(expected)+1
}

func (r *edgeListReader) sideNames() [2]string {
	if r.header.Cells == nil {
		return unnamedSides
	}
	sides := [2]string{r.header.Cells[r.ends[0]], r.header.Cells[r.ends[1]]}
	if sides[0] == sides[1] || sides[0] == "" || sides[1] == "" {
		return unnamedSides
	}
	return sides
}

// splitSides gives each column vertices of its own. If a name is on both sides, all get their side in front.
func (r *edgeListReader) splitSides() {
	var names []string
	left, sides := 0, r.sideNames()
	for end := range sides {
		left = len(names)
		occurs, renumbered := make([]bool, len(r.names)), make([]int32, len(r.names))
		for _, e := range r.edges {
			occurs[e[end]] = true
		}
		for v, name := range r.names {
			if occurs[v] {
				renumbered[v], names = int32(len(names)), append(names, name)
			}
		}
		for i, e := range r.edges {
			r.edges[i][end] = renumbered[e[end]]
		}
	}
	if len(names) > len(r.names) {
		for v, name := range names {
			names[v] = sides[min(v/left, 1)] + ":" + name
		}
	}
	r.names = names
	r.markSides(sides, left)
	r.note("The two columns are two sides, of %d and %d vertices.", left, len(names)-left)
}
