package mixture

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/forecast"
	"github.com/planted/planted/stdlib/internal/noise"
)

// RangeDistance returns L = dᵀΣ†d for d = vec(A_x − A_z). It equals
// [Model.Distance] wherever that is finite. Elsewhere it depends on the units of
// the coordinates, and says nothing about recovery.
func (m *Model) RangeDistance(x, z []int) float64 {
	whitened := m.noise.Whiten(m.difference(x, z)).RawMatrix().Data
	return floats.Dot(whitened, whitened)
}

func (m *Model) difference(x, z []int) *mat.Dense {
	m.checkLabels("x", x)
	m.checkLabels("z", z)
	d := m.Mean(x)
	d.Sub(d, m.Mean(z))
	return d
}

// PairwiseError returns Φ(−√D/2), the probability that the labeling x has a lower
// objective than the truth. It is at most exp(−D/8), and 0 if x is the truth.
func (m *Model) PairwiseError(x, truth []int) float64 {
	if m.Errors(x, truth) == 0 {
		return 0
	}
	return forecast.Tail(m.Distance(x, truth))
}

// Overlap returns the k×k table whose entry (a, b) counts the vertices that have
// label a in x and label b in z.
func (m *Model) Overlap(x, z []int) *mat.Dense {
	m.checkLabels("x", x)
	m.checkLabels("z", z)
	table := mat.NewDense(m.K(), m.K(), nil)
	for j, a := range x {
		table.RawRowView(a)[z[j]]++
	}
	return table
}

// OneStepMargin returns the most by which correcting one vertex of x lowers its
// distance D to the truth, and that vertex. It returns −Inf and −1 if x is the
// truth or off the support, or if every correction leaves the support.
func (m *Model) OneStepMargin(x, truth []int) (margin float64, vertex int) {
	margin, vertex = math.Inf(-1), -1
	if math.IsInf(m.Distance(x, truth), 1) {
		return margin, vertex
	}
	d := m.difference(x, truth)
	solved := m.noise.Solve(d)
	for j, a := range truth {
		if x[j] == a {
			continue
		}
		if step := 2*floats.Dot(d.RawRowView(j), solved.RawRowView(j)) - m.form.ChangeDistance(j, a, x[j]); step > margin {
			margin, vertex = step, j
		}
	}
	return margin, vertex
}

// Change gives one vertex another label.
type Change struct{ Vertex, Label int }

// CheapestChanges returns each vertex's change of least distance from the truth,
// in the order of the vertices. It leaves out a vertex that cannot change alone.
func (m *Model) CheapestChanges(truth []int) []Change {
	m.checkLabels("truth", truth)
	var changes []Change
	for j, a := range truth {
		best, least := a, math.Inf(1)
		for b := range m.K() {
			if b == a {
				continue
			}
			if d := m.form.ChangeDistance(j, a, b); d < least {
				best, least = b, d
			}
		}
		if best != a {
			changes = append(changes, Change{j, best})
		}
	}
	return changes
}

// LocalCovariance returns the covariance Φ of the local statistics η = 2dᵀΣ†W/L
// of the changes. A change beats the truth when its η exceeds 1.
//
// It panics if there are no changes or too many for a dense matrix, or if one
// changes nothing or leaves the support.
func (m *Model) LocalCovariance(truth []int, changes []Change) *mat.SymDense {
	m.checkLabels("truth", truth)
	if len(changes) < 1 || len(changes) > noise.MaxDenseOrder {
		panic(fmt.Errorf("mixture: there are %d changes, but must be between 1 and %d", len(changes), noise.MaxDenseOrder))
	}
	distances := make([]float64, len(changes))
	phi := mat.NewSymDense(len(changes), nil)
	for i, u := range changes {
		distances[i] = m.checkedDistance(truth, u)
		for j, v := range changes[:i+1] {
			phi.SetSym(i, j, 4*m.cross(truth, u, v)/distances[i]/distances[j])
		}
	}
	return phi
}

// DistanceFromDiagonal returns the operator norm of R, where the local
// covariance is Φ = (4/Δ)(I + R). It panics as [Model.LocalCovariance] does.
func (m *Model) DistanceFromDiagonal(truth []int, changes []Change) float64 {
	return distanceFromIdentity(m.LocalCovariance(truth, changes), m.Separation()/4)
}

// distanceFromIdentity returns the operator norm of scale·s − I.
func distanceFromIdentity(s *mat.SymDense, scale float64) float64 {
	var eigen mat.EigenSym
	if !eigen.Factorize(s, false) {
		return math.NaN()
	}
	values := eigen.Values(nil)
	return withoutRounding(max(math.Abs(scale*values[0]-1), math.Abs(scale*values[len(values)-1]-1)))
}

// withoutRounding returns 0 for a difference from 1 that is only rounding.
func withoutRounding(x float64) float64 {
	if math.Abs(x) < 1e-12 {
		return 0
	}
	return x
}

func (m *Model) checkedDistance(truth []int, c Change) float64 {
	if c.Vertex < 0 || c.Vertex >= m.N() || c.Label < 0 || c.Label >= m.K() || c.Label == truth[c.Vertex] {
		panic(fmt.Errorf("mixture: a change is %+v, but must give a vertex below %d a label below %d other than its own", c, m.N(), m.K()))
	}
	distance := m.changeDistance(truth, c)
	if math.IsInf(distance, 1) {
		panic(fmt.Errorf("mixture: the change %+v leaves the support of the noise, so has no local statistic", c))
	}
	return distance
}

func (m *Model) changeDistance(truth []int, c Change) float64 {
	return m.form.ChangeDistance(c.Vertex, truth[c.Vertex], c.Label)
}

// cross returns the whitened inner product of two changes of the truth.
func (m *Model) cross(truth []int, u, v Change) float64 {
	return m.form.Cross(u.Vertex, truth[u.Vertex], u.Label, v.Vertex, truth[v.Vertex], v.Label)
}
