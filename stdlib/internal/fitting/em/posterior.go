package em

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/fitting/counts"
)

// Assess returns f with the probabilities, the trend and the likelihood that its parameters give d.
func (d *Data) Assess(ctx context.Context, f *Fit, seed uint64) (*Fit, error) {
	assessed := *f
	s, err := d.density(&f.Parameters, true)
	if err != nil {
		return nil, err
	}
	assessed.Probabilities = make([]float64, d.N*d.K)
	var t *tally
	if d.Batches == nil {
		t = s.expect(nil, assessed.Probabilities)
	} else {
		assessed.effects, assessed.Trend = s.reseat(f.effects), mat.NewDense(d.N, d.R, nil)
		t = s.integrate(ctx, assessed.effects, d.affordable(32, 400), seed, assessed.Probabilities)
		for g, rows := range d.Batches {
			for _, j := range rows {
				assessed.Trend.SetRow(int(j), assessed.effects[g].mean)
			}
		}
	}
	if ctx.Err() == nil && !(math.Abs(t.logLikelihood) < math.Inf(1)) {
		return nil, ErrBreakdown
	}
	assessed.Score(d, t.logLikelihood)
	return &assessed, ctx.Err()
}

// affordable returns a number of passes, which is the most for small data and falls to the least.
func (d *Data) affordable(least, most int) int {
	const work = 1.5e6
	return min(max(int(work/float64(d.N*d.K)/float64(1+d.R/8)), least), most)
}

// refine moves a fit with batches towards the maximum of the likelihood itself, by Monte Carlo EM.
func (d *Data) refine(ctx context.Context, f *Fit, seed uint64) (*Fit, error) {
	rounds := d.affordable(4, 40)
	next := &Fit{Parameters: f.Parameters, Converged: true, effects: slices.Clone(f.effects)}
	for round := 0; round < rounds && ctx.Err() == nil; round++ {
		s, err := d.density(&next.Parameters, true)
		if err != nil {
			return nil, err
		}
		draws := 1 + d.affordable(0, 400)/80
		if round == rounds-1 {
			draws *= 8 // to leave little noise in the estimates
		}
		next.Parameters = s.maximise(s.integrate(ctx, next.effects, draws, seed+uint64(round)<<32, nil), next.effects)
	}
	return d.Assess(ctx, next, seed)
}

// integrate is the E step that sums over each batch's effect and labels together: exactly
// where it can, and else with the given number of draws. With room for probabilities it also
// finds the likelihood, and leaves the effects at their means.
func (s *density) integrate(ctx context.Context, effects []effect, draws int, seed uint64, out []float64) *tally {
	const stepsPerDraw = 24 // for the sums that take the place of the draws
	d := s.data
	return s.pass(out, func(v *visitor, g int) {
		rows, e, wanderings := d.Batches[g], &effects[g], d.wanderings(draws)
		rng, plain, pinned := rand.New(rand.NewPCG(seed, uint64(g))), s.plain(rows), d.pinnedDown(rows)
		boundIsExact, most := plain && d.dealtInFull(rows), stepsPerDraw*wanderings
		switch {
		case ctx.Err() != nil:
		case plain && !pinned && v.sumByCounts(rows, e, draws, rng):
		case out != nil && !boundIsExact && (v.sumByLabelings(rows, e, most) || v.sumOnGrid(rows, e, most)):
		case pinned:
			*e = v.expectBatch(rows, *e)
		default:
			*e = v.wander(rows, *e, wanderings, rng)
		}
	})
}

// plain reports whether rows are complete and Gaussian with one covariance. Their effect then depends on the labels only through their counts.
func (s *density) plain(rows []int32) bool {
	return len(s.within) == 1 && !s.Student && !slices.ContainsFunc(rows, func(j int32) bool { return s.data.Hides(int(j)) })
}

// pinnedDown reports whether the sizes per batch leave the labels next to nothing to
// say about a batch's effect: if it is full, or so long that its counts are too many to list.
func (d *Data) pinnedDown(rows []int32) bool {
	const mostCounts = 1500
	withinSizes := 1.0
	for _, size := range d.Sizes {
		withinSizes *= float64(min(size, len(rows)) + 1)
	}
	return d.dealtInFull(rows) || d.PerBatch && min(withinSizes, binomial(len(rows)+d.K, d.K)) > mostCounts
}

// wanderings returns how many of the draws a chain can afford: with sizes per batch, each costs a sum over deals.
func (d *Data) wanderings(draws int) int {
	if d.PerBatch {
		return (draws + 7) / 8
	}
	return draws
}

// sumByCounts serves plain rows. It reports false where the counts are too many.
func (v *visitor) sumByCounts(rows []int32, e *effect, draws int, rng *rand.Rand) bool {
	const stepsPerDraw = 6 // for each row and label, so that the sum costs no more than the draws would
	d, m := v.data, len(rows)
	sum := counts.Sum{Limits: slices.Repeat([]int{m}, d.K), Beam: math.Inf(1), Most: stepsPerDraw * max(draws, 8) * m * d.K}
	if d.PerBatch {
		sum.Limits = d.Sizes
	}
	if !d.PerBatch && d.Labels == nil && float64(d.K)*binomial(m-1+d.K, d.K) > float64(sum.Most) {
		return false
	}
	// Rows are scored around e.mean. Given the counts, the log-density is quadratic in the effect.
	belief := effect{precision: v.between.Inverse.Times(1)}
	belief.precision.Add(float64(m), v.precision(0))
	var ok bool
	if belief.factored, ok = belief.precision.Factor(); !ok {
		return false
	}
	total := floats.SubTo(make([]float64, d.R), meanOf(d.X, rows), e.mean)
	floats.Scale(float64(m), total)
	base := v.precision(0).AddProduct(nil, total)
	floats.Sub(base, v.between.Inverse.AddProduct(nil, e.mean))
	slope := func(counts []int) []float64 {
		copy(total, base)
		for a, count := range counts {
			if count > 0 {
				floats.AddScaled(total, -float64(count), v.slopes[a*d.R:][:d.R])
			}
		}
		return total
	}
	sum.Final = func(counts []int) float64 {
		gain := belief.factored.Inverse.Quadratic(slope(counts)) / 2
		if d.PerBatch {
			gain += d.deck().LogChance(counts)
		}
		return gain
	}
	v.scoreRows(rows, e.mean, v.blur)
	outcome, ok := sum.Of(v.probabilities)
	if !ok {
		return false
	}
	v.logLikelihood += outcome.Log + v.logPrior(e.mean) - belief.factored.LogDet/2
	v.report(1)
	meanGiven := func(at int) []float64 {
		return belief.factored.Inverse.AddProduct(slices.Clone(e.mean), slope(outcome.Counts[at]))
	}
	for i := 0; v.out == nil && i < draws; i++ {
		b := belief.factored.Draw(meanGiven(counts.Pick(outcome.Chances, (float64(i)+rng.Float64())/float64(draws))), rng)
		v.visit(rows, b, v.blur)
		v.collect(1 / float64(draws))
		v.addEffect(1/float64(draws), b)
	}
	belief.mean = make([]float64, d.R)
	for at, chance := range outcome.Chances {
		if chance > 0 {
			floats.AddScaled(belief.mean, chance, meanGiven(at))
		}
	}
	*e = belief
	return true
}

func binomial(n, k int) float64 {
	value := 1.0
	for i := range k {
		value *= float64(n-i) / float64(i+1)
	}
	return value
}

func meanOf(x *mat.Dense, rows []int32) []float64 {
	mean := make([]float64, x.RawMatrix().Cols)
	for _, j := range rows {
		floats.AddScaled(mean, 1/float64(len(rows)), x.RawRowView(int(j)))
	}
	return mean
}
