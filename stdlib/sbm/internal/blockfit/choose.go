package blockfit

import (
	"context"
	"maps"
	"math"
	"slices"
)

// Choose returns the k up to most whose groups save most on the edges, and the
// fit for each k that it tried. What they save on the degrees does not count,
// or hubs would be a group.
func (s *Search) Choose(ctx context.Context, most int) (best int, fits map[int]Fit, err error) {
	if best, fits, err = s.climb(ctx, most); err != nil || best <= 2 || s.g.Weighted() {
		return best, fits, err
	}
	// The sparse blocks of a dense graph vary more than the whole, and their noise would pass for further groups.
	factor := 1 / ((1 - s.g.leastDensity(fits[best].Labels, best)) * s.g.unit)
	if factor > 0.85 {
		return best, fits, nil
	}
	fewer, others, err := s.g.scaled(factor).NewSearch(s.direction, s.task, s.rng).climb(ctx, best)
	if fewer == 1 { // that there are groups was judged rightly the first time
		return best, fits, nil
	}
	return fewer, others, err
}

// leastDensity returns about the least probability of an edge between two of the groups, or within one.
func (g *Graph) leastDensity(labels []int, k int) float64 {
	t, least := g.tally(labels, k), g.Density()
	for a, size := range t.sizes {
		least = min(least, (t.own[a].count/g.unit+1)/(size*(size-1)/2+1))
		for b := a + 1; b < k; b++ {
			least = min(least, (t.pairs[a*k+b].count/g.unit+1)/(size*t.sizes[b]+1))
		}
	}
	return least
}

// climb goes from a guess to the best k, in steps that grow and then shrink.
func (s *Search) climb(ctx context.Context, most int) (best int, fits map[int]Fit, err error) {
	const patience = 2
	best, most = 1, min(most, s.g.Order())
	fits = map[int]Fit{1: s.g.Score(make([]int, s.g.Order()))}
	try := func(k int) bool {
		if _, tried := fits[k]; tried || k < 1 || k > most || err != nil {
			return false
		}
		if fits[k], err = s.Fit(ctx, k, s.fromLarger(fits, k)...); fits[k].Edges <= fits[best].Edges {
			return false
		}
		best = k
		return true
	}
	guess, saving, err := s.guess(ctx, most)
	s.survey, s.soft = true, saving <= float64(s.g.Order())*math.Log(float64(guess))/4
	try(guess)
	for step := 1; err == nil; {
		switch {
		case try(best+step) || try(best-step):
			step *= 2
		case step > 1:
			step /= 2
		case try(best+patience) || try(best-patience):
		default:
			var far []int
			if best == 1 && err == nil {
				far, err = s.atGaps(ctx, most)
			}
			if !slices.ContainsFunc(far, try) {
				return best, fits, err
			}
		}
	}
	return 0, nil, err
}

// guess returns the number at which Leiden's groups, merged, save most, and how much.
func (s *Search) guess(ctx context.Context, most int) (int, float64, error) {
	if len(s.modular) == 0 {
		return 1, 0, nil
	}
	best, saving := 1, 0.0
	for _, m := range s.modular[:2] {
		if err := m.grow(ctx, 1, s.rng); err != nil {
			return 0, 0, err
		}
		for k := min(most, m.found.groups()); k > 1; k -= 1 + k/8 {
			if fit := s.g.Score(m.found.cut(k)); fit.Edges > saving {
				best, saving = k, fit.Edges
			}
		}
	}
	return best, saving, ctx.Err()
}

// atGaps returns the numbers of groups that the spectra suggest. Many faint groups save nothing when merged into two or three.
func (s *Search) atGaps(ctx context.Context, most int) (numbers []int, _ error) {
	const mostSeen = 16
	k := min(most+1, mostSeen+1, s.g.Order())
	if k <= fewGroups || s.g.Order()*k*k > spectralWork || s.featureless(ctx) {
		return nil, ctx.Err()
	}
	for _, spectrum := range s.spectra {
		ends, err := spectrum.endsFor(ctx, k)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, ends.AtGap())
	}
	return numbers, nil
}

// fromLarger returns a start made by merging the groups of the next larger fit, if there is one.
func (s *Search) fromLarger(fits map[int]Fit, k int) [][]int {
	for _, larger := range slices.Sorted(maps.Keys(fits)) {
		if larger > k {
			return [][]int{s.g.newHierarchy(fits[larger].Labels).cut(k)}
		}
	}
	return nil
}
