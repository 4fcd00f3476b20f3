package forecast

import (
	"cmp"
	"math"
	"slices"
)

// Threshold returns the value of Δ/log n below which, to first order in log n,
// some change beats a truth of n vertices whose distances were recorded at Δ = delta.
//
// N changes at distance D or less are overcome when D exceeds 8 log N. A count
// of n/log n or more is taken to grow like n.
func (p *Profile) Threshold(delta float64, n int) float64 {
	vertices := float64(n)
	bins := slices.Clone(p.Free.bins)
	for i := range p.Exchanges {
		bins = append(bins, p.Exchanges[i].threats(vertices)...)
	}
	slices.SortFunc(bins, func(a, b bin) int { return cmp.Compare(a.distance, b.distance) })
	var count, threshold float64
	for _, b := range bins {
		exponent := 1.0
		if count += b.count; count < vertices/math.Log(vertices) {
			exponent = math.Log(count) / math.Log(vertices)
		}
		threshold = max(threshold, 8*exponent*delta/b.distance)
	}
	return threshold
}

// threats returns the pool as changes that can be made alone. In a large pool
// the n² swaps at twice the distance weigh as much as n single changes.
func (e *Exchange) threats(vertices float64) []bin {
	forward, backward := e.Forward.Count(), e.Backward.Count()
	if forward*backward == 0 {
		return nil
	}
	if forward*backward < vertices {
		return []bin{{e.Forward.least() + e.Backward.least(), e.Copies * forward * backward}}
	}
	bins := slices.Concat(e.Forward.bins, e.Backward.bins)
	for i := range bins {
		bins[i].count *= e.Copies
	}
	return bins
}
