package mixture_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/internal/labeling"
	"github.com/planted/planted/stdlib/internal/noisetest"
	"github.com/planted/planted/stdlib/mixture"
)

var (
	moreDraws = flag.Uint64("more", 1, "multiplies the draws of Fit's tests on random models")
	quickly   = mixture.WithStarts(3)
)

// noiseOfFamily draws the parameters of a family of noise for n rows, a multiple of 12.
func noiseOfFamily(t *testing.T, family string, n int, c mat.Matrix, rng *rand.Rand) (covariance.Covariance, mixture.FitOption) {
	strength := 0.7 + 0.28*rng.Float64()
	switch family {
	case "AR(1)":
		return covariance.AR1(n, strength, c), mixture.WithAR1()
	case "batches":
		batch := consecutiveBatches(n, 3+rng.IntN(4))
		return covariance.Batches(batch, strength, c), mixture.WithBatches(batch)
	case "lattice":
		return covariance.Lattice(12, n/12, strength, c), mixture.WithLattice(12, n/12)
	case "spatial":
		sites, sigma := spatialNoise(t, n, c, rng)
		return sigma, mixture.WithSpatial(sites)
	}
	return covariance.Independent(n, c), quickly
}

// sumOverLabelings returns the log-likelihood and the probabilities of some rows,
// given the covariance of all their entries and the chance of each labeling. It leaves out NaN.
func sumOverLabelings(f *mixture.Fitted, obs mat.Matrix, covariance func(labels []int, u, v int) float64, chance func([]int) float64) (float64, []float64) {
	n, p := obs.Dims()
	k, centers := len(f.Weights), f.Model.Centers()
	var seen []int
	for u := range n * p {
		if !math.IsNaN(obs.At(u/p, u%p)) {
			seen = append(seen, u)
		}
	}
	total, probabilities := 0.0, make([]float64, n*k)
	for labels := range (labeling.Space{N: n, K: k}).All() {
		residual := make([]float64, len(seen))
		for at, u := range seen {
			residual[at] = obs.At(u/p, u%p) - centers.At(labels[u/p], u%p)
		}
		sigma := noisetest.Fill(len(seen), len(seen), func(a, b int) float64 { return covariance(labels, seen[a], seen[b]) })
		normal, _ := distmv.NewNormal(make([]float64, len(seen)), mat.NewSymDense(len(seen), sigma.RawMatrix().Data), nil)
		density := chance(labels) * normal.Prob(residual)
		for j, a := range labels {
			probabilities[j*k+a] += density
		}
		total += density
	}
	floats.Scale(1/total, probabilities)
	return math.Log(total), probabilities
}

func byWeights(f *mixture.Fitted) func([]int) float64 {
	return func(labels []int) float64 {
		chance := 1.0
		for _, a := range labels {
			chance *= f.Weights[a]
		}
		return chance
	}
}

func TestLikelihoodOfAChainIsTheSumOverLabelings(t *testing.T) {
	obs, _ := shuffledSample(mixture.New(plusMinus(0.7), covariance.AR1(10, 0.9, fitUnit)), 1)
	f := mustFit(t, obs, 2, mixture.WithAR1())
	if f.SetAside != "" {
		f = f.Alternative
	}
	sigma := f.Model.Noise().Matrix()
	want, probabilities := sumOverLabelings(f, obs, func(_ []int, u, v int) float64 { return sigma.At(u, v) }, byWeights(f))
	if math.Abs(f.LogLikelihood-want) > 1e-8 || !floats.EqualApprox(mustPredict(t, f, obs).Probabilities.RawMatrix().Data, probabilities, 1e-8) {
		t.Errorf("want %v and %v:\n%v", want, probabilities, f)
	}
}

func TestLikelihoodOfBatchesIsTheSumOverLabelings(t *testing.T) {
	const batches, size = 20, 4
	batch := consecutiveBatches(batches*size, size)
	for name, test := range map[string]struct {
		shape   mixture.Shape
		columns int
		missing bool
		sizes   []int
	}{
		"shared":           {columns: 2},
		"short batches":    {columns: 2, sizes: []int{2, 1, 2}},
		"missing values":   {columns: 2, missing: true},
		"full":             {columns: 2, shape: mixture.Full},
		"diagonal, wide":   {columns: 7, shape: mixture.Diagonal, missing: true},
		"scaled, in block": {columns: 2, shape: mixture.Scaled, missing: true, sizes: []int{2, 1, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			rng, p := experiment.Rand(1), test.columns
			plane, _ := batchRows(fitTriangle(3), batch, rng)
			obs := noisetest.Normal(rng, len(batch), p)
			obs.Copy(plane)
			for j := 0; test.missing && j < len(batch); j += 3 {
				obs.Set(j, j%p, math.NaN())
			}
			layout := []mixture.FitOption{mixture.WithBatches(batch)}
			if test.sizes != nil {
				layout = append(layout, mixture.WithSizesPerBatch(test.sizes...))
			}
			f := mustFit(t, obs, 3, append(layout, mixture.WithShape(test.shape), quickly)...)
			if f.SetAside != "" {
				f = f.Alternative
			}
			chance, between, within := byWeights(f), f.Between(), []*mat.SymDense{f.Within(0), f.Within(1), f.Within(2)}
			if test.sizes != nil { // each row draws one of the cards that are left
				chance = func(labels []int) float64 {
					left, product := slices.Clone(test.sizes), 1.0
					for j, a := range labels {
						product, left[a] = product*float64(max(left[a], 0))/float64(test.sizes[0]+test.sizes[1]+test.sizes[2]-j), left[a]-1
					}
					return product
				}
			}
			want, probabilities := 0.0, []float64{}
			for g := range batches {
				own, rows := sumOverLabelings(f, obs.Slice(g*size, (g+1)*size, 0, p), func(labels []int, u, v int) float64 {
					if u/p == v/p {
						return between.At(u%p, v%p) + within[labels[u/p]].At(u%p, v%p)
					}
					return between.At(u%p, v%p)
				}, chance)
				want, probabilities = want+own, append(probabilities, rows...)
			}
			off := floats.Distance(mustPredict(t, f, obs, layout...).Probabilities.RawMatrix().Data, probabilities, math.Inf(1))
			if math.Abs(f.LogLikelihood-want) > 1e-7 || off > 1e-7 {
				t.Errorf("the probabilities are off by %v, and the log-likelihood should be %v, not %v:\n%v", off, want, f.LogLikelihood, f)
			}
		})
	}
}

func TestPureNoiseHasNoGroups(t *testing.T) {
	const n = 120
	for family, draws := range map[string]uint64{"independent": 20, "AR(1)": 20, "batches": 8} {
		found := uint64(0)
		for seed := range draws * *moreDraws {
			rng := experiment.Rand(seed)
			sigma, option := noiseOfFamily(t, family, n, []mat.Matrix{fitUnit, fitPlane}[seed%2], rng)
			choice, err := mixture.ChooseK(t.Context(), sigma.Sample(rng), 3, option, quickly)
			if err != nil {
				t.Fatal(err)
			}
			if choice.K > 1 {
				found++
			}
		}
		t.Logf("%s: groups in %d of %d draws", family, found, draws**moreDraws)
		if found > (draws**moreDraws+19)/20 {
			t.Errorf("%s: that is more than 1 in 20", family)
		}
	}
	f := mustFit(t, covariance.AR1(n, 0.9, fitUnit).Sample(experiment.Rand(1)), 2, mixture.WithAR1())
	if !f.NoGroups || !strings.HasPrefix(f.String(), "No better than one group") || !strings.Contains(f.Warnings[0], "one group") {
		t.Errorf("got\n%v", f)
	}
}

func TestFitShowsTheRowsOnWhichGoodFitsDisagree(t *testing.T) {
	// Three evenly spaced groups can be made two in two ways.
	obs, truth := shuffledSample(mixture.New(mat.NewDense(3, 1, []float64{-8, 0, 8}), covariance.Independent(150, fitUnit)), 1)
	f := mustFit(t, obs, 2)
	if len(f.Disputed) < 45 || slices.ContainsFunc(f.Disputed, func(j int) bool { return truth[j] != 1 }) {
		t.Errorf("the middle group should be in dispute:\n%v", f)
	}
	expectSaid(t, f, "rows in dispute")
	if f = mustFit(t, obs, 3); f.Disputed != nil {
		t.Errorf("nothing should be in dispute:\n%v", f)
	}
}
