package mincut

import (
	"context"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/csr"
)

// MaxBranched is the greatest order for which [Branch] tries a proof: a set of vertices is one word.
const MaxBranched = 64

// Branch replaces sides with the best bisection that branch and bound finds in
// the given number of nodes, and reports whether that finished the search.
func Branch(ctx context.Context, g *csr.Graph, sign int, sides []int8, nodes int) (bool, error) {
	if g.Order() > MaxBranched {
		return false, nil
	}
	if sign < 0 {
		g = g.Complement() // its cut is n²/4 less that of g
	}
	order := connectedOrder(g)
	t := tree{ctx: ctx, rows: bitRows(g.Induced(order)), nodesLeft: nodes}
	t.connectivity = suffixConnectivity(t.rows)
	for i, v := range order {
		if sides[v] > 0 {
			t.best |= 1 << i
		}
	}
	for i, row := range t.rows {
		t.least += int(t.best>>i&1) * bits.OnesCount64(row&^t.best)
	}
	t.visit(1, 0, 0) // by symmetry the first vertex may be on the left
	for i, v := range order {
		sides[v] = int8(t.best>>i&1)*2 - 1
	}
	return t.nodesLeft >= 0, ctx.Err()
}

// connectedOrder puts next the vertex with most neighbours before it, so that bounds rise early.
func connectedOrder(g *csr.Graph) []int {
	n := g.Order()
	order, scores := make([]int, n), make([]int, n)
	for v := range scores {
		scores[v] = g.Degree(v)
	}
	for i := range order {
		for v, score := range scores {
			if score > scores[order[i]] {
				order[i] = v
			}
		}
		scores[order[i]] = math.MinInt
		for _, u := range g.Row(order[i]) {
			scores[u] += n
		}
	}
	return order
}

func bitRows(g *csr.Graph) []uint64 {
	rows := make([]uint64, g.Order())
	for v := range rows {
		for _, u := range g.Row(v) {
			rows[v] |= 1 << u
		}
	}
	return rows
}

// suffixConnectivity returns, for each d, a lower bound on λ₂/f, where λ₂ is the
// second Laplacian eigenvalue of the f vertices from d on. Parting them into r
// and f−r cuts at least λ₂·r(f−r)/f edges.
func suffixConnectivity(rows []uint64) []float64 {
	connectivity := make([]float64, len(rows)+1)
	for d := 1; d < len(rows)-1; d++ {
		f := len(rows) - d
		laplacian := mat.NewSymDense(f, nil)
		for i := range f {
			row := rows[d+i] >> d
			laplacian.SetSym(i, i, float64(bits.OnesCount64(row)))
			for j := range i {
				laplacian.SetSym(i, j, -float64(row>>j&1))
			}
		}
		var eigen mat.EigenSym
		if eigen.Factorize(laplacian, false) {
			connectivity[d] = max(0, eigen.Values(nil)[1]-1e-9) / float64(f)
		}
	}
	return connectivity
}

// tree places the vertices in order, each on the left or the right.
type tree struct {
	ctx          context.Context
	rows         []uint64
	connectivity []float64
	nodesLeft    int // negative once the search has been cut short
	least        int
	best         uint64 // the left side of the least cut
}

func (t *tree) visit(left, right uint64, cut int) {
	if t.nodesLeft--; t.nodesLeft < 0 || t.nodesLeft%4096 == 0 && t.ctx.Err() != nil {
		t.nodesLeft = -1
		return
	}
	n, placed := len(t.rows), bits.OnesCount64(left|right)
	toLeft := n/2 - bits.OnesCount64(left)
	toRight := n - placed - toLeft
	inner := int(math.Ceil(t.connectivity[placed] * float64(toLeft*toRight)))
	bound := cut + inner + t.crossing(left, right, placed, toLeft)
	switch {
	case bound >= t.least:
	case toLeft == 0:
		t.least, t.best = bound, left
	case toRight == 0:
		t.least, t.best = bound, ^right&(math.MaxUint64>>(64-n))
	default:
		row, bit := t.rows[placed], uint64(1)<<placed
		t.visit(left|bit, right, cut+bits.OnesCount64(row&right))
		t.visit(left, right|bit, cut+bits.OnesCount64(row&left))
	}
}

// crossing returns the fewest edges cut between placed and free vertices when toLeft of the free go left.
func (t *tree) crossing(left, right uint64, placed, toLeft int) (cut int) {
	const half = MaxBranched / 2
	var extraIfLeft [2*half + 1]uint8 // a histogram, offset by half
	lowest := half
	for _, row := range t.rows[placed:] {
		ifRight := bits.OnesCount64(row & left)
		extra := bits.OnesCount64(row&right) - ifRight
		cut += ifRight
		extraIfLeft[half+extra]++
		lowest = min(lowest, extra)
	}
	for extra := lowest; toLeft > 0; extra++ {
		count := min(toLeft, int(extraIfLeft[half+extra]))
		cut, toLeft = cut+count*extra, toLeft-count
	}
	return cut
}
