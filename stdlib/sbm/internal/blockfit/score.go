package blockfit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/sbm/internal/belief"
)

// MaxGroups is the most groups for which every pair may have a rate of its own.
const MaxGroups = 500

// fewGroups is the most for which groups that differ in degree alone are sought.
const fewGroups = 4

// pooledRate is about what a rate costs.
const pooledRate = 2

// Form is a kind of block model.
type Form struct {
	Plain bool // the groups account for the degrees, which need no correction
	Tie   belief.Tie
}

// Fit is a labeling, and by how much it shortens the description of the graph.
type Fit struct {
	Labels []int
	Form   // that gives the shortest description
	// Edges is the saving on the edges, given the degrees, less the cost of the labels and rates.
	Edges float64
	// Degrees is the saving on the degrees, which only a plain model makes.
	Degrees   float64
	Direction int

	labelsLength float64 // which Edges has paid
	singles      int     // the groups of one vertex
	soft         bool    // the saving is that of all labelings together
}

// Saving is what the search maximises.
func (f Fit) Saving() float64 { return f.Edges + f.Degrees }

// Evidence is positive if the groups are better than none. Of the saving on the degrees it counts no more
// than the labels cost, since a random graph may have classes of hubs, and then gives their labels away.
func (f Fit) Evidence() float64 { return f.Edges + min(f.Degrees, f.labelsLength) }

// cell is the count in a set of pairs, and what is expected there without groups.
type cell struct{ count, expected float64 }

func (c *cell) add(other cell) { c.count, c.expected = c.count+other.count, c.expected+other.expected }

func (c cell) rate() float64 { return (c.count + 1) / (c.expected + 1) }

// logEvidence integrates the likelihood over a rate whose prior is exponential with the given mean.
func (c cell) logEvidence(mean float64) float64 {
	return logFactorial(c.count) - (c.count+1)*math.Log(max(0, c.expected)+1/mean) - math.Log(mean)
}

// tally holds the cells of a labeling.
type tally struct {
	sizes, volumes  []float64
	own             []cell // of each group
	pairs           []cell // k×k, above the diagonal; nil past MaxGroups
	within, between cell
}

func (g *Graph) tally(labels []int, k int) tally {
	t := tally{sizes: make([]float64, k), volumes: make([]float64, k), own: make([]cell, k)}
	if k <= MaxGroups {
		t.pairs = make([]cell, k*k)
	}
	add := func(a, b int, c cell) {
		if a == b {
			t.own[a].add(c)
		} else if t.between.add(c); t.pairs != nil {
			t.pairs[min(a, b)*k+max(a, b)].add(c)
		}
	}
	g.EachEdge(func(u, v int, weight float64) { add(labels[u], labels[v], cell{count: weight * g.unit}) })
	for _, e := range g.excess {
		add(labels[e.u], labels[e.v], cell{expected: -e.amount})
	}
	volumes := t.volumes
	for v, a := range labels {
		t.own[a].expected += g.theta[v] * volumes[a]
		volumes[a] += g.theta[v]
		if g.Degree(v) > 0 { // the others need no label
			t.sizes[a]++
		}
	}
	var before float64
	for a, volume := range volumes {
		t.within.add(t.own[a])
		t.between.expected += volume * before
		before += volume
		for b := a + 1; b < k && t.pairs != nil; b++ {
			t.pairs[a*k+b].expected += volume * volumes[b]
		}
	}
	return t
}

// Score measures labels numbered from 0.
func (g *Graph) Score(labels []int) Fit {
	k := slices.Max(labels) + 1
	t := g.tally(labels, k)
	f := Fit{Labels: labels, Direction: t.direction()}
	f.singles = floats.Count(func(size float64) bool { return size == 1 }, t.sizes)
	code, byGroup := g.degreeCode, g.degreeCode.byGroup(labels, k)
	f.Plain, f.Degrees = min(byGroup, code.binomial) < code.free, max(0, min(code.free, code.binomial)-byGroup)
	if k > 1 {
		all, evidence := t.within, t.logEvidence()
		all.add(t.between)
		f.Tie = belief.Tie(floats.MaxIdx(evidence))
		f.labelsLength = labelsLength(t.sizes)
		f.Edges = evidence[f.Tie] - all.logEvidence(1) - f.labelsLength - g.misfit
	}
	// Poisson's law makes too much of a few heavy or missing edges that happen to meet.
	if views := g.views(); len(views) > 0 && k > 1 {
		edges := float64(pooledRate*k*(len(views)-1)) - f.labelsLength // the views need not each pay for the rates
		for _, view := range views {
			other := view.Score(labels)
			edges += other.Edges + other.labelsLength
		}
		f.Edges = min(f.Edges, edges)
	}
	// Given the degrees, a core and its periphery need no rates of their own, but the plain model does.
	if f.Degrees > 0 {
		if f.Tie = max(f.Tie, belief.OneBetween); k <= fewGroups {
			f.Tie = belief.Untied
		}
	}
	return f
}

// direction is −1 if a third of the volume is in groups with fewer edges within than chance gives.
func (t tally) direction() int {
	var sparse float64
	for a, c := range t.own {
		if c.count < c.expected*(1-1e-6) && len(t.own) > 1 {
			sparse += t.volumes[a]
		}
	}
	if 3*sparse > floats.Sum(t.volumes) {
		return -1
	}
	return 1
}

// logEvidence returns that of each tie. Untied rates are drawn around the pooled ones, which are paid for.
func (t tally) logEvidence() []float64 {
	k, between := len(t.own), t.between.logEvidence(1)
	own, pairs := -float64(pooledRate), -float64(pooledRate)
	for a, c := range t.own {
		own += c.logEvidence(t.within.rate())
		for b := a + 1; b < k && t.pairs != nil; b++ {
			pairs += t.pairs[a*k+b].logEvidence(t.between.rate())
		}
	}
	evidence := []float64{belief.TwoRates: t.within.logEvidence(float64(k)) + between, belief.OneBetween: own + between}
	if t.pairs != nil && k > 2 {
		evidence = append(evidence, own+pairs)
	}
	return evidence
}

// labelsLength describes the labels with equal shares, or by first giving the sizes. The groups have no names.
func labelsLength(sizes []float64) float64 {
	n, k := floats.Sum(sizes), 0.0
	givenSizes := logFactorial(n)
	for _, size := range sizes {
		givenSizes -= logFactorial(size)
		k += min(1, size)
	}
	return min(n*math.Log(k), logChoose(n-1, k-1)+givenSizes) - logFactorial(k) + math.Log(k)
}
