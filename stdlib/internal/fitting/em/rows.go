package em

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// glance returns f with the probabilities of the search, which cost one pass.
func (d *Data) glance(f *Fit) (*Fit, error) {
	s, err := d.density(&f.Parameters, false)
	if err != nil {
		return nil, err
	}
	seen := *f
	seen.Probabilities = make([]float64, d.N*d.K)
	s.expect(slices.Clone(f.effects), seen.Probabilities)
	return &seen, nil
}

// Residuals returns each row less its centre and its batch's effect, with the
// missing entries filled in, and its squared length under its group's covariance. If the effects are
// drawn from the beliefs about them, the residuals are independent under the model.
func (d *Data) Residuals(f *Fit, labels []int, drawn bool) (residuals *mat.Dense, distances []float64, err error) {
	s, err := d.density(&f.Parameters, false)
	if err != nil {
		return nil, nil, err
	}
	residuals, distances = mat.NewDense(d.N, d.R, nil), make([]float64, d.N)
	s.pass(nil, func(v *visitor, chunk int) {
		if d.Batches != nil {
			e := f.effects[chunk]
			if v.shift = e.mean; drawn {
				v.shift = e.factored.Draw(e.mean, rand.New(rand.NewPCG(0, uint64(chunk))))
			}
		}
		for _, j := range d.chunks[chunk] {
			s.complete(residuals.RawRowView(int(j)), v.shifted(j), int(j), labels[j])
			distances[j] = s.precision(labels[j]).Quadratic(residuals.RawRowView(int(j)))
		}
	})
	return residuals, distances, nil
}

// LogProbabilities returns the logarithms of an assessed fit's probabilities. Those that
// were lost in rounding are ranked as if the rows, less their trend, were independent.
func (d *Data) LogProbabilities(f *Fit) ([]float64, error) {
	const lost = -30
	s, err := d.density(&f.Parameters, false)
	if err != nil {
		return nil, err
	}
	logs := make([]float64, d.N*d.K)
	s.pass(nil, func(v *visitor, chunk int) {
		for _, j := range d.chunks[chunk] {
			var shift []float64
			if f.Trend != nil {
				shift = f.Trend.RawRowView(int(j))
			}
			v.scoreRows([]int32{j}, shift, s.blur)
			top := floats.Max(v.probabilities)
			for a, score := range v.probabilities {
				at := int(j)*d.K + a
				if logs[at] = min(lost, score-top); f.Probabilities[at] > 0 {
					logs[at] = math.Log(f.Probabilities[at])
				}
			}
		}
	})
	return logs, nil
}

// Completed returns, for each row and label of an assessed fit, the row less its trend with the missing entries
// filled in, and its weight: by how much its tail and its group's scale raise its precision.
func (d *Data) Completed(f *Fit) (rows [][]float64, weights []float64, err error) {
	s, err := d.density(&f.Parameters, false)
	if err != nil {
		return nil, nil, err
	}
	scales, pooled := slices.Repeat([]float64{1}, d.K), f.Pooled()
	for a := 0; a < d.K && (f.Shape == Scaled || f.Shape == Spherical); a++ {
		scales[a] = f.WithinOf(a).At(0, 0) / pooled.At(0, 0)
	}
	e := make([]float64, d.R)
	for j, pattern := range d.pattern {
		y := d.X.RawRowView(j)
		if f.Trend != nil {
			y = floats.SubTo(make([]float64, d.R), y, f.Trend.RawRowView(j))
		}
		for a, scale := range scales {
			s.complete(e, y, j, a)
			rows, weights = append(rows, y), append(weights, s.tails[pattern][0].weight(s.precision(a).Quadratic(e))/scale)
			if pattern != 0 {
				rows[len(rows)-1] = floats.AddTo(make([]float64, d.R), e, f.Centers.RawRowView(a))
			}
		}
	}
	return rows, weights, nil
}
