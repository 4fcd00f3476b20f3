package em

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/internal/fitting/counts"
	"github.com/planted/planted/stdlib/internal/fitting/spread"
	"github.com/planted/planted/stdlib/internal/parallel"
)

// negligible is the probability below which a row adds nothing to a group.
const negligible = 1e-7

// tally is what a pass over some rows adds up. Residuals are from the current centres.
type tally struct {
	logLikelihood float64
	counts        []float64       // of each group's rows
	masses        []float64       // likewise, each row with its tail's weight
	sums          []float64       // k×r, of the weighted residuals
	scatters      []spread.Matrix // of the same, one for each covariance
	tails         [3]float64      // the log-density of the residuals at three degrees of freedom
	effectSum     []float64
	effectScatter spread.Matrix
}

func (s *density) newTally() *tally {
	k, r := s.data.K, s.data.R
	t := &tally{counts: make([]float64, k), masses: make([]float64, k), sums: make([]float64, k*r), effectSum: make([]float64, r), effectScatter: s.Between.Times(0)}
	for _, within := range s.Within {
		t.scatters = append(t.scatters, within.Times(0))
	}
	return t
}

func (t *tally) add(other *tally) {
	t.logLikelihood += other.logLikelihood
	floats.Add(t.counts, other.counts)
	floats.Add(t.masses, other.masses)
	floats.Add(t.sums, other.sums)
	floats.Add(t.tails[:], other.tails[:])
	floats.Add(t.effectSum, other.effectSum)
	t.effectScatter.Add(1, other.effectScatter)
	for a, scatter := range t.scatters {
		scatter.Add(1, other.scatters[a])
	}
}

// visitor works through chunks of rows, one at a time.
type visitor struct {
	*density
	*tally
	// out receives each row's probabilities, unless it is nil.
	out []float64

	// These describe the last visit.
	rows                     []int32
	shift                    []float64
	probabilities, distances []float64
	ownMasses, ownSums       []float64

	y, e []float64     // scratch
	left spread.Matrix // the covariance of the hidden entries of e
}

// pass calls work on every chunk, and adds up the tallies. The shares of the cores are fixed, so that sums round alike.
func (s *density) pass(out []float64, work func(v *visitor, chunk int)) *tally {
	const rowsPerShare, mostShares = 1024, 8
	d := s.data
	tallies := make([]*tally, min(mostShares, len(d.chunks), 1+d.N/rowsPerShare))
	parallel.For(len(tallies), func(share int) {
		v := &visitor{
			density: s, tally: s.newTally(), out: out,
			ownMasses: make([]float64, d.K), ownSums: make([]float64, d.K*d.R), y: make([]float64, d.R), e: make([]float64, d.R),
		}
		for chunk := share * len(d.chunks) / len(tallies); chunk < (share+1)*len(d.chunks)/len(tallies); chunk++ {
			work(v, chunk)
		}
		tallies[share] = v.tally
	})
	for _, t := range tallies[1:] {
		tallies[0].add(t)
	}
	return tallies[0]
}

// expect is the E step. It replaces the batches' effects by better ones.
func (s *density) expect(effects []effect, out []float64) *tally {
	d := s.data
	switch {
	case d.Batches != nil:
		return s.pass(out, func(v *visitor, g int) { effects[g] = v.expectBatch(d.Batches[g], effects[g]) })
	case s.slopes != nil && !s.Student && len(d.gaps) == 1 && !s.Shape.Uncorrelated():
		return s.expectLinear(out)
	}
	return s.pass(out, func(v *visitor, chunk int) {
		v.logLikelihood += v.visit(d.chunks[chunk], nil, s.blur)
		v.collect(1)
	})
}

func (v *visitor) shifted(j int32) []float64 {
	if v.shift == nil {
		return v.data.X.RawRowView(int(j))
	}
	return floats.SubTo(v.y, v.data.X.RawRowView(int(j)), v.shift)
}

// scoreRows leaves the scores of some rows less a shift, which may be nil, in the place of their probabilities.
func (v *visitor) scoreRows(rows []int32, shift, blur []float64) {
	k := v.data.K
	v.rows, v.shift = rows, shift
	v.probabilities, v.distances = slices.Grow(v.probabilities[:0], len(rows)*k)[:len(rows)*k], slices.Grow(v.distances[:0], len(rows)*k)[:len(rows)*k]
	for at, j := range rows {
		v.score(v.probabilities[at*k:][:k], v.distances[at*k:][:k], int(j), v.shifted(j), blur, v.e)
	}
}

// visit finds the probabilities of the same rows, and returns their log-density.
func (v *visitor) visit(rows []int32, shift, blur []float64) float64 {
	switch v.scoreRows(rows, shift, blur); {
	case v.data.PerBatch && v.exact:
		return v.data.deck().Exactly(v.probabilities)
	case v.data.PerBatch:
		return v.data.deck().Roughly(v.probabilities)
	}
	var total counts.Total
	for row := range slices.Chunk(v.probabilities, v.data.K) {
		total.Softmax(row)
	}
	return total.Value()
}

// collect sums the masses and the residuals of the last visit, and adds the visit to the tally with the given weight.
func (v *visitor) collect(weight float64) {
	k, r := v.data.K, v.data.R
	clear(v.ownMasses)
	clear(v.ownSums)
	for at, j := range v.rows {
		y, pattern := v.shifted(j), v.data.pattern[j]
		for a, share := range v.probabilities[at*k:][:k] {
			if share < negligible {
				continue
			}
			v.residual(v.e, y, a, pattern)
			tail := v.density.tails[pattern][0].weight(v.distances[at*k+a])
			if pattern != 0 {
				_, v.left = v.confine(v.e, y, int(j), a, tail, nil)
			}
			mass := share * tail
			v.ownMasses[a] += mass
			floats.AddScaled(v.ownSums[a*r:][:r], mass, v.e)
			if weight > 0 {
				v.addResidual(a, pattern, weight*share, weight*mass, v.distances[at*k+a])
			}
		}
	}
	floats.AddScaled(v.masses, weight, v.ownMasses)
	floats.AddScaled(v.sums, weight, v.ownSums)
	v.report(weight)
}

func (v *visitor) addResidual(a int, pattern int32, share, mass, distance float64) {
	c := a % len(v.scatters)
	v.counts[a] += share
	if v.scatters[c].AddOuter(mass, v.e); pattern != 0 {
		v.scatters[c].AddAt(v.data.gaps[pattern], share, v.left)
	}
	for i := 0; v.Student && share > 1e-3 && i < len(v.tally.tails); i++ {
		v.tally.tails[i] += share * v.density.tails[pattern][i].log(distance)
	}
}

// report adds the probabilities of the last visit to those that are put out.
func (v *visitor) report(weight float64) {
	for at, k := 0, v.data.K; v.out != nil && weight > 0 && at < len(v.rows); at++ {
		floats.AddScaled(v.out[int(v.rows[at])*k:][:k], weight, v.probabilities[at*k:][:k])
	}
}
