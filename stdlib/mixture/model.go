package mixture

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/internal/noise"
	"github.com/planted/planted/stdlib/internal/solve"
	"github.com/planted/planted/stdlib/report"
)

// Model is a Gaussian mixture with known centres and noise, and perhaps known
// community sizes. It is immutable and safe to share.
type Model struct {
	centers []float64 // k×p
	noise   *noise.Covariance
	sizes   []int // nil if unknown
	form    *solve.Form

	idle *sync.Pool // of *solve.Solver, whose memory MLE reuses
}

func assemble(centers []float64, cov *noise.Covariance, sizes []int) *Model {
	form := solve.NewForm(centers, cov, sizes)
	return &Model{centers, cov, sizes, form, &sync.Pool{New: func() any { return form.NewSolver() }}}
}

// New returns the model with the given k×p centres, a row for each label.
//
// It panics unless there are at least two centres, all finite and different,
// with as many coordinates as the noise has.
func New(centers mat.Matrix, noise covariance.Covariance) *Model {
	m, err := readModel(centers, noise)
	if err != nil {
		panic(fmt.Errorf("mixture: %w", err))
	}
	return m
}

func readModel(centers mat.Matrix, given covariance.Covariance) (*Model, error) {
	cov, ok := given.(*noise.Covariance)
	if !ok {
		return nil, fmt.Errorf("noise is %T, but must come from a constructor of package covariance", given)
	}
	data, k, p, err := noise.Read("centers", centers)
	if err != nil {
		return nil, err
	}
	if p != cov.P {
		return nil, fmt.Errorf("centers is %d×%d, but must have a row for each label and the noise's %d columns", k, p, cov.P)
	}
	if k < 2 {
		return nil, fmt.Errorf("centers is %d×%d, but must have a row for each of at least 2 labels", k, p)
	}
	return newModel(data, cov, nil)
}

func newModel(centers []float64, cov *noise.Covariance, sizes []int) (*Model, error) {
	m := assemble(centers, cov, sizes)
	for a := range m.K() {
		for b := range a {
			if slices.Equal(m.center(a), m.center(b)) {
				return nil, fmt.Errorf("centres %d and %d are equal, both %v, so no observation can tell their labels apart", b, a, m.center(a))
			}
		}
		if length := m.form.Cross(0, 0, a, 0, 0, a); !(length < 1e200) {
			return nil, fmt.Errorf("centres 0 and %d are more than 1e100 standard deviations apart, which overflows the arithmetic", a)
		}
	}
	return m, nil
}

// N returns the number of vertices.
func (m *Model) N() int { return m.noise.N }

// P returns the number of coordinates of a vertex.
func (m *Model) P() int { return m.noise.P }

// K returns the number of labels.
func (m *Model) K() int { return m.form.K }

// Centers returns a copy of the k×p centres.
func (m *Model) Centers() *mat.Dense { return mat.NewDense(m.K(), m.P(), slices.Clone(m.centers)) }

// Noise returns the covariance of the noise.
func (m *Model) Noise() covariance.Covariance { return m.noise }

// Sizes returns a copy of the known community sizes, or nil if they are unknown.
func (m *Model) Sizes() []int { return slices.Clone(m.sizes) }

func (m *Model) center(a int) []float64 { return m.centers[a*m.P() : (a+1)*m.P()] }

// key returns a fingerprint of the model.
func (m *Model) key() string { return noise.Fingerprint(m.centers, m.noise.Key(), m.sizes) }

// WithSizes returns the model in which label a is known to have sizes[a] vertices.
// The MLE then chooses among such labelings only.
//
// It panics unless there are k sizes, none negative, that add up to n.
func (m *Model) WithSizes(sizes ...int) *Model {
	checkSizes(sizes, m.N(), m.K())
	return assemble(m.centers, m.noise, slices.Clone(sizes))
}

// WithSeparation returns the model with its centres multiplied by the number that makes Separation equal delta.
//
// It panics unless delta is positive and finite, and the model's own separation is too.
func (m *Model) WithSeparation(delta float64) *Model {
	if !(delta > 0) || math.IsInf(delta, 1) {
		panic(fmt.Errorf("mixture: delta is %v, but must be positive and finite", delta))
	}
	own := m.Separation()
	if math.IsInf(own, 1) {
		panic(fmt.Errorf("mixture: cannot set the separation to %v: it is +Inf at every scale, because each change and each swap of labels leaves the support of the singular noise", delta))
	}
	scaled, err := newModel(floats.ScaleTo(make([]float64, len(m.centers)), math.Sqrt(delta)/math.Sqrt(own), m.centers), m.noise, m.sizes)
	if err != nil {
		panic(fmt.Errorf("mixture: cannot take the separation from %v to %v: %w", own, delta, err))
	}
	return scaled
}

// Separation returns Δ, the least Distance between labelings that differ at one
// vertex, whether or not the sizes are known. If every such change leaves the
// support it is half the least Distance of a swap, and +Inf if those all do too.
func (m *Model) Separation() float64 { return m.form.Separation() }

// Mean returns the n×p array whose row j is the centre of labels[j].
//
// Like every method that takes a labeling, it panics unless there are n labels from 0 to k−1.
func (m *Model) Mean(labels []int) *mat.Dense {
	m.checkLabels("labels", labels)
	return mat.NewDense(m.N(), m.P(), m.mean(labels))
}

func (m *Model) mean(labels []int) []float64 {
	mean := make([]float64, m.N()*m.P())
	noise.AddCenters(mean, 0, mean, 1, m.centers, labels)
	return mean
}

// Sample draws an observation: the Mean of truth plus noise. It panics if truth does not have the known sizes.
func (m *Model) Sample(truth []int, rng *rand.Rand) *mat.Dense {
	if err := checkTruth(truth, m.N(), m.K(), m.sizes); err != nil {
		panic(err)
	}
	obs := m.noise.Sample(rng)
	noise.AddCenters(obs.RawMatrix().Data, 1, obs.RawMatrix().Data, 1, m.centers, truth)
	return obs
}

// Objective returns G = rᵀΣ†r for the residual r of labels, or +Inf if r is off
// the support of the noise. It does not look at the sizes. It panics unless obs is n×p and finite.
func (m *Model) Objective(obs mat.Matrix, labels []int) float64 {
	m.checkLabels("labels", labels)
	data, err := borrowObservation(obs, m.noise)
	if err != nil {
		panic(err)
	}
	return m.objective(data, labels)
}

func (m *Model) objective(obs []float64, labels []int) float64 {
	if m.noise.Singular() && m.noise.Misfit(obs, m.mean(labels)).Violated {
		return math.Inf(1)
	}
	return m.noise.ResidualQuadratic(obs, m.centers, labels)
}

// Distance returns D = dᵀΣ†d for the difference d of two labelings' means, or
// +Inf if d is off the support. If z is the truth, x beats it with probability Φ(−√D/2).
func (m *Model) Distance(x, z []int) float64 {
	m.checkLabels("x", x)
	m.checkLabels("z", z)
	difference, other := m.mean(x), m.mean(z)
	if !m.noise.Spans(difference, other) {
		return math.Inf(1)
	}
	floats.Sub(difference, other)
	return m.noise.Quadratic(difference)
}

// Errors returns the number of vertices whose label is not the true one. Each
// label has its own known centre, so swapped labels are wrong.
func (m *Model) Errors(labels, truth []int) int {
	m.checkLabels("labels", labels)
	m.checkLabels("truth", truth)
	return hamming(labels, truth)
}

// Summary describes the model.
func (m *Model) Summary() report.Table {
	t := report.Table{Title: "Gaussian mixture"}
	t.Add("vertices n", m.N())
	t.Add("coordinates p", m.P())
	t.Add("labels k", m.K())
	t.Add("noise", m.noise.Name)
	if m.noise.Singular() {
		t.Add("rank of Σ", fmt.Sprintf("%d of %d (singular)", m.noise.Rank(), m.N()*m.P()))
	}
	if m.sizes == nil {
		t.Add("sizes", "unknown")
	} else {
		t.Add("sizes", abridge(m.sizes, "%d"))
	}
	for a := range min(m.K(), shownEntries) {
		t.Add(fmt.Sprint("centre ", a), abridge(m.center(a), "%.4g"))
	}
	if m.K() > shownEntries {
		t.Add("…", fmt.Sprintf("%d more centres", m.K()-shownEntries))
	}
	t.Add("separation Δ", m.Separation())
	if m.N() > 1 {
		t.Add("Δ / log n", m.Separation()/math.Log(float64(m.N())))
	}
	return t
}

// String returns the summary as text.
func (m *Model) String() string { return m.Summary().String() }
