// Package leiden seeks the groups of greatest modularity by the method of Traag,
// Waltman and van Eck: move single nodes, refine the groups into well-connected
// parts, and repeat on the graph of those parts.
//
// From single vertices, that method fails on a large sparse graph. The first groups to form
// overrun their neighbours, and are never divided again, since a division pays only if hardly a
// vertex is on the wrong side. So there it starts from balls, which all grow at the same pace.
package leiden

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/internal/csr"
)

const (
	// negligible is the gain in modularity below which a pass is the last.
	negligible = 1e-4
	// fewEdges is the most for which groups need no balls to start from.
	fewEdges = 20_000
	// all sets no limit to the sweeps or levels.
	all = 1000
)

// Find returns labels numbered from 0, after at most the given number of passes,
// each of which starts from the one before. A greater resolution gives smaller groups.
func Find(ctx context.Context, g *csr.Graph, resolution float64, passes int, rng *rand.Rand) ([]int, error) {
	groups := identity(g.Order())
	if g.Size() > 0 {
		s := search{ctx: ctx, rng: rng, base: level{volumes: g.Strengths()}, links: newLinks(g.Order()), limit: math.Inf(1)}
		s.base.offsets, s.base.neighbors, s.base.weights = g.Entries()
		s.volume = floats.Sum(s.base.volumes)
		s.total = s.volume / resolution
		if g.Size() <= fewEdges {
			s.improve(groups, passes)
		} else {
			groups = s.bestOfStarts(passes)
		}
	}
	labels := make([]int, len(groups))
	for v, group := range groups {
		labels[v] = int(group)
	}
	return labels, ctx.Err()
}

type search struct {
	ctx    context.Context
	rng    *rand.Rand
	base   level
	volume float64 // of the whole graph
	total  float64 // volumes a and b are expected to share a weight of ab/total
	ball   float64 // the volume of the first parts, or 0 to refine them vertex by vertex
	limit  float64 // the volume at which a group takes no more
	links  links
	// Many levels have nearly all the edges, so they take turns in the memory of two.
	spare, latest level
}

// bestOfStarts tries single vertices too unless the balls leave nothing to gain. They do better where groups are vague.
func (s *search) bestOfStarts(passes int) []int32 {
	groups, settled := s.fromBalls()
	if settled {
		return groups
	}
	singles, trial := identity(len(groups)), min(passes, 2)
	if s.improve(singles, trial); s.quality(singles) > s.quality(groups) {
		groups = singles
	}
	s.improve(groups, passes-trial)
	return groups
}

// fromBalls gathers a few balls at a time, and lets stray vertices leave those
// groups before they merge. It reports whether a further pass found nothing.
func (s *search) fromBalls() (groups []int32, settled bool) {
	const gathered = 8
	// Modularity joins any two linked sets of less than half this volume.
	s.ball = 2 * s.volume / math.Sqrt(float64(len(s.base.neighbors)))
	groups = s.balls(make([]int32, len(s.base.volumes)), s.ball)
	renumber(groups) // so that their sums lie together in memory
	s.limit = gathered * s.ball
	s.move(s.base, groups, 1)
	s.moveParts(groups, 1, 2)
	s.limit = math.Inf(1)
	s.move(s.base, groups, 2)
	s.moveParts(groups, all, all)
	s.move(s.base, groups, all)
	gain := s.moveParts(groups, all, all)
	s.ball = 0
	return groups, 2*gain < negligible/10*s.volume
}

// improve makes passes for as long as they gain something.
func (s *search) improve(groups []int32, passes int) {
	for range passes {
		if gain := s.move(s.base, groups, all) + s.moveParts(groups, all, all); 2*gain < negligible*s.volume {
			return
		}
	}
}

// quality returns the modularity times the volume.
func (s *search) quality(groups []int32) float64 {
	volumes := s.base.volumesOf(groups)
	return floats.Sum(s.base.inward(groups)) - floats.Dot(volumes, volumes)/s.total
}

// moveParts moves ever larger parts of the vertices' groups, and returns the gain in units of weight.
func (s *search) moveParts(result []int32, levels, sweeps int) (gained float64) {
	l, groups, nodeOf := s.base, slices.Clone(result), identity(len(result))
	for range levels {
		count := renumber(groups)
		if count == len(groups) || s.ctx.Err() != nil {
			break
		}
		var parts []int32
		if s.ball > 0 && len(groups) == len(result) {
			parts = s.balls(groups, s.ball)
		} else {
			parts = s.refine(l, groups)
		}
		partCount := renumber(parts)
		if partCount == len(parts) {
			parts, partCount = groups, count
		}
		coarse := make([]int32, partCount)
		for node, part := range parts {
			coarse[part] = groups[node]
		}
		for v, node := range nodeOf {
			nodeOf[v] = parts[node]
		}
		l, groups = l.aggregate(parts, partCount, &s.links, s.spare), coarse
		s.spare, s.latest = s.latest, l
		gained += s.move(l, groups, sweeps)
	}
	for v, node := range nodeOf {
		result[v] = groups[node]
	}
	return gained
}
