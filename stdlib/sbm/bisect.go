package sbm

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/planted/planted/stdlib/internal/bisection"
	"github.com/planted/planted/stdlib/network"
)

// Bisect splits g into two equal sides; with an odd order they differ by one.
// It needs neither p nor q, and infers which is greater unless given
// [WithDirection]. It uses weights. It claims no optimality: see [MinBisection].
//
// It rounds an extreme eigenvector of the adjacency matrix, centred and scaled
// by the degrees. Then, for as long as that improves the cut, it gives one side
// to the half of the vertices whose neighbours favour it most.
func Bisect(ctx context.Context, g *network.Graph, rng *rand.Rand, options ...Option) (*Estimate, error) {
	s, err := begin(ctx, g, rng, options, directionOption)
	if err != nil {
		return nil, err
	}
	v, find := newView(g), bisection.Find
	if g.IsWeighted() {
		find = bisection.FindWeighted
	}
	best, err := find(ctx, v.Graph, v.direction(s.direction), rng)
	if err != nil {
		return nil, err
	}
	e := v.estimate("spectral start and balanced majority steps", best)
	e.noteOddOrder()
	return e.confirmed(ctx, v.Graph)
}

// ThreeStages is the algorithm of Mossel, Neeman and Sly: [Spectral], [Replica]
// and [Majority] in turn, each kept in the estimate's Stages. The sides need
// not come out equal. It takes [WithReplicas] and [WithDirection].
//
// As in the paper, every stage works on the complement of a graph denser than ⅔.
// In a graph with weights, the neighbours vote by them.
func ThreeStages(ctx context.Context, g *network.Graph, rng *rand.Rand, options ...Option) (*Estimate, error) {
	s, err := begin(ctx, g, rng, options, directionOption, replicasOption)
	if err != nil {
		return nil, err
	}
	v := newView(g)
	current, err := bisection.Spectral(ctx, v.Graph, v.direction(s.direction), rng)
	if err != nil {
		return nil, err
	}
	stages := []*Estimate{v.estimate(spectralName, current)}
	if s.replicas > 0 {
		if current, err = bisection.Replica(ctx, v.Graph, current, s.replicas, rng); err != nil {
			return nil, err
		}
		stages = append(stages, v.estimate(replicaName, current))
	}
	current = bisection.Majority(v.Graph, current, rng)
	e := v.estimate("three stages of Mossel, Neeman and Sly", current)
	e.Stages = append(stages, v.estimate(majorityName, current))
	return e.confirmed(ctx, v.Graph)
}

const (
	spectralName = "spectral stage"
	replicaName  = "replica stage"
	majorityName = "majority stage"
)

// Spectral is the first stage. It halves the vertices by the adjacency matrix's
// eigenvector of second-largest eigenvalue in absolute value, whose sign gives
// the direction. It uses weights, and takes [WithDirection].
func Spectral(ctx context.Context, g *network.Graph, rng *rand.Rand, options ...Option) (*Estimate, error) {
	s, err := begin(ctx, g, rng, options, directionOption)
	if err != nil {
		return nil, err
	}
	v := newView(g)
	result, err := bisection.Spectral(ctx, v.Graph, v.direction(s.direction), rng)
	if err != nil {
		return nil, err
	}
	return v.estimate(spectralName, result).confirmed(ctx, v.Graph)
}

// Replica is the second stage. It deals the vertices into m parts at random.
// For each part it runs [Spectral] on the rest of the graph, names those sides
// to agree with labels, and gives each vertex of the part the side of most of
// its neighbours outside it. It takes [WithReplicas] and [WithDirection]; by
// default the direction is the one that labels show.
func Replica(ctx context.Context, g *network.Graph, labels []int, rng *rand.Rand, options ...Option) (*Estimate, error) {
	s, err := begin(ctx, g, rng, options, directionOption, replicasOption)
	if err != nil {
		return nil, err
	}
	if s.replicas == 0 {
		return nil, errors.New("sbm: m is 0, want 2 or more parts")
	}
	v := newView(g)
	current, err := v.split(labels, s.direction)
	if err == nil {
		current, err = bisection.Replica(ctx, v.Graph, current, s.replicas, rng)
	}
	if err != nil {
		return nil, err
	}
	return v.estimate(replicaName, current).confirmed(ctx, v.Graph)
}

// Majority is the third stage. All at once, each vertex takes the label of most
// of its neighbours, or the other one if the direction is disassortative. Ties
// are guessed. It takes [WithDirection]; by default the direction is the one
// that labels show.
func Majority(ctx context.Context, g *network.Graph, labels []int, rng *rand.Rand, options ...Option) (*Estimate, error) {
	s, err := begin(ctx, g, rng, options, directionOption)
	if err != nil {
		return nil, err
	}
	v := newView(g)
	current, err := v.split(labels, s.direction)
	if err != nil {
		return nil, err
	}
	return v.estimate(majorityName, bisection.Majority(v.Graph, current, rng)).confirmed(ctx, v.Graph)
}
