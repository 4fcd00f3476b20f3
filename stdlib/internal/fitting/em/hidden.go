package em

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"

	"github.com/planted/planted/stdlib/internal/fitting/spread"
)

// Gauge says which values of a column stand for an interval.
type Gauge struct {
	// Low and High are the limits of measurement, or infinite. A value at a limit stands for all beyond it.
	Low, High float64
	// Step is the width of the interval around every other value, and 0 if those are exact.
	Step float64
}

func (g Gauge) hides(x float64) bool { return g.Step > 0 || x <= g.Low || x >= g.High }

// interval returns how far the truth may lie below and above a hidden entry.
func (d *Data) interval(j, i int) (below, above float64) {
	x := d.X.At(j, i)
	if math.IsNaN(x) {
		return math.Inf(-1), math.Inf(1)
	}
	g := d.Gauges[i]
	if below, above = -g.Step/2, g.Step/2; x <= g.Low {
		below = math.Inf(-1)
	} else if x >= g.High {
		above = math.Inf(1)
	}
	return below, above
}

// Hides reports whether a row has entries that are missing, or known only by an interval.
func (d *Data) Hides(j int) bool { return d.pattern[j] != 0 }

// confine takes a residual whose hidden entries have their means given the others, and heeds their intervals. It
// returns the log-probability of those, and the covariance that is left. Both are for noise whose precision is
// multiplied by weight, and the covariance is multiplied by it too.
//
// It takes one entry at a time, and goes on as if the rest were still Gaussian (Mendell and
// Elston's method), which is exact for one interval or uncorrelated ones. With rng, it draws the entries.
func (s *density) confine(e, y []float64, j, a int, weight float64, rng *rand.Rand) (logChance float64, left spread.Matrix) {
	pattern := s.data.pattern[j]
	hidden, left := s.data.gaps[pattern], s.holes[pattern][a%len(s.within)].Inverse
	if pattern == 0 || s.data.Gauges == nil && rng == nil {
		return 0, left
	}
	left = left.Times(1)
	links := make([]float64, len(hidden))
	for _, bounded := range [...]bool{true, false} {
		for at, i := range hidden {
			below, above := s.data.interval(j, i)
			if math.IsNaN(y[i]) == bounded || !bounded && rng == nil {
				continue
			}
			variance := left.At(at, at)
			deviation, gap := math.Sqrt(variance/weight), 0.0
			if bounded {
				gap = y[i] - s.Centers.At(a, i) - e[i]
			}
			own, mean, kept := truncate((gap+below)/deviation, (gap+above)/deviation, rng)
			if !math.IsInf(above-below, 0) { // so that it stays a density
				own -= math.Log(above - below)
			}
			if logChance += own; left.IsDiagonal() {
				e[i], left.Entries[at] = e[i]+mean*deviation, kept*variance
				continue
			}
			for other, l := range hidden {
				links[other] = left.At(at, other)
				e[l] += links[other] / variance * mean * deviation
			}
			left.AddOuter((kept-1)/variance, links)
		}
	}
	return logChance, left
}

// complete sets e to y, which is row j less its trend, less centre a. The hidden entries get their expected values.
func (s *density) complete(e, y []float64, j, a int) {
	if s.residual(e, y, a, s.data.pattern[j]); s.data.Hides(j) {
		s.confine(e, y, j, a, 1, nil)
	}
}

// truncate returns the log-probability that a standard normal lies in an interval, and its mean and variance there.
// With rng, it returns a draw as the mean.
func truncate(from, to float64, rng *rand.Rand) (logChance, mean, variance float64) {
	const farTail = -30
	if from+to > 0 { // the lower tail keeps its digits
		logChance, mean, variance = truncate(-to, -from, rng)
		return logChance, -mean, variance
	}
	if to < farTail {
		return -to*to/2 - math.Log(-to*math.Sqrt(2*math.Pi)), to, 0
	}
	lower := math.Erfc(-from/math.Sqrt2) / 2
	chance := math.Erfc(-to/math.Sqrt2)/2 - lower
	if rng != nil {
		return math.Log(chance), mathext.NormalQuantile(lower + chance*(1e-12+(1-2e-12)*rng.Float64())), 0
	}
	square := 1.0
	for side, x := range [...]float64{from, to} {
		if !math.IsInf(x, 0) {
			height := float64(1-2*side) * math.Exp(-x*x/2) / math.Sqrt(2*math.Pi) / chance
			mean, square = mean+height, square+x*height
		}
	}
	return math.Log(chance), mean, max(0, square-mean*mean)
}

// Filler serves the rows with hidden entries in noise that another package fits.
type Filler struct{ s *density }

// Filler returns that for Gaussian parameters.
func (d *Data) Filler(p *Parameters) (Filler, error) {
	s, err := d.density(p, false)
	return Filler{s}, err
}

// Fill draws the hidden entries of row j, given its label, its trend and the factor by which that sharpens its noise.
// It returns the whole row, and the log-density of what is known of it.
func (f Filler) Fill(j, a int, trend []float64, sharpening float64, rng *rand.Rand) (row []float64, logDensity float64) {
	s, pattern := f.s, f.s.data.pattern[j]
	y, row := floats.SubTo(make([]float64, len(trend)), s.data.X.RawRowView(j), trend), make([]float64, len(trend))
	s.residual(row, y, a, pattern)
	seen := s.tails[pattern][0]
	logDensity = seen.log(sharpening*s.precision(a).Quadratic(row)) + (seen.columns*math.Log(sharpening)-s.within[0].LogDet-s.holes[pattern][0].LogDet)/2
	logChance, _ := s.confine(row, y, j, a, sharpening, rng)
	floats.Add(row, s.Centers.RawRowView(a))
	return floats.AddTo(row, row, trend), logDensity + logChance
}

// LogDensity is that which Fill would return if it knew all of the row.
func (f Filler) LogDensity(row []float64, a int, trend []float64, sharpening float64) float64 {
	e := floats.SubTo(make([]float64, len(row)), row, trend)
	floats.Sub(e, f.s.Centers.RawRowView(a))
	return f.s.tails[0][0].log(sharpening*f.s.precision(a).Quadratic(e)) + (float64(len(row))*math.Log(sharpening)-f.s.within[0].LogDet)/2
}
