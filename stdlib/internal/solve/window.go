package solve

import (
	"math"
	"slices"
)

const (
	statesPerVertex = 256     // on average, up to which a sweep beats a search
	smallSweep      = 1 << 13 // in all, likewise
	maxSweep        = 1 << 27 // states in all, of 4 bytes each
)

// window is dynamic programming along an order of the vertices. Its state is
// the labels of a window of recent vertices that holds all with a later
// neighbour, written in mixed radix with the oldest first.
type window struct {
	*problem
	order, place []int32
	oldest       []int // for each place, and for the end, where the window begins on arrival
}

// sweepIfNarrow solves a problem whose precision has a narrow band in its own or in breadth-first order.
func (s *search) sweepIfNarrow(p *problem) (outcome, bool) {
	return s.sweepWithin(p, smallSweep+statesPerVertex*p.len())
}

func (s *search) sweepWithin(p *problem, states int) (outcome, bool) {
	if p.constrained() || p.links == nil && p.len() > 32 {
		return outcome{}, false
	}
	for _, order := range []func() []int32{p.ownOrder, p.breadthFirstOrder} {
		if w := newWindow(p, order()); w.fits(min(states, maxSweep)) {
			return p.solvedBy(w.sweep(s)), true
		}
	}
	return outcome{}, false
}

func (p *problem) ownOrder() []int32 { return counting(p.len()) }

// breadthFirstOrder starts from a far end of a connected problem.
func (p *problem) breadthFirstOrder() []int32 {
	order := []int32{0}
	for range 2 {
		seen := make([]bool, p.len())
		order = append(order[:0], order[len(order)-1])
		seen[order[0]] = true
		for at := 0; at < len(order); at++ {
			others, _ := p.neighbours(int(order[at]))
			for _, i := range others {
				if !seen[i] {
					seen[i], order = true, append(order, i)
				}
			}
		}
	}
	return order
}

func newWindow(p *problem, order []int32) window {
	m := len(order)
	w := window{p, order, make([]int32, m), make([]int, m+1)}
	for at, j := range order {
		w.place[j] = int32(at)
	}
	w.oldest[m] = m
	for at := m - 1; at >= 0; at-- {
		w.oldest[at] = min(at, w.oldest[at+1])
		others, _ := p.neighbours(int(order[at]))
		for _, i := range others {
			w.oldest[at] = min(w.oldest[at], int(w.place[i]))
		}
		p.scratch.work += 4*len(others) + 16
	}
	return w
}

// states returns the number of labelings of the places from ≤ at < to, or more than maxSweep.
func (w window) states(from, to int) int {
	count := 1
	for at := from; at < to && count <= maxSweep; at++ {
		count *= w.choices(int(w.order[at]))
	}
	return count
}

func (w window) fits(limit int) bool {
	for at := 0; at < len(w.order) && limit >= 0; at++ {
		limit -= w.states(w.oldest[at], at+1)
	}
	return limit >= 0
}

func (w window) sweep(s *search) []int {
	value, next := []float64{0}, []float64(nil)
	var back []int32 // for each place and state after it, the state with the departed vertices too
	var column []float64
	start := make([]int, len(w.order))
	for at, j := range w.order {
		if s.collect(w.problem); s.cancelled() {
			return slices.Clone(w.labels)
		}
		kept, radix := w.states(w.oldest[at+1], at+1), w.choices(int(j))
		next, start[at], back = sized(next, kept), len(back), append(back, make([]int32, kept)...)
		for state := range next {
			next[state] = math.Inf(1)
		}
		for digit := range radix {
			column = append(column[:0], value...)
			w.addCosts(column, at, w.label(int(j), digit))
			for state, cost := range column {
				full := int32(state*radix + digit)
				if rest := int(uint32(full) % uint32(kept)); cost < next[rest] {
					next[rest], back[start[at]+rest] = cost, full
				}
			}
		}
		value, next = next, value
	}
	labels, state := make([]int, w.len()), 0
	for at, j := range slices.Backward(w.order) {
		full, radix := int(back[start[at]+state]), w.choices(int(j))
		labels[j], state = w.label(int(j), full%radix), full/radix
	}
	return labels
}

// addCosts adds, for each state, what label a costs the vertex at the given place.
func (w window) addCosts(column []float64, at, a int) {
	j := int(w.order[at])
	w.scratch.work += 4 * len(column)
	if a == w.labels[j] {
		return
	}
	for state := range column {
		column[state] += w.row(j)[a]
	}
	others, effects := w.interact(j, w.labels[j], a)
	for e, i := range others {
		if int(w.place[i]) >= at {
			continue
		}
		stride := w.states(int(w.place[i])+1, at)
		for rest := column; len(rest) > 0; {
			for c, allowed := range w.domain(int(i)) {
				if allowed {
					for state := range rest[:stride] {
						rest[state] += effects[e*w.K+c]
					}
					rest = rest[stride:]
				}
			}
		}
		w.scratch.work += len(column)
	}
}

// label returns the allowed label of j that has the given number among them.
func (p *problem) label(j, digit int) int {
	for a, allowed := range p.domain(j) {
		if allowed {
			if digit == 0 {
				return a
			}
			digit--
		}
	}
	return -1
}
