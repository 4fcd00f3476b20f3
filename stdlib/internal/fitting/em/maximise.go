package em

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/fitting/spread"
)

// The range of the estimated degrees of freedom, and where the estimate starts.
const leastFreedom, firstFreedom, mostFreedom = 2, 6, 200

// climb runs EM from f, which it leaves as it is, until a step changes the
// log-likelihood by less than the tolerance. Sizes per batch are kept exactly or roughly.
func (d *Data) climb(ctx context.Context, f *Fit, steps int, tolerance float64, exact bool) (*Fit, error) {
	next := &Fit{Parameters: f.Parameters, LogLikelihood: math.Inf(-1), effects: slices.Clone(f.effects)}
	for ; ; steps-- {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s, err := d.density(&next.Parameters, exact)
		if err != nil {
			return nil, err
		}
		t := s.expect(next.effects, nil)
		if !(math.Abs(t.logLikelihood) < math.Inf(1)) {
			return nil, ErrBreakdown
		}
		next.Converged = math.Abs(t.logLikelihood-next.LogLikelihood) < tolerance
		if next.Score(d, t.logLikelihood); next.Converged || steps == 0 {
			return next, nil
		}
		next.Parameters = s.maximise(t, next.effects)
	}
}

// maximise is the M step. It uses up t, and moves the mean of the effects into the centres.
func (s *density) maximise(t *tally, effects []effect) Parameters {
	d, p := s.data, *s.Parameters
	p.Weights, p.Centers = d.Shares(t.counts, p.EqualShares), mat.DenseCopyOf(p.Centers)
	for a, mass := range t.masses {
		scatter, sum := t.scatters[a%len(t.scatters)], t.sums[a*d.R:][:d.R]
		if scatter.Add(mass, d.Jitter(s.precision(a), 1)); d.Centers == nil && mass > negligible {
			scatter.AddOuter(-1/mass, sum)
			floats.AddScaled(p.Centers.RawRowView(a), 1/mass, sum)
		}
	}
	if d.Within == nil {
		p.Within = d.reshape(t, p.Shape)
		d.widenToSteps(p.Within)
	}
	if p.Student && d.Freedom == 0 {
		p.Freedom = nextFreedom(p.Freedom, t.tails)
	}
	if d.Batches != nil {
		d.maximiseBetween(&p, t, effects)
	}
	return p
}

// Shares returns the groups' weights: the given ones, equal ones, or those of the counts.
func (d *Data) Shares(counts []float64, equal bool) []float64 {
	weights := make([]float64, d.K)
	for a := range weights {
		switch {
		case d.Sizes != nil:
			weights[a] = float64(d.Sizes[a])
		case equal:
			weights[a] = 1
		default:
			weights[a] = max(counts[a], negligible)
		}
	}
	floats.Scale(1/floats.Sum(weights), weights)
	return weights
}

// PooledRows returns the number of rows with whose weight a group's covariance is drawn towards the pooled one.
// That is as many as it takes to estimate one, so that a few rows can neither make it singular nor bend it to suit them.
func (d *Data) PooledRows(shape Shape) float64 {
	if shape == Full {
		return float64(d.R)
	}
	return 1
}

// reshape returns the covariances that suit the scatters.
func (d *Data) reshape(t *tally, shape Shape) []spread.Matrix {
	pooled := t.scatters[0].Times(0)
	for _, scatter := range t.scatters {
		pooled.Add(1/float64(d.N), scatter)
	}
	floor := spread.Diagonal(d.Floor)
	if pooled.Add(1, floor); shape == Shared {
		return []spread.Matrix{pooled}
	}
	within := make([]spread.Matrix, d.K)
	for a, scatter := range t.scatters {
		scatter.Add(d.PooledRows(shape), pooled)
		within[a] = scatter.Times(1 / (t.counts[a] + d.PooledRows(shape)))
		if within[a].Add(1, floor); shape == Spherical {
			if d.OneVariance {
				within[a] = pooled
			}
			within[a].Entries = slices.Repeat([]float64{floats.Sum(within[a].Entries) / float64(d.R)}, d.R)
		}
	}
	if shape == Scaled {
		return proportional(within, t.counts, pooled)
	}
	return within
}

// proportional returns the multiples of one matrix that are nearest to the covariances, starting from common.
func proportional(within []spread.Matrix, counts []float64, common spread.Matrix) []spread.Matrix {
	const rounds = 3
	scales := make([]float64, len(within))
	for round := range rounds {
		if round > 0 {
			common = common.Times(0)
			for a, own := range within {
				common.Add(counts[a]/floats.Sum(counts)/scales[a], own)
			}
		}
		factored, ok := common.Factor()
		if !ok {
			return within
		}
		for a, own := range within {
			scales[a] = factored.Inverse.Trace(own) / float64(common.Order)
		}
	}
	for a, scale := range scales {
		within[a] = common.Times(scale)
	}
	return within
}

// nextFreedom takes a step of Newton's method in the logarithm, given the values at, below and above it.
func nextFreedom(freedom float64, values [3]float64) float64 {
	const longest = 4 // in units of freedomStep
	slope, bend := (values[2]-values[1])/2, 2*values[0]-values[1]-values[2]
	steps := min(max(slope/max(bend, 1e-12), -longest), longest)
	return min(max(freedom*math.Pow(freedomStep, steps), leastFreedom), mostFreedom)
}

func (d *Data) maximiseBetween(p *Parameters, t *tally, effects []effect) {
	const leastShare = 1e-6 // of a variance within batches, which keeps Between invertible
	batches := float64(len(d.Batches))
	if d.Centers == nil { // EM alone would trade the effects against the centres very slowly
		t.effectScatter.AddOuter(-1/batches, t.effectSum)
		for a := range d.K {
			floats.AddScaled(p.Centers.RawRowView(a), 1/batches, t.effectSum)
		}
		for g := range effects {
			effects[g].mean = floats.AddScaledTo(make([]float64, d.R), effects[g].mean, -1/batches, t.effectSum)
		}
	}
	between := t.effectScatter.Times(1 / batches)
	switch {
	case d.Within != nil:
		rho := d.bestRho(t.scatters[0], t.effectScatter)
		p.Within, p.Between = []spread.Matrix{d.Within.Times(1 - rho)}, d.Within.Times(max(rho, leastShare))
	case p.Tied:
		within, _ := p.Within[0].Factor() // the next E step reports a failure
		if within.Inverse.Order == 0 {
			return
		}
		ratio := max(within.Inverse.Trace(between)/float64(d.R), leastShare)
		common := p.Within[0].Times(float64(d.N) / (float64(d.N) + batches))
		common.Add(batches/(float64(d.N)+batches)/ratio, between)
		p.Within, p.Between = []spread.Matrix{common}, common.Times(ratio)
	default:
		between.Add(leastShare, p.Pooled().Stored(true))
		p.Between = between
	}
}

// bestRho splits a given covariance between the noise and the effects, which have the given scatters.
func (d *Data) bestRho(noise, effects spread.Matrix) float64 {
	if d.Rho != nil {
		return *d.Rho
	}
	total, _ := d.Within.Factor()
	own, shared := total.Inverse.Trace(noise), total.Inverse.Trace(effects)
	low, high := 0.0, 1.0
	for range 30 { // bisect the derivative
		rho := (low + high) / 2
		if (float64(d.N*d.R)-own/(1-rho))/(1-rho) > (float64(len(d.Batches)*d.R)-shared/rho)/rho {
			low = rho
		} else {
			high = rho
		}
	}
	return (low + high) / 2
}
