package blockfit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/planted/planted/stdlib/partition"
	"github.com/planted/planted/stdlib/sbm/internal/belief"
	"github.com/planted/planted/stdlib/sbm/internal/embedding"
)

// Near the threshold of detection the likeliest labeling is mostly noise, and no
// single one shortens the description. Belief propagation sums over all of them:
// it finds the groups as far down as the threshold, and the saving that they make.

// propagationWork bounds the edges times the groups for which belief propagation is tried.
const propagationWork = 40_000_000

func (g *Graph) canPropagate(k int) bool { return g.Size()*k <= propagationWork }

// propagate returns the fit that belief propagation reaches from another, under its form.
// The labels are nil if the beliefs fade, so that they say nothing of any vertex.
func (g *Graph) propagate(ctx context.Context, from Fit, k int, rng *rand.Rand) (Fit, error) {
	const mostUntied = 16 // beyond which k² steps for each edge are too many
	problem := belief.Problem{K: k, Tie: from.Tie, Sweeps: min(100, 15*propagationWork/(g.Size()*k)), Tolerance: 3e-4, Impatient: true}
	var excess float64 // which belief propagation takes for structure
	for _, layer := range g.layers() {
		problem.Layers = append(problem.Layers, belief.Layer{Graph: layer.Graph, Propensities: layer.theta})
		excess += layer.misfit / layer.unit
		for _, e := range layer.excess {
			excess += e.amount / layer.unit
		}
	}
	if from.Plain {
		problem.Layers[0].Propensities = nil
	}
	if k > mostUntied {
		problem.Tie = min(problem.Tie, belief.OneBetween)
	}
	result, err := problem.Run(ctx, from.Labels, rng)
	if err != nil || result.Faded {
		return Fit{}, err
	}
	labels := result.Labels()
	fillEmpty(labels, k, func(v, a int) float64 { return result.Probabilities[v*k+a] })
	fit := g.Score(labels)
	fit.soft = true
	// The first layer's rates and the shares past the first two cost what BIC asks. They all but settle the other layers' rates.
	const furtherRate = 1.5
	rates := []int{belief.TwoRates: 1, belief.OneBetween: k, belief.Untied: k*(k+1)/2 - 1}[problem.Tie]
	if k == 2 && !from.Plain { // the degrees fix the others
		rates = 1
	}
	cost := float64(k-2+rates)*math.Log(float64(len(labels)))/2 + furtherRate*float64(rates*(len(problem.Layers)-1))
	saving := result.LogEvidence - problem.WithoutGroups() - cost
	if from.Plain {
		fit.Degrees = saving - max(0, g.degreeCode.binomial-g.degreeCode.free) - fit.Edges
	} else {
		fit.Edges, fit.Degrees = saving-excess, 0
	}
	return fit, nil
}

// corrected returns the fit as a start for the degree-corrected model.
func (f Fit) corrected() Fit {
	f.Plain = false
	return f
}

// Confirm is [Graph.Score] with a second look, by belief propagation, at labels that save nothing by
// themselves. They are credited with the saving of the groups that it finds from them, if they resemble those.
func (g *Graph) Confirm(ctx context.Context, labels []int) (Fit, error) {
	const (
		mostGroups = 8    // more save by themselves nearly as far down as the threshold
		leastGain  = 0.05 // of the labels' length: below it they all but ignore the graph
		leastRand  = 0.02 // as for two sides with an overlap of 0.14
	)
	fit, start := g.Score(labels), g.Score(g.largestGroups(labels, mostGroups))
	k := slices.Max(start.Labels) + 1
	hopeless := start.Edges < (leastGain-1)*start.labelsLength || partition.AdjustedRand(labels, start.Labels) < 0.5
	if fit.Evidence() > 0 || hopeless || !g.canPropagate(k) || embedding.Featureless(ctx, g.layerEdges()) {
		return fit, ctx.Err()
	}
	soft, err := g.propagate(ctx, start.corrected(), k, rand.New(rand.NewPCG(1, 2)))
	if soft.Labels != nil && soft.Evidence() > 0 && partition.AdjustedRand(labels, soft.Labels) > leastRand {
		fit.Edges, fit.Degrees = soft.Edges, soft.Degrees
	}
	return fit, err
}
