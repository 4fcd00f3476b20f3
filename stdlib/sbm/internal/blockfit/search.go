package blockfit

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/planted/planted/stdlib/partition"
	"github.com/planted/planted/stdlib/progress"
	"github.com/planted/planted/stdlib/sbm/internal/belief"
	"github.com/planted/planted/stdlib/sbm/internal/embedding"
)

// Search fits block models to one graph. What it learns for one k serves the next.
type Search struct {
	g         *Graph
	direction int
	rng       *rand.Rand
	task      *progress.Task // counts the starts that are done

	// A survey compares many k. It spends less on each, and must measure all alike: by belief propagation if soft.
	survey, soft bool

	modular       []*modular
	spectra       []*spectrum
	isFeatureless *bool // nil until asked
}

// NewSearch returns a search for groups of the given direction.
func (g *Graph) NewSearch(direction int, task *progress.Task, rng *rand.Rand) *Search {
	s := &Search{g: g, direction: direction, rng: rng, task: task}
	s.spectra = s.newSpectra()
	if direction >= 0 {
		for i, resolution := range []float64{1, 2, 0.5, 1, 1.5, 3, 3, 6, 0.7, 1.4} {
			s.modular = append(s.modular, &modular{g: g, resolution: resolution, spare: i > 1 && i%2 == 1})
		}
	}
	return s
}

const (
	// thoroughWork bounds the work of a sweep times the starts, beyond the first few.
	thoroughWork = 1_000_000
	// A graph that affords tinyStarts gets all starts, as two may share a poor optimum.
	tinyStarts = 100
	// spectralWork bounds the vertices times k² for spectral starts, unless there are no others.
	// Where clear groups have been found, they get a fiftieth of it.
	spectralWork = 200_000_000
)

// Fit returns the best fit found with 2 ≤ k ≤ n groups, from its own starts and any given.
// The cheap starts come first, and the others only if their result is in doubt.
func (s *Search) Fit(ctx context.Context, k int, given ...[]int) (Fit, error) {
	g, ctx := s.g, progress.Mute(ctx)
	fits, err := s.run(ctx, s.firstStarts(k, given), k)
	if err != nil {
		return Fit{}, err
	}
	affordable := min(len(s.modular), g.affordable(k))
	thorough := affordable >= 4 && !s.survey
	isClear, agreed := s.verdict(fits, k)
	if thorough && k > fewGroups && g.affordable(k) >= tinyStarts {
		agreed = false
	}
	settled := isClear || agreed
	if thorough || s.survey && k <= 2*fewGroups { // where it is cheap, groups of other kinds are looked for too
		settled = isClear && agreed
	}
	// A few groups are worth their labels even below the threshold of detection, since their degrees may differ.
	if settled && !s.soft || len(fits) > 0 && s.best(fits).Saving() <= 0 && (s.survey || k > fewGroups) && s.featureless(ctx) {
		return s.best(fits), ctx.Err()
	}
	if thorough && !agreed {
		more, err := s.run(ctx, fitsOf(s.modular[2:affordable]), k)
		if err != nil {
			return Fit{}, err
		}
		fits = append(fits, more...)
	}
	var seeds []Fit // for belief propagation
	if work := g.Order() * k * k; len(fits) == 0 || work <= spectralWork/50 || work <= spectralWork && !isClear {
		if seeds, err = s.spectralStarts(ctx, s.spectra[0], k); err != nil {
			return Fit{}, err
		}
		more, err := s.run(ctx, each(seeds, func(ctx context.Context, f Fit, k int, _ *rand.Rand) (Fit, error) { return g.improve(ctx, f, k) }), k)
		if err != nil {
			return Fit{}, err
		}
		fits = append(fits, more...)
	}
	if best := s.best(fits); !s.soft && (s.survey || s.clear(best, k)) || !g.canPropagate(k) {
		return best, nil
	}
	return s.soften(ctx, fits, seeds, k)
}

func (s *Search) featureless(ctx context.Context) bool {
	if s.isFeatureless == nil {
		s.isFeatureless = new(embedding.Featureless(ctx, s.g.layerEdges()))
	}
	return *s.isFeatureless
}

// affordable returns how many starts to refine. A graph is large if that is less than 4.
func (g *Graph) affordable(k int) int { return thoroughWork / (g.Size() + g.Order()*k/4) }

// clear reports whether the groups save as much again as their labels can cost or, on a large graph, a quarter of that.
func (s *Search) clear(f Fit, k int) bool {
	bar := float64(len(f.Labels)) * math.Log(float64(k))
	return f.Saving() > bar || s.g.affordable(k) < 4 && f.Saving() > bar/4
}

// verdict reports whether the best fit is clear, and whether it saves something and was all but reached twice.
func (s *Search) verdict(fits []Fit, k int) (isClear, agreed bool) {
	if len(fits) == 0 {
		return false, false
	}
	best, alike := s.best(fits), 0
	for _, f := range fits {
		if max(50, 10*k)*partition.Errors(f.Labels, best.Labels) < len(f.Labels) {
			alike++
		}
	}
	return s.clear(best, k), best.Saving() > 0 && alike > 1
}

// soften returns the best of the fits and of what belief propagation makes of
// the best, of the best whose groups differ in degree, and, if none saves anything, of the seeds.
func (s *Search) soften(ctx context.Context, fits, seeds []Fit, k int) (Fit, error) {
	if s.best(fits).Saving() > 0 {
		seeds = nil
	} else if len(seeds) > 0 && s.g.Weighted() {
		more, err := s.spectralStarts(ctx, s.spectra[1], k)
		if err != nil {
			return Fit{}, err
		}
		seeds = append(seeds, more...)
	}
	seeds = append(seeds, s.best(fits))
	for i, seed := range seeds {
		seeds[i] = seed.corrected()
		if k > 2 && seed.Tie == belief.Untied && !s.survey { // a rate for each pair may fit the seed's mistakes, and starve a group
			seeds = append(seeds, Fit{Labels: seed.Labels, Form: Form{Tie: belief.TwoRates}})
		}
	}
	if plain := slices.DeleteFunc(slices.Clone(fits), func(f Fit) bool { return f.Degrees == 0 }); len(plain) > 0 && !s.survey && !s.g.Weighted() {
		seeds = append(seeds, s.best(plain))
	}
	soft, err := s.run(ctx, each(seeds, s.g.propagate), k)
	if err != nil {
		return Fit{}, err
	}
	return s.best(append(soft, fits...)), nil
}

// best returns the fit of most merit among those of the direction sought.
func (s *Search) best(fits []Fit) Fit {
	return slices.MaxFunc(fits, func(a, b Fit) int {
		rankA, meritA := s.merit(a)
		rankB, meritB := s.merit(b)
		return cmp.Or(s.direction*(a.Direction-b.Direction), rankA-rankB, cmp.Compare(meritA, meritB))
	})
}

// merit orders the fits that save something by how much. Then come beliefs that have not faded,
// and last the rest by their likelihood, since the least loss is that of one vertex set apart.
func (s *Search) merit(f Fit) (rank int, merit float64) {
	if s.survey {
		f.Degrees = 0
	}
	byDegree := f.Degrees > max(0, f.Edges+f.labelsLength)
	switch {
	case f.Saving() > 0:
		rank, merit = 2, f.Saving()
	case f.soft:
		return 1, f.Saving()
	default:
		f.Edges += f.labelsLength
		merit = f.Saving()
	}
	// Trees and lattices can be coloured like a chessboard, and most graphs have hubs to set
	// apart. So unless they are sought, such groups must save twice as much as dense ones.
	if s.direction == 0 && (f.Direction < 0 || byDegree) {
		merit = min(merit, merit/2)
	}
	// Setting one vertex apart is the cheapest way to make up k groups, but not what is asked for.
	if !s.survey {
		merit -= 2 * float64(f.singles) * math.Log(float64(len(f.Labels)))
	}
	return rank, merit
}
