package mixture

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/internal/noise"
	"github.com/planted/planted/stdlib/partition"
	"github.com/planted/planted/stdlib/report"
)

// maxRenamed is the most labels whose renamings are all tried.
const maxRenamed = 6

// Signal is θ(x, i, a): the mean of coordinate i of a vertex with label a, when
// the whole labeling is x. It is called only with labels that x uses. It must
// always give the same finite value for the same arguments, and be safe to call
// from several goroutines.
type Signal = func(labels []int, coordinate, label int) float64

// General is a Gaussian model whose means may depend on the whole labeling.
// Labelings with equal means cannot be told apart, so recovery is judged up to
// them. It is immutable and safe to share.
type General struct {
	k        int
	signal   Signal
	scale    float64 // multiplies signal
	pairwise bool
	noise    *noise.Covariance
	sizes    []int     // nil if unknown
	weights  []float64 // the precision of each coordinate, if no two entries are correlated
	typical  func() neighbourhood
}

// NewGeneral returns the model with k labels in which row j of the mean of a
// labeling x is signal(x, ·, x[j]). It panics unless 2 ≤ k ≤ n.
func NewGeneral(k int, signal Signal, noise covariance.Covariance) *General {
	if signal == nil {
		panic(errors.New("mixture: signal is nil, but must be a function"))
	}
	return General{k: k, signal: signal, scale: 1}.withNoise(noise)
}

// WithNoise returns the model with other noise of the same shape.
func (g *General) WithNoise(noise covariance.Covariance) *General {
	other := g.withNoise(noise)
	if other.N() != g.N() || other.P() != g.P() {
		panic(fmt.Errorf("mixture: noise is that of a %d×%d array, but must be that of a %d×%d one", other.N(), other.P(), g.N(), g.P()))
	}
	return other
}

func (g General) withNoise(given covariance.Covariance) *General {
	cov, ok := given.(*noise.Covariance)
	if !ok {
		panic(fmt.Errorf("mixture: noise is %T, but must come from a constructor of package covariance", given))
	}
	if g.k < 2 || g.k > cov.N {
		panic(fmt.Errorf("mixture: k is %d, but must be between 2 and n = %d", g.k, cov.N))
	}
	g.noise, g.weights = cov, uncorrelatedWeights(cov)
	return g.finish()
}

// finish returns a changed copy of a model, with nothing remembered from the original.
func (g General) finish() *General {
	g.typical = sync.OnceValue(func() neighbourhood { return g.surroundings(typicalTruth(g.N(), g.k, g.sizes)) })
	return &g
}

func uncorrelatedWeights(cov *noise.Covariance) []float64 {
	if _, independent := cov.Rows.(noise.Identity); !independent || cov.Singular() {
		return nil
	}
	weights := make([]float64, cov.P)
	for i := range weights {
		for j := range i {
			if cov.Within.Precision(i, j) != 0 {
				return nil
			}
		}
		weights[i] = cov.Within.Precision(i, i)
	}
	return weights
}

// WithSizes returns the model with known community sizes, as [Model.WithSizes] does.
func (g *General) WithSizes(sizes ...int) *General {
	checkSizes(sizes, g.N(), g.k)
	other := *g
	other.sizes = slices.Clone(sizes)
	return other.finish()
}

// N returns the number of vertices.
func (g *General) N() int { return g.noise.N }

// P returns the number of coordinates of a vertex.
func (g *General) P() int { return g.noise.P }

// K returns the number of labels.
func (g *General) K() int { return g.k }

// Noise returns the covariance of the noise.
func (g *General) Noise() covariance.Covariance { return g.noise }

// Sizes returns a copy of the known community sizes, or nil if they are unknown.
func (g *General) Sizes() []int { return slices.Clone(g.sizes) }

// Mean returns the n×p signal of a labeling.
//
// Like every method that takes a labeling, it panics unless there are n labels
// from 0 to k−1 and their signal is finite.
func (g *General) Mean(labels []int) *mat.Dense {
	return mat.NewDense(g.N(), g.P(), g.checkedMean("labels", labels))
}

func (g *General) checkedMean(name string, labels []int) []float64 {
	mean := make([]float64, g.N()*g.P())
	err := labelsError(name, labels, g.N(), g.k)
	if err == nil {
		err = g.meanTo(mean, labels)
	}
	if err != nil {
		panic(err)
	}
	return mean
}

// meanTo asks the signal once for each label, and copies that row to the label's other vertices.
func (g *General) meanTo(mean []float64, labels []int) error {
	p, rows, shown := g.P(), make([][]float64, g.k), slices.Clone(labels)
	for j, a := range labels {
		row := mean[j*p : (j+1)*p]
		if rows[a] != nil {
			copy(row, rows[a])
			continue
		}
		for i := range row {
			if row[i] = g.scale * g.signal(shown, i, a); !(math.Abs(row[i]) < math.Inf(1)) {
				return fmt.Errorf("mixture: the signal is %v for coordinate %d and label %d of the labeling %s, but must be finite", row[i], i, a, abridge(labels, "%d"))
			}
		}
		rows[a] = row
	}
	return nil
}

// Sample draws an observation: the Mean of truth plus noise. It panics if truth does not have the known sizes.
func (g *General) Sample(truth []int, rng *rand.Rand) *mat.Dense {
	if err := checkTruth(truth, g.N(), g.k, g.sizes); err != nil {
		panic(err)
	}
	obs := g.Mean(truth)
	if g.weights == nil || rng == nil {
		obs.Add(obs, g.noise.Sample(rng))
		return obs
	}
	for j := range g.N() {
		for i, deviation := range g.noise.Within.Deviation {
			obs.RawRowView(j)[i] += deviation * rng.NormFloat64()
		}
	}
	return obs
}

// Objective returns G as [Model.Objective] does.
func (g *General) Objective(obs mat.Matrix, labels []int) float64 {
	data, err := readObservation(obs, g.noise)
	if err != nil {
		panic(err)
	}
	return g.fit(data, g.checkedMean("labels", labels)).objective()
}

// Distance returns D as [Model.Distance] does. It is 0 for labelings with equal signals.
func (g *General) Distance(x, z []int) float64 {
	return g.distance(g.checkedMean("x", x), g.checkedMean("z", z))
}

// distance overwrites x.
func (g *General) distance(x, z []float64) float64 {
	switch {
	case equalSignals(x, z):
		return 0
	case !g.noise.Spans(x, z):
		return math.Inf(1)
	}
	floats.Sub(x, z)
	return g.quadratic(x)
}

// quadratic overwrites x. Uncorrelated noise saves a factor p, which for the pairwise signal is n.
func (g *General) quadratic(x []float64) float64 {
	if g.weights == nil {
		return g.noise.Quadratic(x)
	}
	floats.Mul(x, x)
	sum := 0.0
	for row := range slices.Chunk(x, g.P()) {
		sum += floats.Dot(row, g.weights)
	}
	return sum
}

func equalSignals(x, z []float64) bool {
	return slices.EqualFunc(x, z, func(a, b float64) bool { return math.Abs(a-b) <= noise.Rounding*math.Abs(a) })
}

// Errors returns 0 if labels have the truth's signal. Otherwise it returns the
// least number of vertices at which they differ from a renaming of the truth that
// keeps its signal. Of more than six labels it tries only the closest renaming.
func (g *General) Errors(labels, truth []int) int {
	signal := g.checkedMean("truth", truth)
	if equalSignals(g.checkedMean("labels", labels), signal) {
		return 0
	}
	least := hamming(labels, truth)
	try := func(renamed []int) {
		if wrong := hamming(labels, renamed); wrong < least && slices.Max(renamed) < g.k && equalSignals(g.checkedMean("truth", renamed), signal) {
			least = wrong
		}
	}
	try(partition.Align(truth, labels))
	if g.k <= maxRenamed {
		renamed := make([]int, len(truth))
		for _, names := range combin.Permutations(g.k, g.k) {
			for j, a := range truth {
				renamed[j] = names[a]
			}
			try(renamed)
		}
	}
	return least
}

// Summary describes the model.
func (g *General) Summary() report.Table {
	t := report.Table{Title: "Gaussian model with a general signal"}
	if g.pairwise {
		t.Title = "Gaussian model with the pairwise signal"
	}
	t.Add("vertices n", g.N())
	t.Add("coordinates p", g.P())
	t.Add("labels k", g.k)
	t.Add("noise", g.noise.Name)
	t.Add("signal multiplied by", g.scale)
	if g.sizes == nil {
		t.Add("sizes", "unknown")
		t.Notes = append(t.Notes, "The separation is that of a balanced truth.")
	} else {
		t.Add("sizes", abridge(g.sizes, "%d"))
	}
	t.Add("separation Δ", g.Separation())
	t.Add("Δ / log n", g.Separation()/math.Log(float64(g.N())))
	return t
}

// String returns the summary as text.
func (g *General) String() string { return g.Summary().String() }
