// Package mincut searches for a graph's minimum or maximum bisection, and proves it optimal.
//
// Throughout, the graph has an even order, sides holds equally many +1 and −1,
// and the cut times sign, which is +1 or −1, is to be minimised.
package mincut

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/planted/planted/stdlib/internal/csr"
)

const (
	patience = 400         // swaps without improvement that end a search
	maxScans = 500_000_000 // vertices looked at in a search
)

// Improve replaces sides with the best bisection that a tabu search from it meets.
func Improve(ctx context.Context, g *csr.Graph, sign int, sides []int8, rng *rand.Rand) error {
	n := len(sides)
	t := tabu{g: g, sign: int32(sign), sides: slices.Clone(sides), sums: make([]int32, n), frozenUntil: make([]int, n)}
	csr.Sum(g, t.sums, sides)
	tenure := min(20, n/4)
	cost, least := 0, 0
	for swap, idle := 1, 0; idle < min(patience, 10*n) && swap*n < maxScans; swap, idle = swap+1, idle+1 {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, side := range []int8{1, -1} {
			v := t.cheapest(side, swap, rng.IntN(n))
			cost += t.move(v)
			t.frozenUntil[v] = swap + 1 + rng.IntN(max(1, tenure))
		}
		if cost < least {
			least, idle = cost, 0
			copy(sides, t.sides)
		}
	}
	return nil
}

type tabu struct {
	g           *csr.Graph
	sign        int32
	sides       []int8
	sums        []int32 // of sides over each vertex's neighbours
	frozenUntil []int
}

func (t *tabu) cost(v int) int { return int(t.sign * int32(t.sides[v]) * t.sums[v]) }

// cheapest returns the free vertex of a side that costs least to move,
// preferring those from start on. Fewer than n/4 of a side are ever frozen.
func (t *tabu) cheapest(side int8, swap, start int) (best int) {
	least := math.MaxInt
	for _, span := range [][2]int{{start, len(t.sides)}, {0, start}} {
		for v := span[0]; v < span[1]; v++ {
			if cost := t.cost(v); cost < least && t.sides[v] == side && t.frozenUntil[v] <= swap {
				best, least = v, cost
			}
		}
	}
	return best
}

func (t *tabu) move(v int) (cost int) {
	cost = t.cost(v)
	t.sides[v] = -t.sides[v]
	for _, u := range t.g.Row(v) {
		t.sums[u] += 2 * int32(t.sides[v])
	}
	return cost
}
