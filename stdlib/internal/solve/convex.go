package solve

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	maxIndicators = 4096 // for a dense quadratic, of which a few copies are held
	maxSweeps     = 400
	patience      = 64 // sweeps, besides one for every four indicators, before the interior point method
)

// descent minimises a convex quadratic over fractional labelings, a vertex at a
// time, with multipliers for the constraints. Its tangent at any point is a bound.
type descent struct {
	*quadratic
	z, gradient []float64 // the gradient includes the multipliers' terms
	multipliers []float64
	residuals   []float64
	order       []int
	rng         *rand.Rand
}

func (s *search) boundByConvexity(n *node) {
	if !n.settle() {
		n.raise(math.Inf(1))
		return
	}
	if len(n.equations) > 0 { // even without a bound, branching lets them propagate
		n.branchVertex, n.branchLabel = 0, n.labels[0]
		n.tried = n.tried.with(priceBound)
	}
	if slices.ContainsFunc(n.ownOrder(), func(j int32) bool { return n.choices(int(j)) == 1 }) {
		n.branchVertex = -1 // an earlier bound has made the problem smaller, so it is reduced afresh
		return
	}
	if n.alternatives() > maxIndicators {
		return
	}
	s.use(convexBound)
	q := newQuadratic(n.problem)
	if s.collect(n.problem); !q.convexify(s) {
		n.branchVertex, n.branchLabel = 0, n.labels[0]
		return
	}
	d := newDescent(q)
	bound := d.run(s, n.target())
	if n.raise(bound); s.closed(n.best, n.cutoff) {
		return
	}
	rounded := d.rounded(n.labels)
	n.best.offer(s.polish(n.problem, rounded))
	n.branchVertex, n.branchLabel = d.mostUndecided()
	n.likely = rounded[n.branchVertex] == n.branchLabel
	n.prune(bound, d.reducedCosts(n.problem))
}

func newDescent(q *quadratic) *descent {
	rng := rand.New(rand.NewPCG(1, 1))
	return &descent{
		quadratic: q, z: make([]float64, q.n), gradient: slices.Clone(q.c),
		multipliers: make([]float64, len(q.offsets)), residuals: make([]float64, len(q.offsets)),
		order: rng.Perm(len(q.first) - 1), rng: rng,
	}
}

// run descends until the bound reaches the target or has all but converged, and returns it.
func (d *descent) run(s *search, target float64) float64 {
	for sweep := 1; ; sweep++ {
		if len(d.offsets) > 0 { // a fixed order is very slow against a stiff penalty
			d.rng.Shuffle(len(d.order), func(i, j int) { d.order[i], d.order[j] = d.order[j], d.order[i] })
		}
		moves := 0
		for _, j := range d.order {
			moves += d.improve(j)
		}
		if sweep == patience+d.n/4 {
			d.minimiseInside(s)
		}
		violation := d.updateMultipliers()
		s.spend(d.n*(moves/4+32) + len(d.offsets)*(d.n+64) + 128)
		value, bound := d.bound()
		if sweep%4 == 0 && len(d.offsets) > 0 && d.refutes(d.residuals) {
			return math.Inf(1)
		}
		// However wide the gap, rounding finds good labels only within the noise's own variance, which is 1.
		enough := max(s.slack, min(1, (target-bound)/100, math.Abs(d.constant-bound)/100))
		if bound >= target-s.slack || value-bound+violation <= enough || sweep == maxSweeps+d.n/4 || s.stopped() {
			return bound
		}
	}
}

// improve shifts weight from the worst label that vertex j uses to its best one,
// where -1 stands for its current label. It returns the number of rows that it touched.
func (d *descent) improve(j int) int {
	from, to := d.first[j], d.first[j+1]
	best, worst, low, high, available := -1, -1, 0.0, 0.0, 1-floats.Sum(d.z[from:to])
	if available <= 1e-12 {
		high = math.Inf(-1)
	}
	for u := from; u < to; u++ {
		if d.gradient[u] < low {
			best, low = u, d.gradient[u]
		}
		if d.z[u] > 0 && d.gradient[u] > high {
			worst, high, available = u, d.gradient[u], d.z[u]
		}
	}
	if high <= low {
		return 0
	}
	step := min(available, (high-low)/(2*max(tiny, d.entry(best, best)+d.entry(worst, worst)-2*d.entry(best, worst))))
	return d.add(best, step) + d.add(worst, -step)
}

func (d *descent) entry(u, v int) float64 {
	if u < 0 || v < 0 {
		return 0
	}
	return d.a[u*d.n+v]
}

func (d *descent) add(u int, step float64) int {
	if u < 0 {
		return 0
	}
	d.z[u] += step
	floats.AddScaled(d.gradient, 2*step, d.row(u))
	return 1
}

// updateMultipliers takes a step of the augmented Lagrangian, and returns how much it changes the value.
func (d *descent) updateMultipliers() (violation float64) {
	for e, offset := range d.offsets {
		d.residuals[e] = offset + floats.Dot(d.constraint(e), d.z)
		step := d.penalty * d.residuals[e]
		d.multipliers[e] += step
		floats.AddScaled(d.gradient, step, d.constraint(e))
		violation += (math.Abs(step) + math.Abs(d.multipliers[e])) * math.Abs(d.residuals[e])
	}
	return violation
}

// bound returns the Lagrangian at z, and the least value of its tangent there.
func (d *descent) bound() (value, bound float64) {
	constant, linear := d.constant, floats.Dot(d.c, d.z)
	for e, multiplier := range d.multipliers {
		constant += multiplier*d.offsets[e] - math.Abs(multiplier)*d.tolerances[e]
		linear += multiplier * (d.residuals[e] - d.offsets[e])
	}
	slope := floats.Dot(d.gradient, d.z)
	value = constant + (linear+slope)/2
	return value, value - slope + d.least(d.gradient)
}

// reducedCosts returns what each label adds to the bound.
func (d *descent) reducedCosts(p *problem) []float64 {
	reduced := make([]float64, len(p.change))
	for j, here := range p.labels {
		least := min(0, slices.Min(d.gradient[d.first[j]:d.first[j+1]]))
		reduced[j*p.K+here] = -least
		for u := d.first[j]; u < d.first[j+1]; u++ {
			reduced[j*p.K+d.label[u]] = d.gradient[u] - least
		}
	}
	return reduced
}

// rounded gives each vertex the label with the most weight.
func (d *descent) rounded(current []int) []int {
	labels := slices.Clone(current)
	for j := range labels {
		z := d.z[d.first[j]:d.first[j+1]]
		if u := floats.MaxIdx(z); z[u] > 1-floats.Sum(z) {
			labels[j] = d.label[d.first[j]+u]
		}
	}
	return labels
}

// mostUndecided returns the change whose fractional weight takes most off the bound.
func (d *descent) mostUndecided() (vertex, label int) {
	most := -1.0
	for j := range len(d.first) - 1 {
		for u := d.first[j]; u < d.first[j+1]; u++ {
			if loss := d.z[u] * (1 - d.z[u]) * d.entry(u, u); loss > most {
				most, vertex, label = loss, j, d.label[u]
			}
		}
	}
	return vertex, label
}
