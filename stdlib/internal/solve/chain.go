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
	innovation []float64 // 2·e_j for a stretch of vertices
	along      []float64 // 2·e_j·m for the same, a row of K for each
	back       []uint8   // N×K: the best label of the vertex before
}

const chainStretch = 512 // steps between two looks at the context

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
	c.step, c.back = sized(c.step, k*k), sized(c.back, s.N*k)
	c.value, c.leave = sized(c.value, k), sized(c.leave, k)
	c.innovation, c.along = sized(c.innovation, chainStretch*s.Q), sized(c.along, chainStretch*k)
	s.fillDistances(c.value, 0)
	floats.Scale((1-phi)*(1+phi), c.value)
	for at := range c.step {
		jump := floats.AddScaledTo(c.innovation[:s.Q], s.center(at/k), -phi, s.center(at%k))
		c.step[at] = floats.Dot(jump, jump)
	}
}

func (c *chain) advance(s *Solver, phi float64, from, to int) {
	k, q := s.K, s.Q
	innovation, along, back := c.innovation[:(to-from)*q], c.along[:(to-from)*k], c.back[from*k:to*k]
	floats.AddScaledTo(innovation, s.y[from*q:to*q], -phi, s.y[(from-1)*q:(to-1)*q])
	floats.Scale(2, innovation)
	noise.MapRows(along, innovation, s.Centers, q)
	switch k {
	case 2:
		c.recurse2(phi, along, back)
	case 3:
		c.recurse3(phi, along, back)
	default:
		c.recurse(phi, along, back)
	}
}

func (c *chain) recurse(phi float64, along []float64, back []uint8) {
	k := len(c.value)
	value, leave := c.value, c.leave[:k]
	for at := 0; at < len(along); at += k {
		for a, pull := range along[at : at+k] {
			leave[a] = value[a] + phi*pull
		}
		for b := range value {
			step := c.step[b*k:][:k]
			best, least := 0, leave[0]+step[0]
			for a := 1; a < k; a++ {
				cost := leave[a] + step[a]
				best += (a - best) * above(least, cost)
				least = min(least, cost)
			}
			value[b], back[at+b] = least-along[at+b], uint8(best)
		}
	}
}

// recurse2 and recurse3 are recurse with the values in registers. Centre 0 is the origin, so its pull is zero.
func (c *chain) recurse2(phi float64, along []float64, back []uint8) {
	step, v0, v1 := (*[4]float64)(c.step), c.value[0], c.value[1]
	for at := 0; at+1 < len(along); at += 2 {
		pull, from := along[at+1], back[at:at+2]
		l0, l1 := v0, v1+phi*pull
		v0, from[0] = min(l0+step[0], l1+step[1]), uint8(above(l0+step[0], l1+step[1]))
		v1, from[1] = min(l0+step[2], l1+step[3])-pull, uint8(above(l0+step[2], l1+step[3]))
	}
	c.value[0], c.value[1] = v0, v1
}

func (c *chain) recurse3(phi float64, along []float64, back []uint8) {
	step, v0, v1, v2 := (*[9]float64)(c.step), c.value[0], c.value[1], c.value[2]
	for at := 0; at+2 < len(along); at += 3 {
		pull, from := along[at:at+3], back[at:at+3]
		l0, l1, l2 := v0, v1+phi*pull[1], v2+phi*pull[2]
		v0, from[0] = leastOf3(l0+step[0], l1+step[1], l2+step[2])
		v1, from[1] = leastOf3(l0+step[3], l1+step[4], l2+step[5])
		v2, from[2] = leastOf3(l0+step[6], l1+step[7], l2+step[8])
		v1, v2 = v1-pull[1], v2-pull[2]
	}
	c.value[0], c.value[1], c.value[2] = v0, v1, v2
}

func leastOf3(x, y, z float64) (float64, uint8) {
	least := min(x, y)
	return min(least, z), uint8(max(above(x, y), 2*above(least, z)))
}
