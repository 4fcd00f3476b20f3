package blockfit

import (
	"context"
	"math/rand/v2"

	"github.com/planted/planted/stdlib/sbm/internal/embedding"
)

// spectrum finds the ends of one of the graph's matrices, and keeps them for the next k.
type spectrum struct {
	find   func(ctx context.Context, k int) (embedding.Ends, error)
	ends   embedding.Ends
	serves int // the most groups
}

func (s *spectrum) endsFor(ctx context.Context, k int) (_ embedding.Ends, err error) {
	if s.serves < k {
		s.ends, err = s.find(ctx, k)
		s.serves = k
	}
	return s.ends, err
}

// newSpectra returns that of the graph and, if it has weights, the one that shows groups which lie in those alone.
func (s *Search) newSpectra() []*spectrum {
	spectra := []*spectrum{{find: func(ctx context.Context, k int) (embedding.Ends, error) {
		return embedding.Spectral(ctx, s.g.Graph, k, s.direction, s.rng)
	}}}
	if !s.g.Weighted() {
		return spectra
	}
	return append(spectra, &spectrum{find: func(ctx context.Context, k int) (embedding.Ends, error) {
		return embedding.Contrast(ctx, s.g.layerEdges(), k, s.direction, s.rng)
	}})
}

// spectralStarts returns unrefined fits: one for each end of the spectrum that the
// direction allows and, if that is both, one for the strongest vectors of the two.
func (s *Search) spectralStarts(ctx context.Context, of *spectrum, k int) ([]Fit, error) {
	ends, err := of.endsFor(ctx, k)
	if err != nil {
		return nil, err
	}
	directions := []int{s.direction}
	if s.direction == 0 {
		directions = []int{1, -1, 0}[:min(k, 3)]
	}
	var attempts []attempt
	for _, direction := range directions {
		attempts = append(attempts, func(ctx context.Context, k int, rng *rand.Rand) (Fit, error) {
			labels, err := embedding.Cluster(ctx, ends.Vectors(k, direction), k, rng)
			if err != nil {
				return Fit{}, err
			}
			return s.g.Score(labels), nil
		})
	}
	return s.run(ctx, attempts, k)
}
