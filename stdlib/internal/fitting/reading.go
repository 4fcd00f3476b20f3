package fitting

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/fitting/em"
)

// heed sets how the piles are read.
func (p *problem) heed(piles []Pile) {
	p.piles, p.obs = piles, withoutCodes(p.recorded, piles)
	p.complete = !floats.HasNaN(p.obs.RawMatrix().Data)
}

// withoutCodes returns obs with NaN in the place of its codes.
func withoutCodes(obs *mat.Dense, piles []Pile) *mat.Dense {
	if piles == nil {
		return obs
	}
	obs = mat.DenseCopyOf(obs)
	for _, p := range piles {
		for j := 0; p.Means == code && j < obs.RawMatrix().Rows; j++ {
			if obs.At(j, p.Column) == p.Value {
				obs.Set(j, p.Column, math.NaN())
			}
		}
	}
	return obs
}

// gauges returns those of the columns, or nil if all values are exact. It moves the values of x that are beyond a limit to it.
func (p *problem) gauges(f *frame, x *mat.Dense) []em.Gauge {
	exact := em.Gauge{Low: math.Inf(-1), High: math.Inf(1)}
	gauges := slices.Repeat([]em.Gauge{exact}, len(f.columns))
	for _, pile := range p.piles {
		switch at, used := slices.BinarySearch(f.columns, pile.Column); {
		case used && pile.Means == floor:
			gauges[at].Low = pile.Limit - f.origin[pile.Column]
		case used && pile.Means == ceiling:
			gauges[at].High = pile.Limit - f.origin[pile.Column]
		}
	}
	for at, i := range f.columns {
		if slices.Contains(f.coarse, i) {
			gauges[at].Step = math.Sqrt(12 * f.rounding[at])
		}
	}
	if !slices.ContainsFunc(gauges, func(g em.Gauge) bool { return g != exact }) {
		return nil
	}
	x.Apply(func(_, at int, value float64) float64 { return min(max(value, gauges[at].Low), gauges[at].High) }, x)
	return gauges
}

// Readings says how the piles are read.
func (f *Fitter) Readings() (notes []string) {
	const shown = 4
	var more []int
	for at, p := range f.piles {
		if at < shown {
			notes = append(notes, p.String())
		} else {
			more = append(more, p.Column)
		}
	}
	if more != nil {
		notes = append(notes, fmt.Sprintf("Such codes or limits are also in column %s.", listed(slices.Compact(more))))
	}
	return notes
}
