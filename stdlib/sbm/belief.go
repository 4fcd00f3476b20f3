package sbm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/sbm/internal/belief"
)

const (
	beliefName      = "belief propagation"
	beliefSweeps    = 300
	beliefTolerance = 1e-5
)

// BeliefPropagation gives each vertex its probabilities of being in each of k groups, and
// the likeliest as its label, so a group may be empty. On a large sparse graph from a block
// model they are the posterior probabilities, given the names of the groups. Pairs without
// an edge act through their mean field. Short cycles make the probabilities too confident.
//
// [WithModel] gives the parameters, and the groups are then numbered as in that model.
// Otherwise they are learned, starting from [Communities], whose [WithDirection] it takes.
// It cannot use weights, and needs 8k bytes for each edge.
func BeliefPropagation(ctx context.Context, g *network.Graph, k int, rng *rand.Rand, options ...Option) (*Estimate, error) {
	s, err := begin(ctx, g, rng, options, directionOption, modelOption)
	if err != nil {
		return nil, err
	}
	if g.IsWeighted() {
		return nil, errWeighted
	}
	if limit := min(g.Order(), belief.MaxEntries/max(1, g.Size())); k < 1 || k > limit {
		return nil, fmt.Errorf("sbm: k is %d, want 1 to %d groups for belief propagation on this graph", k, limit)
	}
	if err := checkGroups("k", k, max(g.Order(), k+1)); err != nil {
		return nil, err
	}
	if s.model != nil {
		if s.direction != inferred {
			return nil, errors.New("sbm: WithDirection is of no use when the model is given")
		}
		return s.model.propagate(ctx, g, k, rng)
	}
	start, form, err := communities(ctx, g, k, s.direction, rng)
	if err != nil {
		return nil, err
	}
	problem := belief.Problem{Layers: []belief.Layer{{Graph: (*csr.Graph)(g)}}, K: k, Tie: form.Tie, Sweeps: beliefSweeps, Tolerance: 10 * beliefTolerance}
	if !form.Plain {
		problem.Layers[0].Propensities = g.Strengths()
	}
	result, err := problem.Run(ctx, start.Labels, rng)
	if err != nil {
		return nil, err
	}
	e := beliefEstimate(g, result, start.Saving)
	e.Direction, e.Model = start.Direction, learnedBlocks(g, result, form.Plain)
	return e, nil
}

func beliefEstimate(g *network.Graph, r *belief.Result, saving float64) *Estimate {
	e := newEstimate(g, beliefName, r.Labels())
	e.Probabilities = mat.NewDense(g.Order(), len(r.Shares), r.Probabilities)
	if len(r.Shares) > 1 {
		e.judge(saving)
	}
	if !r.Converged {
		e.note("The probabilities were still changing after %d sweeps.", beliefSweeps)
	}
	return e
}

// propagate runs belief propagation with m's parameters.
func (m *BlockModel) propagate(ctx context.Context, g *network.Graph, k int, rng *rand.Rand) (*Estimate, error) {
	switch {
	case len(m.sizes) != k || m.Order() != g.Order():
		return nil, fmt.Errorf("sbm: the model has %d groups and %d vertices, want k = %d and the graph's %d", len(m.sizes), m.Order(), k, g.Order())
	case m.propensities != nil:
		return nil, errors.New("sbm: the model's propensities belong to no particular vertices of g; leave the model out, and they are learned")
	}
	problem := belief.Problem{Layers: []belief.Layer{{Graph: (*csr.Graph)(g)}}, K: k, Rates: m.Probabilities().RawMatrix().Data, Sweeps: beliefSweeps, Tolerance: beliefTolerance}
	for _, size := range m.sizes {
		problem.Shares = append(problem.Shares, float64(size)/float64(g.Order()))
	}
	best, err := problem.Run(ctx, nil, rng)
	if err != nil {
		return nil, err
	}
	// From noise, the beliefs can settle with two groups as one, or under each other's names.
	if _, symmetric := m.bisection(); !symmetric && k > 1 {
		start, _, err := communities(ctx, g, k, inferred, rng)
		if err != nil {
			return nil, err
		}
		other, err := problem.Run(ctx, m.named(start), rng)
		if err != nil {
			return nil, err
		}
		if other.LogEvidence > best.LogEvidence+1 {
			best = other
		}
	}
	e := beliefEstimate(g, best, best.LogEvidence-problem.WithoutGroups()-math.Log(float64(g.Order()))/2)
	if e.Model = m; g.Modularity(e.Labels) < 0 {
		e.Direction = Disassortative
	}
	return e, nil
}

// named returns the estimate's labels under the model's names, matched by the groups' summed degrees.
func (m *BlockModel) named(e *Estimate) []int {
	if e.Model == nil {
		return e.Labels
	}
	ranked := func(m *BlockModel) []int {
		groups := singletons(len(m.sizes))
		volume := func(c int) float64 { return float64(m.sizes[c]) * m.expectedDegree(c) }
		slices.SortStableFunc(groups, func(c, d int) int { return cmp.Compare(volume(c), volume(d)) })
		return groups
	}
	names, ours := make([]int, len(m.sizes)), ranked(m)
	for rank, c := range ranked(e.Model) {
		names[c] = ours[rank]
	}
	labels := make([]int, len(e.Labels))
	for v, c := range e.Labels {
		labels[v] = names[c]
	}
	return labels
}

// learnedBlocks returns the model that belief propagation learned, with its shares rounded to sizes.
// Counting the edges of the likeliest labels would overstate the contrast.
func learnedBlocks(g *network.Graph, r *belief.Result, plain bool) *BlockModel {
	k, n := len(r.Shares), g.Order()
	// Dealing the vertices out by the expected sizes keeps every group from being empty.
	sizes, before, sum := make([]int, k), 0, 0.0
	for c, share := range r.Shares {
		sum += share
		sizes[c] = 1 + int(math.Round(sum*float64(n-k))) - before
		before += sizes[c] - 1
	}
	m := &BlockModel{sizes: sizes, probabilities: mat.NewSymDense(k, nil)}
	scale := slices.Repeat([]float64{1}, k)
	if !plain {
		labels, order := r.Labels(), singletons(n)
		slices.SortStableFunc(order, func(u, v int) int { return labels[u] - labels[v] })
		for _, v := range order {
			m.propensities = append(m.propensities, float64(g.Degree(v)))
		}
		scale = m.normalizePropensities()
	}
	for c := range k {
		for d := range c + 1 {
			m.probabilities.SetSym(c, d, min(1, scale[c]*scale[d]*r.Rates[c*k+d]))
		}
	}
	return m
}
