package solve

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/internal/noise"
)

// chain is the Viterbi recursion for AR(1) noise.
//
// Times 1−φ², the objective is Σ ‖e_j − m_b + φ·m_a‖² over consecutive labels
// a and b, with innovations e_j = y_j − φ·y_{j−1}, plus a term for the first vertex.
type chain struct {
	step       []float64 // K×K: ‖m_b − φ·m_a‖², a row for each b
	value      []float64 // K: the least cost of a path to each label
	leave      []float64 // K: value plus the next step's term in a alone
	innovation []float64
	along      []float64 // K: 2·e_j·m
	back       []uint8   // N×K: the best label of the vertex before
}

const chainStretch = 1024 // steps between two looks at the context

func (c *chain) solve(ctx context.Context, s *Solver, rows *noise.Chain) {
	c.start(s, rows.Phi)
	for from := 1; from < s.N; from += chainStretch {
		if ctx.Err() != nil {
			return
		}
		c.advance(s, rows.Phi, from, min(from+chainStretch, s.N))
		floats.AddConst(-slices.Min(c.value), c.value) // keeps the rounding from growing
	}
	label := argmin(c.value)
	for j := s.N - 1; j >= 0; j-- {
		s.labels[j] = label
		label = int(c.back[j*s.K+label])
	}
}

func (c *chain) start(s *Solver, phi float64) {
	k := s.K
	c.step, c.back, c.innovation = sized(c.step, k*k), sized(c.back, s.N*k), sized(c.innovation, s.Q)
	c.value, c.leave, c.along = sized(c.value, k), sized(c.leave, k), sized(c.along, k)
	s.fillDistances(c.value, 0)
	floats.Scale((1-phi)*(1+phi), c.value)
	for at := range c.step {
		floats.AddScaledTo(c.innovation, s.center(at/k), -phi, s.center(at%k))
		c.step[at] = floats.Dot(c.innovation, c.innovation)
	}
}

func (c *chain) advance(s *Solver, phi float64, from, to int) {
	k, q := s.K, s.Q
	value, leave, along := c.value[:k], c.leave[:k], c.along[:k]
	for j := from; j < to; j++ {
		for r := range c.innovation {
			c.innovation[r] = 2 * (s.y[j*q+r] - phi*s.y[(j-1)*q+r])
		}
		for a := range k {
			sum := 0.0
			for r, e := range c.innovation {
				sum += e * s.Centers[a*q+r]
			}
			along[a], leave[a] = sum, value[a]+phi*sum
		}
		back := c.back[j*k:][:k]
		for b := range k {
			step := c.step[b*k:][:k]
			best, least := 0, leave[0]+step[0]
			for a := 1; a < k; a++ {
				cost := leave[a] + step[a]
				best += (a - best) * above(least, cost)
				least = min(least, cost)
			}
			value[b], back[b] = least-along[b], uint8(best)
		}
	}
}
