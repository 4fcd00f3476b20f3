package solve

import (
	"math"
	"slices"

	"github.com/planted/planted/stdlib/internal/noise"
)

// equation requires that terms which depend on one label each add up to a target.
type equation struct {
	vertex            []int32
	terms             []float64 // a row of K for each vertex
	target, tolerance float64
}

func (e equation) row(at int) []float64 {
	k := len(e.terms) / len(e.vertex)
	return e.terms[at*k : (at+1)*k]
}

func (e equation) residual(labels []int) float64 {
	sum := -e.target
	for at, j := range e.vertex {
		sum += e.row(at)[labels[j]]
	}
	return sum
}

// restrict returns the equation on the vertices that are not dropped, and their owner.
func (e equation) restrict(owner, place []int32, labels []int) (equation, int32) {
	rest, o := equation{target: e.target, tolerance: e.tolerance}, int32(dropped)
	for at, j := range e.vertex {
		if owner[j] == dropped {
			rest.target -= e.row(at)[labels[j]]
		} else {
			o, rest.vertex, rest.terms = owner[j], append(rest.vertex, place[j]), append(rest.terms, e.row(at)...)
		}
	}
	return rest, o
}

// equations returns what the null space requires across vertices, which come in the given order.
// They are those of noise.Covariance.Misfit, with its tolerances.
func (s *Solver) equations(order []int32) []equation {
	null := s.Noise.Rows.Null()
	if null == nil {
		return nil
	}
	place := make([]int32, s.N)
	for j, v := range order {
		place[v] = int32(j)
	}
	var equations []equation
	for e := range null.Equations.Rows() {
		for column := range s.Noise.Columns() {
			if s.Noise.ColumnDeviation(column) > 0 {
				equations = append(equations, s.equation(null, e, column, place))
			}
		}
	}
	return equations
}

func (s *Solver) equation(null *noise.NullSpace, number, column int, place []int32) equation {
	index, weights := null.Equations.Row(number)
	e := equation{tolerance: null.Tolerance}
	for at, row := range index {
		entry := int(row)*s.Noise.Columns() + column
		j, i, weight := place[entry/s.Noise.P], entry%s.Noise.P, weights[at]/s.Noise.ColumnDeviation(column)
		if len(e.vertex) == 0 || e.vertex[len(e.vertex)-1] != j {
			e.vertex, e.terms = append(e.vertex, j), append(e.terms, make([]float64, s.K)...)
		}
		for a := range s.K {
			e.terms[len(e.terms)-s.K+a] += weight * (s.given(a)[i] - s.given(0)[i])
		}
		e.target += weight * (s.raw[entry] - s.given(0)[i])
		e.tolerance += noise.Rounding * math.Abs(weight*s.raw[entry])
	}
	return e
}

// propagate excludes labels with which an equation cannot hold whatever the
// other vertices do. It reports false if one cannot hold at all.
func (p *problem) propagate() bool {
	for before := -1; len(p.equations) > 0 && before != p.alternatives(); {
		before = p.alternatives()
		if slices.ContainsFunc(p.equations, func(e equation) bool { return !p.narrow(e) }) {
			return false
		}
	}
	return true
}

func (p *problem) narrow(e equation) bool {
	p.scratch.work += 8 * len(e.terms)
	// How far the sum may be above its least value, and below its greatest.
	up, down := e.target+e.tolerance, e.tolerance-e.target
	for at, j := range e.vertex {
		low, high := p.extremes(int(j), e.row(at))
		up, down = up-low, down+high
	}
	if !(up >= 0 && down >= 0) {
		return false
	}
	for at, j := range e.vertex {
		low, high := p.extremes(int(j), e.row(at))
		for a, term := range e.row(at) {
			if term-low > up || high-term > down {
				p.exclude(int(j), a)
			}
		}
	}
	return true
}

// extremes returns the least and greatest of the terms for the allowed labels of j.
func (p *problem) extremes(j int, terms []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for a, allowed := range p.domain(j) {
		if allowed {
			low, high = min(low, terms[a]), max(high, terms[a])
		}
	}
	return low, high
}
