package mixture_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/internal/noisetest"
	"github.com/planted/planted/stdlib/mixture"
	"github.com/planted/planted/stdlib/partition"
)

func TestAnOutlierTakesNoGroup(t *testing.T) {
	for seed, far := range []float64{900, 60, 1e9} {
		for _, option := range []mixture.FitOption{quickly, mixture.WithShape(mixture.Shared), mixture.WithShape(mixture.Full)} {
			obs, truth := shuffledSample(mixture.New(mat.NewDense(2, 2, []float64{0, 0, 5, 5}), covariance.Independent(300, fitPlane)), uint64(seed))
			obs.SetRow(7, []float64{far, far})
			f := mustFit(t, obs, 2, option)
			if wrong := partition.Errors(f.Labels, truth); wrong > 6 {
				t.Errorf("%d errors with an outlier at %v:\n%v", wrong, far, f)
			}
			expectSaid(t, f, "label means little: row 7.")
		}
	}
}

func TestAFewFarRowsAmongManyAreAGroup(t *testing.T) {
	for seed, far := range [][]float64{{4, 30}, {30, 0}} {
		rng := experiment.Rand(uint64(seed))
		truth := partition.OfSizes([]int{50_000, 50_000, 12}, rng)
		centers := mat.NewDense(3, 2, append([]float64{0, 0, 8 + 52*float64(seed), 0}, far...))
		obs := mixture.New(centers, covariance.Independent(len(truth), mat.NewDiagDense(2, []float64{1, 1}))).Sample(truth, rng)
		if f := mustFit(t, obs, 3, []mixture.FitOption{quickly, mixture.WithShape(mixture.Shared)}[seed]); slices.Min(f.Sizes) != 12 || partition.Errors(f.Labels, truth) > 12 {
			t.Errorf("seed %d:\n%v", seed, f)
		}
	}
}

func TestThinParallelBandsAreFound(t *testing.T) {
	for seed := range 9 * *moreDraws {
		rng := experiment.Rand(seed)
		k, p := 3+rng.IntN(3), 2+int(seed%9)
		truth := partition.Balanced(60*k, k, rng)
		var rotation, obs mat.Dense
		var qr mat.QR
		qr.Factorize(noisetest.Normal(rng, p, p))
		qr.QTo(&rotation)
		obs.Mul(noisetest.Fill(len(truth), p, func(j, i int) float64 {
			if i == 0 {
				return float64(truth[j]) + 0.12*rng.NormFloat64()
			}
			return 10 * rng.NormFloat64()
		}), &rotation)
		if f := mustFit(t, &obs, k, mixture.WithShape(mixture.Shared)); partition.Errors(f.Labels, truth) > 1 {
			t.Errorf("seed %d: %d errors with %d bands in %d columns", seed, partition.Errors(f.Labels, truth), k, p)
		}
	}
}

func TestBICFindsTheShapeAndTheTails(t *testing.T) {
	const n = 600
	unit := func(x, y float64) (float64, float64) { return x, 0.8*x + 0.6*y }
	for name, test := range map[string]struct {
		second  func(x, y float64) (float64, float64) // of group 1; group 0 has unit
		shape   mixture.Shape
		student bool
	}{
		"shared":   {unit, mixture.Shared, false},
		"Student":  {unit, mixture.Shared, true},
		"scaled":   {func(x, y float64) (float64, float64) { return unit(7.5*x, 7.5*y) }, mixture.Scaled, false},
		"full":     {func(x, y float64) (float64, float64) { return x, -0.8*x + 0.6*y }, mixture.Full, false},
		"diagonal": {nil, mixture.Diagonal, false},
	} {
		rng := experiment.Rand(1)
		truth, obs := partition.Balanced(n, 2, rng), mat.NewDense(n, 2, nil)
		for j, a := range truth {
			x, y := rng.NormFloat64(), rng.NormFloat64()
			if test.student { // ν = 4
				factor := math.Sqrt(2 / (rng.ExpFloat64() + rng.ExpFloat64()))
				x, y = x*factor, y*factor
			}
			switch {
			case test.second == nil:
				x, y = x*float64(1+a), y*float64(2-a)
			case a == 0:
				x, y = unit(x, y)
			default:
				x, y = test.second(x, y)
			}
			obs.SetRow(j, []float64{x + 9*float64(a), y})
		}
		f := mustFit(t, obs, 2)
		if f.Shape != test.shape || test.student != (math.Abs(f.DegreesOfFreedom-4) < 1.5) || partition.Errors(f.Labels, truth) > n/40 {
			t.Errorf("%s: %d errors:\n%v", name, partition.Errors(f.Labels, truth), f)
		}
		if name != "shared" {
			expectSaid(t, f, "one shared C, which this fit did not")
		}
	}
}

// batchRows draws labels, noise of unit variance, and effects that are far larger along one direction.
func batchRows(centers *mat.Dense, batch []int, rng *rand.Rand) (obs *mat.Dense, truth []int) {
	k, _ := centers.Dims()
	effects := noisetest.Normal(rng, slices.Max(batch)+1, 2)
	truth = partition.Balanced(len(batch), k, rng)
	return noisetest.Fill(len(batch), 2, func(j, i int) float64 {
		return centers.At(truth[j], i) + 6*effects.At(batch[j], 0) + float64(i)*effects.At(batch[j], 1) + rng.NormFloat64()
	}), truth
}

func TestBatchEffectsHaveTheirOwnCovariance(t *testing.T) {
	batch := consecutiveBatches(560, 7)
	obs, truth := batchRows(fitTriangle(6), batch, experiment.Rand(1))
	f := mustFit(t, obs, 3, mixture.WithBatches(batch), quickly)
	if !mat.EqualApprox(f.Between(), mat.NewSymDense(2, []float64{36, 36, 36, 37}), 0.3) || !mat.EqualApprox(f.Within(0), mat.NewDiagDense(2, []float64{1, 1}), 0.2) ||
		partition.Errors(f.Labels, truth) > 8 || f.Alternative.BIC < f.BIC {
		t.Errorf("%d errors, and Between is %v:\n%v", partition.Errors(f.Labels, truth), f.Between(), f)
	}
	var left mat.Dense
	left.Sub(f.Corrected(), f.Model.Mean(f.Labels))
	if variance := stat.Variance(left.RawMatrix().Data, nil); math.Abs(variance-0.9) > 0.15 {
		t.Errorf("the corrected rows vary by %v around their centres", variance)
	}
}

func TestCorrectedRowsLoseTheTrend(t *testing.T) {
	obs, truth := shuffledSample(mixture.New(plusMinus(0.5), covariance.AR1(400, 0.99, fitUnit)), 1)
	corrected := mustFit(t, obs, 2, mixture.WithAR1()).Corrected().RawMatrix().Data
	for j, a := range truth {
		corrected[j] -= float64(a)
	}
	if deviation := stat.StdDev(corrected, nil); math.Abs(deviation-0.1) > 0.02 { // √((1−φ²)/(1+φ²))
		t.Errorf("the corrected rows vary by %v around their centres", deviation)
	}
}

func TestSizesPerBatchAreKeptOrFound(t *testing.T) {
	batch := consecutiveBatches(238, 4) // the last is short
	model := mixture.New(mat.NewDense(4, 1, []float64{0, 1, 2, 3}), covariance.Batches(batch, 0.9, fitUnit)).WithSizesPerBatch(1, 1, 1, 1)
	truth, obs := model.Draw(experiment.Rand(1))
	known, err := model.MLE(t.Context(), obs)
	if err != nil {
		t.Fatal(err)
	}
	given := mustFit(t, obs, 4, mixture.WithBatches(batch), mixture.WithSizesPerBatch(1, 1, 1, 1), quickly)
	found := mustFit(t, obs, 4, mixture.WithBatches(batch), quickly)
	for _, f := range []*mixture.Fitted{given, found} {
		if !withinSizes(f.Labels, batch, []int{1, 1, 1, 1}) || partition.Errors(f.Labels, truth) > model.Errors(known.Labels, truth)+2 {
			t.Errorf("%d errors against %d:\n%v", partition.Errors(f.Labels, truth), model.Errors(known.Labels, truth), f)
		}
	}
	if expectSaid(t, found, "balanced blocks"); given.Model.SizesPerBatch() == nil || found.Model.SizesPerBatch() != nil {
		t.Error("only sizes that were given belong in the model")
	}
}

func TestStripsInATrendAreFound(t *testing.T) {
	const rows, cols = 24, 20
	rng, truth := experiment.Rand(1), make([]int, rows*cols)
	obs := noisetest.Fill(rows*cols, 1, func(j, _ int) float64 {
		truth[j] = j / cols / 3 % 2
		return float64(truth[j]) + 0.1*float64(j%cols+j/cols) + 0.1*rng.NormFloat64()
	})
	if f := mustFit(t, obs, 2, mixture.WithLattice(rows, cols), quickly); partition.Errors(f.Labels, truth) > 10 {
		t.Errorf("%d errors:\n%v", partition.Errors(f.Labels, truth), f)
	}
}

func TestMissingValuesDropNoRowAndBiasNoEstimate(t *testing.T) {
	obs, truth := shuffledSample(mixture.New(fitTriangle(7), covariance.Independent(1500, fitPlane)), 1)
	for j := range truth { // the second column is missing where the first is high within its group
		if obs.At(j, 0)-7*float64(truth[j]%2) > 0.5 {
			obs.Set(j, 1, math.NaN())
		}
	}
	obs.SetRow(0, []float64{math.NaN(), math.NaN()})
	f := mustFit(t, obs, 3, quickly)
	if !mat.EqualApprox(f.C(), fitPlane, 0.15) || !floats.EqualApprox(f.Probabilities.RawRowView(0), f.Weights, 1e-9) || !math.IsNaN(f.Corrected().At(0, 0)) {
		t.Errorf("C is %v:\n%v", f.C(), f)
	}
	if made := float64(partition.Errors(f.Labels, truth)); max(made/f.ExpectedErrors, f.ExpectedErrors/made) > 1.5 {
		t.Errorf("%v errors:\n%v", made, f)
	}
}

func TestKnownLabelsChooseAmongSplitsAndNameTheGroups(t *testing.T) {
	const n = 240
	// The corners of a rectangle fall apart along its long side, unless the known labels say otherwise.
	corners := mat.NewDense(4, 2, []float64{0, 0, 0, 7, 9, 0, 9, 7})
	for _, family := range []string{"independent", "AR(1)", "batches", "lattice"} {
		rng := experiment.Rand(1)
		sigma, option := noiseOfFamily(t, family, n, mat.NewDiagDense(2, []float64{1, 1}), rng)
		truth, obs := mixture.New(corners, sigma).Draw(rng)
		known := slices.Repeat([]int{-1}, n)
		for j := range truth {
			if truth[j] = 1 - truth[j]%2; j%12 == 0 {
				known[j] = truth[j]
			}
		}
		if f := mustFit(t, obs, 2, option, mixture.WithKnownLabels(known), quickly); f.Model.Errors(f.Labels, truth) > 2 || f.Confidence()[12] < 1-1e-9 {
			t.Errorf("%s: %d errors:\n%v", family, f.Model.Errors(f.Labels, truth), f)
		}
	}
}

func TestSmallAndLargeGroupsInManyColumns(t *testing.T) {
	const p = 300
	for seed := range uint64(3) {
		rng := experiment.Rand(seed)
		truth, centers := partition.OfSizes([]int{40, 30, 20, 8, 4}, rng), noisetest.Normal(rng, 5, p)
		obs := noisetest.Fill(len(truth), p, func(j, i int) float64 { // some rows are noisier, in every group
			return 0.7*centers.At(truth[j], i) + (1+0.3*float64(j%2))*rng.NormFloat64()
		})
		if f := mustFit(t, obs, 5, mixture.WithShape(mixture.Spherical), quickly); partition.Errors(f.Labels, truth) > 0 {
			t.Errorf("seed %d: %d errors", seed, partition.Errors(f.Labels, truth))
		}
	}
}

func TestHeavyTailsHideNoGroups(t *testing.T) {
	const n, p, freedom = 150, 8, 5
	for seed := range 8 * *moreDraws {
		rng := experiment.Rand(seed)
		truth, obs := partition.Balanced(n, 2, rng), noisetest.Normal(rng, n, p)
		for j, a := range truth {
			floats.Scale(math.Sqrt(freedom)/mat.Norm(noisetest.Normal(rng, 1, freedom), 2), obs.RawRowView(j))
			obs.RawRowView(j)[0] += 5 * float64(a)
		}
		obs.Mul(mat.DenseCopyOf(obs), noisetest.Normal(rng, p, p))
		if f := mustFit(t, obs, 2); partition.Errors(f.Labels, truth) > n/10 {
			t.Errorf("seed %d: %d errors:\n%v", seed, partition.Errors(f.Labels, truth), f)
		}
	}
}

func TestTheModelForecastsItsMLEWhereEffectsHaveTheirOwnCovariance(t *testing.T) {
	const trials = 300
	rng, batch := experiment.Rand(1), consecutiveBatches(600, 3)
	truth := partition.Balanced(len(batch), 2, rng)
	draw := func(centers, within, between mat.Matrix) *mat.Dense {
		obs, effects := mixture.New(centers, covariance.Independent(len(batch), within)).Sample(truth, rng), covariance.Independent(len(batch)/3, between).Sample(rng)
		obs.Apply(func(j, i int, x float64) float64 { return x + effects.At(batch[j], i) }, obs)
		return obs
	}
	obs := draw(mat.NewDense(2, 2, []float64{0, 0, 7.5, 0}), mat.NewDiagDense(2, []float64{1, 1}), mat.NewDiagDense(2, []float64{0.3, 400}))
	f, recovered := mustFit(t, obs, 2, mixture.WithBatches(batch), mixture.WithShape(mixture.Shared), quickly), 0.0
	for range trials {
		estimate, err := f.Model.MLE(t.Context(), draw(f.Model.Centers(), f.Within(0), f.Between()))
		if err != nil {
			t.Fatal(err)
		}
		if slices.Equal(estimate.Labels, truth) {
			recovered += 1.0 / trials
		}
	}
	if forecast := f.Model.Forecast(); math.Abs(forecast-recovered) > 0.1 {
		t.Errorf("the forecast is %v, but %v of the trials recover the labels:\n%v", forecast, recovered, f)
	}
}
