package belief

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// matrix is symmetric, and is multiplied in linear time if it has one value off the diagonal.
type matrix struct {
	entries []float64
	tied    bool
}

func newMatrix(entries []float64, k int) matrix {
	m := matrix{entries, k > 2}
	for i, x := range entries {
		m.tied = m.tied && (i%(k+1) == 0 || x == entries[1])
	}
	return m
}

// apply multiplies each of the vectors of length k that lie in a row in xs.
func apply[T float32 | float64](m matrix, dst []float64, xs []T, k int) {
	for at := 0; at < len(xs); at += k {
		x, y := xs[at:at+k], dst[at:at+k]
		if m.tied {
			var sum float64
			for _, value := range x {
				sum += float64(value)
			}
			for a, value := range x {
				y[a] = m.entries[1]*(sum-float64(value)) + m.entries[a*(k+1)]*float64(value)
			}
			continue
		}
		for a := range y {
			var sum float64
			for b, entry := range m.entries[a*k:][:k] {
				sum += entry * float64(x[b])
			}
			y[a] = sum
		}
	}
}

// setRates keeps the rates off 0 and 1, where one surprising pair would leave a vertex no group.
func (l *layer) setRates(rates []float64) {
	const margin = 1e-12
	edge, hazard, least := make([]float64, len(rates)), slices.Clone(rates), max(margin*floats.Max(rates), 1e-90)
	for i, rate := range rates {
		if edge[i] = max(rate, least); l.Propensities == nil {
			hazard[i] = -math.Log1p(-min(rate, 1-margin))
		}
	}
	l.rates, l.edge, l.hazard = rates, newMatrix(edge, l.k), newMatrix(hazard, l.k)
}

// counts holds the expectations from which the rates are learned. Pairs are
// counted in both orders, and those between groups only if the rates are untied.
type counts struct {
	edges    []float64 // K×K, each still to be multiplied by its edge factor
	exposure []float64 // K×K, of the pairs on which the hazards act
	total    float64   // of the exposure
}

func newCounts(k int) counts {
	return counts{edges: make([]float64, k*k), exposure: make([]float64, k*k)}
}

func (c *counts) expose(q, field []float64, tie Tie) {
	c.total += floats.Sum(field)
	addOuter(c.exposure, q, field, tie)
}

func addOuter[T float32 | float64](dst, x []float64, y []T, tie Tie) {
	k := len(x)
	for a, weight := range x {
		if tie != Untied {
			dst[a*(k+1)] += weight * float64(y[a])
		} else if weight != 0 {
			for b, value := range y {
				dst[a*k+b] += weight * float64(value)
			}
		}
	}
}

// countBeliefs sets the counts as if the vertices were independent.
func (s *state) countBeliefs() {
	for _, l := range s.layers {
		l.setRates(slices.Repeat([]float64{1}, l.k*l.k))
	}
	for v := range s.layers[0].Order() {
		floats.Add(s.sizes, s.of(v))
		for _, l := range s.layers {
			s.setField(l, v)
			l.counts.expose(s.of(v), l.field, s.problem.Tie)
			for _, u := range l.Row(v) {
				addOuter(l.counts.edges, s.of(v), s.of(int(u)), s.problem.Tie)
			}
		}
	}
}

// learn sets the model that suits the counts best.
func (s *state) learn() {
	floats.AddConst(1e-9, s.sizes)
	s.Shares = floats.ScaleTo(make([]float64, len(s.sizes)), 1/floats.Sum(s.sizes), s.sizes)
	for _, l := range s.layers {
		l.learn(s.problem.Tie)
	}
}

func (l *layer) learn(tie Tie) {
	c, k := l.counts, l.k
	floats.Mul(c.edges, l.edge.entries)
	rate := func(edges, exposure float64) float64 {
		edges, exposure = max(edges, 1e-9), max(exposure, 1e-9)
		if l.Propensities == nil {
			return edges / (edges + exposure)
		}
		return edges / exposure
	}
	var within, exposureWithin float64
	for a := range k {
		within, exposureWithin = within+c.edges[a*(k+1)], exposureWithin+c.exposure[a*(k+1)]
	}
	rates := slices.Repeat([]float64{rate(float64(2*l.Size())-within, c.total-exposureWithin)}, k*k)
	for a := range k {
		for b := range k {
			if a == b && tie == TwoRates {
				rates[a*k+b] = rate(within, exposureWithin)
			} else if a == b || tie == Untied {
				rates[a*k+b] = rate(c.edges[a*k+b]+c.edges[b*k+a], c.exposure[a*k+b]+c.exposure[b*k+a])
			}
		}
	}
	l.setRates(rates)
}
