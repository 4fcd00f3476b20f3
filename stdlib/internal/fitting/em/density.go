package em

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/internal/fitting/spread"
)

// freedomStep is the ratio between the three degrees of freedom at which a pass takes the likelihood.
const freedomStep = 1.2

// density is parameters made ready to score the rows of some data.
type density struct {
	data *Data
	*Parameters
	exact bool // whether sizes per batch are to be kept exactly

	within  []spread.Definite
	between spread.Definite
	holes   [][]spread.Definite // for each pattern and covariance, the precision of the missing entries given the others
	priors  []float64           // log weights
	blur    []float64           // what rounding adds to a squared distance
	tails   [][3]tail           // for each pattern, at Freedom and a step to either side

	// With one covariance, the squared distance of y from centre a is yᵀC⁻¹y − 2·slopes[a]·y + heights[a].
	slopes, heights []float64
}

func (d *Data) density(p *Parameters, exact bool) (*density, error) {
	s := &density{data: d, Parameters: p, exact: exact, within: make([]spread.Definite, len(p.Within))}
	ok := true
	for a := 0; a < len(p.Within) && ok; a++ {
		s.within[a], ok = p.Within[a].Factor()
	}
	if d.Batches != nil && ok {
		s.between, ok = p.Between.Factor()
	}
	for _, missing := range d.gaps {
		holes := make([]spread.Definite, len(s.within))
		for a := 0; a < len(holes) && missing != nil && ok; a++ {
			holes[a], ok = s.within[a].Inverse.Select(missing).Factor()
		}
		nu, seen := 0.0, d.R-len(missing)
		if p.Student {
			nu = p.Freedom
		}
		s.holes = append(s.holes, holes)
		s.tails = append(s.tails, [3]tail{newTail(nu, seen), newTail(nu/freedomStep, seen), newTail(nu*freedomStep, seen)})
	}
	if !ok {
		return nil, ErrBreakdown
	}
	s.priors = make([]float64, d.K)
	for a, weight := range p.Weights {
		if !d.PerBatch {
			s.priors[a] = math.Log(weight)
		}
		s.blur = append(s.blur, s.precision(a).Trace(d.Jitter(s.precision(a), 1)))
		if center := p.Centers.RawRowView(a); len(s.within) == 1 {
			s.slopes, s.heights = append(s.slopes, s.precision(0).AddProduct(nil, center)...), append(s.heights, s.precision(0).Quadratic(center))
		}
	}
	return s, nil
}

func (s *density) precision(a int) spread.Matrix { return s.within[a%len(s.within)].Inverse }

// residual sets e to y less centre a. The missing entries get their expected values given the others.
func (s *density) residual(e, y []float64, a int, pattern int32) {
	for i, center := range s.Centers.RawRowView(a) {
		e[i] = y[i] - center
	}
	missing := s.data.gaps[pattern]
	if missing == nil {
		return
	}
	for _, i := range missing {
		e[i] = 0
	}
	precision := s.precision(a)
	if precision.IsDiagonal() {
		return
	}
	pulls := make([]float64, 0, 16)
	for _, i := range missing {
		pull := 0.0
		for l, x := range e {
			pull -= precision.At(i, l) * x
		}
		pulls = append(pulls, pull)
	}
	hole := s.holes[pattern][a%len(s.within)].Inverse
	for at, i := range missing {
		for other, pull := range pulls {
			e[i] += hole.At(at, other) * pull
		}
	}
}

// score sets the squared distances of y, which is row j less its effect, from the
// centres, with blur added, and the log-densities of the row and each label. e is scratch.
func (s *density) score(scores, distances []float64, j int, y, blur, e []float64) {
	pattern := s.data.pattern[j]
	linear, own := s.slopes != nil && pattern == 0, 0.0
	if linear {
		own = s.precision(0).Quadratic(y)
	}
	for a := range scores {
		if !s.data.Allows(j, a) {
			scores[a] = math.Inf(-1)
			continue
		}
		logChance := 0.0
		if linear {
			distances[a] = max(0, own-2*floats.Dot(s.slopes[a*len(y):][:len(y)], y)+s.heights[a]) + blur[a]
		} else {
			s.residual(e, y, a, pattern)
			distances[a] = s.precision(a).Quadratic(e) + blur[a]
			if pattern != 0 {
				logChance, _ = s.confine(e, y, j, a, s.tails[pattern][0].weight(distances[a]), nil)
			}
		}
		c := a % len(s.within)
		scores[a] = s.priors[a] + logChance - (s.within[c].LogDet+s.holes[pattern][c].LogDet)/2 + s.tails[pattern][0].log(distances[a])
	}
}

// tail is the density of standardised noise with some columns, by its squared length.
type tail struct {
	freedom           float64 // 0 for a Gaussian
	columns, constant float64
}

func newTail(freedom float64, columns int) tail {
	r := float64(columns)
	if freedom == 0 {
		return tail{0, r, -r * math.Log(2*math.Pi) / 2}
	}
	above, _ := math.Lgamma((freedom + r) / 2)
	below, _ := math.Lgamma(freedom / 2)
	return tail{freedom, r, above - below - r*math.Log(freedom*math.Pi)/2}
}

func (t *tail) log(distance float64) float64 {
	if t.freedom == 0 {
		return t.constant - distance/2
	}
	return t.constant - (t.freedom+t.columns)/2*math.Log(1+distance/t.freedom)
}

// weight returns how much a row at the given distance counts towards its centre and covariance.
func (t *tail) weight(distance float64) float64 {
	if t.freedom == 0 {
		return 1
	}
	return (t.freedom + t.columns) / (t.freedom + distance)
}
