package doubt

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/internal/fitting/em"
	"github.com/planted/planted/stdlib/internal/fitting/spread"
)

// certain is the number of rows that a parameter is worth if it is not in doubt.
const certain = 1e7

// gather returns copies of the clouds with a share of each row added, or nil if a covariance is singular.
func (s *sampler) gather(prior []cloud, shares []float64) []cloud {
	clouds, copies := slices.Clone(prior), map[*scatter]*scatter{}
	for a, c := range clouds {
		if copies[c.scatter] == nil {
			copies[c.scatter] = newScatter(c.sum.Times(1/c.freedom), c.freedom)
		}
		clouds[a].mean, clouds[a].scatter = slices.Clone(c.mean), copies[c.scatter]
	}
	for at, share := range shares {
		if share > 1e-9 {
			clouds[at%s.K].add(s.values[at], s.weights[at], share)
		}
	}
	for _, own := range copies {
		if !own.invert() {
			return nil
		}
	}
	return clouds
}

// prior returns the clouds of no rows, or nil if the pooled covariance is singular. A covariance is
// drawn towards that one, as in the fit. The centres spread around their mean twice as much
// as they are seen to, less their own noise, which in many columns is much of what parts them.
func (s *sampler) prior() []cloud {
	// This keeps a group that overlaps another from dying out, which would spare it the price of a centre.
	rowsPerShare := 4 + float64(s.R)/2
	f, middle := s.fit, make([]float64, s.R)
	pooled, e := f.Within[0].Times(0), make([]float64, s.R)
	for at, share := range f.Probabilities {
		if share > 1e-9 {
			pooled.AddOuter(share*s.weights[at]/float64(s.N), floats.SubTo(e, s.values[at], f.Centers.RawRowView(at%s.K)))
		}
	}
	if pooled.Add(1, spread.Diagonal(floats.AddTo(e, s.Floor, s.Rounding))); f.Shape == em.Spherical {
		pooled.Entries = slices.Repeat([]float64{floats.Sum(pooled.Entries) / float64(s.R)}, s.R)
	}
	factored, ok := pooled.Factor()
	if !ok {
		return nil
	}
	for a, share := range f.Weights {
		floats.AddScaled(middle, share, f.Centers.RawRowView(a))
	}
	apart := 0.0
	for a, share := range f.Weights {
		apart += share * factored.Inverse.Quadratic(floats.SubTo(e, f.Centers.RawRowView(a), middle)) / float64(s.R)
	}
	noise := float64(s.K-1) / float64(s.N)
	apart = max(apart-noise, noise/4)

	clouds := make([]cloud, s.K)
	for a := range clouds {
		c := cloud{count: rowsPerShare, mass: 0.5 / apart, mean: middle, scatter: clouds[0].scatter}
		if s.Sizes != nil || f.Order != nil {
			c.count = certain
		}
		if s.Centers != nil {
			c.mass, c.mean = certain, s.Centers.RawRowView(a)
		}
		switch {
		case s.Within != nil || f.Shape == em.Spherical:
			c.scatter = newScatter(pooled, certain)
		case a == 0 || f.Shape == em.Diagonal || f.Shape == em.Full:
			c.scatter = newScatter(pooled, s.PooledRows(f.Shape))
			c.sum.Add(float64(s.N)*f.Weights[a], spread.Diagonal(floats.AddTo(e, s.Floor, s.Rounding)))
		}
		clouds[a] = c
	}
	return clouds
}

// flattened returns the prior without the pull on the centres and the shares, of which the fit has none.
func (s *sampler) flattened(prior []cloud) []cloud {
	flat := slices.Clone(prior)
	for a, c := range flat {
		if c.mass < certain {
			flat[a].mass = 1 / certain
		}
		if c.count < certain {
			flat[a].count = float64(s.N) * s.fit.Weights[a] / certain
		}
	}
	return flat
}
