package solve

import (
	"cmp"
	"math"
	"slices"
)

// Margins returns, for each vertex, the least rise in the objective from changing
// its label. Where the sizes or the support forbid every such change, it is the
// least rise from a swap with another vertex, and +Inf if there is none either.
func (s *Solver) Margins(labels []int) []float64 {
	changes := s.Changes(labels)
	margins := slices.Repeat([]float64{math.Inf(1)}, s.N)
	swaps := slices.Clone(margins)
	movers := map[[2]int][]mover{}
	for j, a := range labels {
		for b, cost := range changes[j*s.K : (j+1)*s.K] {
			if b == a || math.IsInf(cost, 1) {
				continue
			}
			if l, ok := s.leakOf(j, a, b); s.Sizes == nil && ok && l.negligible() {
				margins[j] = min(margins[j], cost)
			} else {
				pair := [2]int{max(a, b), min(a, b)}
				movers[pair] = s.appendMover(movers[pair], j, a, b, cost)
			}
		}
	}
	for pair, list := range movers {
		s.cheapestSwaps(list, pair[0], pair[1], func(j int, cost float64) { swaps[j] = min(swaps[j], cost) })
	}
	for j, margin := range margins {
		if math.IsInf(margin, 1) {
			margins[j] = swaps[j]
		}
	}
	return margins
}

// mover is one half of a swap between two labels.
type mover struct {
	vertex int
	down   bool // from the higher label to the lower
	cost   float64
	leak   leak
}

// key is equal for two movers whose leaks cancel.
func (m mover) key() float64 {
	if m.down {
		return -m.leak.residual[0]
	}
	return m.leak.residual[0]
}

func (f *Form) appendMover(movers []mover, j, from, to int, cost float64) []mover {
	if l, ok := f.leakOf(j, from, to); ok {
		return append(movers, mover{j, to < from, cost, l})
	}
	return movers
}

// cheapestSwaps reports for each mover the cost of its cheapest swap that stays on the support.
func (f *Form) cheapestSwaps(movers []mover, a, b int, report func(vertex int, cost float64)) {
	slices.SortFunc(movers, func(x, y mover) int { return cmp.Compare(x.key(), y.key()) })
	for len(movers) > 0 {
		size := 1
		for size < len(movers) && movers[size].key()-movers[size-1].key() <= 2*movers[size].leak.tolerance {
			size++
		}
		var up, down []mover
		for _, m := range movers[:size] {
			if m.down {
				down = append(down, m)
			} else {
				up = append(up, m)
			}
		}
		f.pairUp(up, down, a, b, report)
		f.pairUp(down, up, a, b, report)
		movers = movers[size:]
	}
}

// pairUp tries the partners in order of cost, until no interaction could make up for it.
func (f *Form) pairUp(movers, partners []mover, a, b int, report func(vertex int, cost float64)) {
	slices.SortFunc(partners, func(x, y mover) int { return cmp.Compare(x.cost, y.cost) })
	links, ceiling, length := f.links(), f.ceiling(partners), f.dot(a, b, a, b)
	var place map[int32]int
	if links != nil && len(links.Index) > 0 {
		place = make(map[int32]int, len(partners))
		for at, partner := range partners {
			place[int32(partner.vertex)] = at
		}
	}
	for _, m := range slices.Clone(movers) {
		best := math.Inf(1)
		try := func(partner mover) {
			if partner.vertex != m.vertex && m.leak.plus(partner.leak).negligible() {
				best = min(best, partner.cost-2*f.Cross(m.vertex, a, b, partner.vertex, a, b))
			}
		}
		if place != nil {
			neighbours, _ := links.Row(m.vertex)
			for _, i := range neighbours {
				if at, ok := place[i]; ok {
					try(partners[at])
				}
			}
		}
		discount := 2 * length * ceiling(m.vertex)
		for _, partner := range partners {
			if partner.cost-discount >= best-f.Slack()/16 {
				break
			}
			try(partner)
		}
		report(m.vertex, m.cost+best)
	}
}

// ceiling returns a bound on the entries of R⁻ between a vertex and those partners that it has no link to.
func (f *Form) ceiling(partners []mover) func(vertex int) float64 {
	switch {
	case f.links() != nil || len(partners) == 0:
		return func(int) float64 { return 0 }
	case f.factored == nil:
		return func(int) float64 { return math.Inf(1) }
	}
	block := f.factored.Block(partners[0].vertex)
	rank := len(f.factored.Weights(block))
	low, high := slices.Repeat([]float64{math.Inf(1)}, rank), slices.Repeat([]float64{math.Inf(-1)}, rank)
	for _, partner := range partners {
		if f.factored.Block(partner.vertex) != block {
			block = -1
		}
		for l := range rank {
			load := f.factored.Load(l, partner.vertex)
			low[l], high[l] = min(low[l], load), max(high[l], load)
		}
	}
	return func(j int) float64 {
		sum := 0.0
		for l, weight := range f.factored.Weights(f.factored.Block(j)) {
			weight *= f.factored.Load(l, j)
			sum += max(weight*low[l], weight*high[l])
		}
		if f.factored.Block(j) != block {
			return max(sum, 0)
		}
		return sum
	}
}
