// Package belief runs belief propagation for the block model
// (Decelle, Krzakala, Moore and Zdeborová). Messages pass along the edges.
// The pairs without an edge act through the mean field of the vertices' probabilities.
package belief

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/progress"
)

// MaxEntries bounds the edges times the groups, at 8 bytes each.
const MaxEntries = 500_000_000

// Problem is a graph with a model of it.
type Problem struct {
	Layers []Layer
	K      int
	// Shares and the K×K Rates are learned by expectation–maximisation if nil. Each layer then has its own rates.
	Shares, Rates []float64
	// Tie says which of the learned rates are equal.
	Tie Tie
	// The propagation ends after Sweeps, or when a sweep changes the probabilities by less than Tolerance on average.
	Sweeps    int
	Tolerance float64
	// Impatient ends it as soon as the beliefs have faded, or if they explain nothing after a fair trial.
	Impatient bool
}

// Layer holds the edges of one kind, whose weights are ignored. All layers have the same vertices.
type Layer struct {
	*csr.Graph
	// Propensities correct for degrees: u and v share a Poisson number of edges
	// with mean θᵤθᵥ times their groups' rate. If nil, the rates are probabilities.
	Propensities []float64
}

// Tie is a pattern of equal rates.
type Tie int

// The ties.
const (
	TwoRates   Tie = iota // one within all groups, and one between
	OneBetween            // one for each group, and one between
	Untied
)

// Result is where the propagation ended.
type Result struct {
	Probabilities []float64 // a row of K for each vertex
	Shares, Rates []float64 // the rates of the first layer
	// LogEvidence is Bethe's approximation to the graph's log-probability, summed
	// over all labelings. It leaves out the edges' factors θᵤθᵥ.
	LogEvidence float64
	Converged   bool
	// Faded says that the probabilities tell hardly more than the shares do.
	Faded bool
}

// Labels returns the likeliest group of each vertex.
func (r *Result) Labels() []int {
	k := len(r.Shares)
	labels := make([]int, len(r.Probabilities)/k)
	for v := range labels {
		labels[v] = floats.MaxIdx(r.Probabilities[v*k:][:k])
	}
	return labels
}

// Run propagates beliefs that lean towards start, or random ones if that is nil. Learning needs a start.
func (p Problem) Run(ctx context.Context, start []int, rng *rand.Rand) (*Result, error) {
	const fairTrial = 30 // sweeps
	s := newState(p)
	s.begin(start, rng)
	task := progress.Start(ctx, "Belief propagation", 0)
	defer task.Finish()
	// A file lists the vertices of a group together, and in that order the first group would sway the rest.
	order := rng.Perm(p.Layers[0].Order())
	for sweep := 0; sweep < p.Sweeps && !s.Converged; sweep++ {
		if p.Rates == nil {
			s.learn()
		}
		s.reset()
		var change, confidence float64
		for i, v := range order {
			if i%1024 == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			change += s.update(v)
			confidence += floats.Max(s.of(v))
		}
		s.Converged = sweep > 0 && change <= p.Tolerance*float64(len(order))
		s.Faded = confidence/float64(len(order)) < floats.Max(s.Shares)+0.02
		task.Add(1)
		if p.Impatient && (s.Faded || sweep >= fairTrial && s.LogEvidence < p.WithoutGroups()+1) {
			break
		}
	}
	s.Rates = s.layers[0].rates
	return &s.Result, nil
}

// WithoutGroups returns the log-evidence of the best model with one group.
func (p Problem) WithoutGroups() (sum float64) {
	for _, l := range p.Layers {
		edges, n, volume := float64(l.Size()), float64(l.Order()), floats.Sum(l.Propensities)
		if l.Propensities == nil {
			sum -= n * (n - 1) / 2 * stat.Entropy([]float64{l.Density(), 1 - l.Density()})
		} else {
			sum += edges*math.Log(2*edges/(volume*volume-floats.Dot(l.Propensities, l.Propensities))) - edges
		}
	}
	return sum
}
