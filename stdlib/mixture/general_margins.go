package mixture

import (
	"math"
	"slices"

	"github.com/planted/planted/stdlib/partition"
)

// riseFunc gives the rise in the objective when vertex i takes the label a and
// vertex j the label b, where i may be j. It is +Inf if the signal stays as it is.
type riseFunc func(i, a, j, b int) float64

// margins is [Estimate.Margins] for an observation. It gives nil if that would take more than the budget.
func (g *General) margins(obs []float64, labels []int, budget int) []float64 {
	changes := g.N() * g.k
	if g.sizes != nil || g.noise.Singular() {
		changes += g.N() * g.N() / 2
	}
	switch {
	case g.separable():
		return g.leastRises(labels, g.pairwiseRise(obs, labels))
	case changes <= budget/g.evaluationWork():
		return g.leastRises(labels, g.evaluatedRise(obs, labels))
	}
	return nil
}

func (g *General) leastRises(labels []int, rise riseFunc) []float64 {
	margins := slices.Repeat([]float64{math.Inf(1)}, g.N())
	stuck := make([]bool, g.N())
	for i, own := range labels {
		for a := range g.k {
			if a != own && g.sizes == nil {
				margins[i] = min(margins[i], rise(i, a, i, a))
			}
		}
		stuck[i] = math.IsInf(margins[i], 1) && (g.sizes != nil || g.noise.Singular())
	}
	for i := range labels {
		for j := range i {
			if labels[i] == labels[j] || !stuck[i] && !stuck[j] {
				continue
			}
			swap := rise(i, labels[j], j, labels[i])
			for _, v := range [2]int{i, j} {
				if stuck[v] {
					margins[v] = min(margins[v], swap)
				}
			}
		}
	}
	return margins
}

// beyondRounding is zero for a difference that may be the rounding error of sums of this size.
func beyondRounding(difference, size float64) float64 {
	if math.Abs(difference) <= 1e-12*size {
		return 0
	}
	return difference
}

func (g *General) evaluatedRise(obs []float64, labels []int) riseFunc {
	signal, mean := g.checkedMean("labels", labels), make([]float64, len(obs))
	before := g.fit(obs, slices.Clone(signal)).objective()
	return func(i, a, j, b int) float64 {
		changed := slices.Clone(labels)
		changed[i], changed[j] = a, b
		if g.meanTo(mean, changed) != nil || equalSignals(mean, signal) {
			return math.Inf(1)
		}
		return beyondRounding(g.fit(obs, mean).objective()-before, before)
	}
}

func (g *General) pairwiseRise(obs []float64, labels []int) riseFunc {
	n, weights := g.N(), g.pairWeights(obs).Weights
	joining, size := make([]float64, n*g.k), make([]float64, n) // what a vertex pays in each group
	for i := range n {
		for j, w := range weights[i*n : (i+1)*n] {
			joining[i*g.k+labels[j]] += w
			size[i] += math.Abs(w)
		}
	}
	counts := append(partition.Sizes(labels), make([]int, g.k)...)
	move := func(i, a int) float64 { return joining[i*g.k+a] - joining[i*g.k+labels[i]] }
	return func(i, a, j, b int) float64 {
		switch alone := counts[labels[i]] == 1; {
		case i == j && alone && counts[a] == 0, i != j && alone && counts[a] == 1: // only a renaming
			return math.Inf(1)
		case i == j:
			return beyondRounding(move(i, a), size[i])
		}
		return beyondRounding(move(i, a)+move(j, b)-2*weights[i*n+j], size[i]+size[j])
	}
}
