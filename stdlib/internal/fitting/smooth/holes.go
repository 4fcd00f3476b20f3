package smooth

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/fitting/counts"
	"github.com/planted/planted/stdlib/internal/fitting/em"
	"github.com/planted/planted/stdlib/internal/fitting/seeds"
)

// holes stands between rows with hidden entries and the rest of the package, which sees draws in their place.
type holes struct {
	Fitter           // of the rows as they are filled in
	given  *em.Data  // with the entries hidden
	rows   []int     // that have such entries
	labels []int     // with which those were last drawn
	around [][]int32 // each row's neighbours
	rng    *rand.Rand
}

func (f Fitter) holes() *holes {
	h := &holes{Fitter: f, given: f.Data, rng: f.rand(-1 << 20)}
	for j := range f.N {
		if f.Hides(j) {
			h.rows = append(h.rows, j)
		}
	}
	if h.rows != nil {
		filled := f.Given
		filled.X, filled.Gauges = mat.DenseCopyOf(f.X), nil
		tame, _ := seeds.Tame(f.X)
		for _, j := range h.rows {
			filled.X.SetRow(j, tame.RawRowView(j))
		}
		h.Data, h.around = em.New(filled), f.Family.Neighbours(f.N)
	}
	return h
}

// prime fills the holes as suits noise without groups.
func (h *holes) prime(ctx context.Context) error {
	if h.rows == nil {
		return nil
	}
	one := *h
	one.Data, one.given = h.Ungrouped(), h.given.Ungrouped()
	s, err := one.fromLabels(ctx, make([]int, h.N), nil, false)
	if err == nil {
		err = one.settle(ctx, s)
	}
	return err
}

// settle climbs by stochastic EM, with new draws in the holes at every step.
func (h *holes) settle(ctx context.Context, s *state) error {
	const leastRounds, roundsIfAllHide = 2, 40
	if h.rows != nil && s.Probabilities != nil {
		s.labels = s.Labels()
	}
	for round := 0; h.rows != nil && round < leastRounds+roundsIfAllHide*len(h.rows)/h.N; round++ {
		rows, err := h.Family.quickly(ctx, s.at)
		if err != nil {
			return err
		}
		v, err := h.viewOf(&s.Parameters, rows)
		if err != nil {
			return err
		}
		if s.Order == nil {
			h.newSampler(v, s.labels, h.rng).average(2)
		}
		if _, err = h.redraw(&s.Parameters, rows, s.labels, nil); err == nil {
			err = h.maximise(ctx, s, h.expectDraws([][]int{s.labels}), true)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// redraw draws the label and the hidden entries of each row that has any, given all other rows. It writes those rows'
// probabilities to out, unless that is nil. It returns the log-density of what was in the holes, each given the rest.
func (h *holes) redraw(p *em.Parameters, rows precision, labels []int, out []float64) (logDensity float64, err error) {
	const steadfast = 4 // how much more a row without values leans on its neighbours, if labels are ordered
	filler, err := h.given.Filler(p)
	if err != nil {
		return 0, err
	}
	residuals := view{Data: h.Data, x: h.X, centers: p.Centers}.residuals(labels)
	m, _ := newMedium(rows, false, residuals, h.R)
	priors, whole, scores, fills := make([]float64, h.K), make([]float64, h.K), make([]float64, h.K), make([][]float64, h.K)
	for _, j := range h.rows {
		sharpening, e := rows.Precision(j, j), residuals[j*h.R:][:h.R]
		trend := floats.AddScaledTo(make([]float64, h.R), e, -1/sharpening, m.pull(j))
		for a, weight := range p.Weights {
			if priors[a] = math.Log(weight); !h.Allows(j, a) {
				priors[a] = math.Inf(-1)
			}
		}
		if p.Order != nil {
			lean(priors, h.around[j], labels, steadfast)
		}
		for a, prior := range priors {
			fills[a], scores[a] = filler.Fill(j, a, trend, sharpening, h.rng)
			scores[a], whole[a] = scores[a]+prior, filler.LogDensity(h.X.RawRowView(j), a, trend, sharpening)+prior
		}
		logDensity += counts.Softmax(whole) - counts.Softmax(scores)
		labels[j] = counts.Pick(scores, h.rng.Float64())
		h.X.SetRow(j, fills[labels[j]])
		floats.Sub(e, fills[labels[j]])
		m.subtract(j, floats.AddTo(e, e, p.Centers.RawRowView(labels[j])))
		if out != nil {
			copy(out[j*h.K:], scores)
		}
	}
	return logDensity, nil
}

// sum averages the sums over labelings over draws in the holes. It takes the holes' own density
// out of the likelihood as if none touched another, so with many of them that errs on the low side.
func (h *holes) sum(ctx context.Context, p *em.Parameters, rows precision, start []int, once func(start []int) ([]float64, float64, error)) (mean []float64, logLikelihood float64, err error) {
	const unsettled = 2
	if h.rows == nil {
		return once(start)
	}
	rounds := min(2+100*len(h.rows)/h.N, 12)
	mean = make([]float64, h.N*h.K)
	for round := -unsettled; round < rounds && ctx.Err() == nil; round++ {
		probabilities, whole, err := once(start)
		if err != nil {
			return nil, 0, err
		}
		start = (&em.Fit{Parameters: *p, Probabilities: probabilities}).Labels()
		hidden, err := h.redraw(p, rows, start, probabilities)
		if err != nil {
			return nil, 0, err
		}
		if round >= 0 {
			floats.AddScaled(mean, 1/float64(rounds), probabilities)
			logLikelihood += (whole - hidden) / float64(rounds)
		}
	}
	h.labels = start
	return mean, logLikelihood, ctx.Err()
}

// asDrawn returns f with the labels that suit the last draws in the holes.
func (h *holes) asDrawn(f *em.Fit) *em.Fit {
	drawn := *f
	drawn.Probabilities = slices.Clone(f.Probabilities)
	for _, j := range h.rows {
		clear(drawn.Probabilities[j*h.K:][:h.K])
		drawn.Probabilities[j*h.K+h.labels[j]] = 1
	}
	return &drawn
}
