package mixture_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/mixture"
	"github.com/planted/planted/stdlib/partition"
)

// twoClearGroups differ in the first column only.
func twoClearGroups(seed uint64) (*mat.Dense, []int) {
	return shuffledSample(mixture.New(mat.NewDense(2, 2, []float64{0, 0, 10, 0}), covariance.Independent(96, fitPlane)), seed)
}

func TestFitEndsWhenTheFixedCIsInOtherUnits(t *testing.T) {
	obs, truth := twoClearGroups(1)
	obs.Scale(1e9, obs)
	f := mustFit(t, obs, 2, mixture.WithFixedC(fitPlane), quickly)
	if partition.Errors(f.Labels, truth) > 0 {
		t.Errorf("got\n%v", f)
	}
	expectSaid(t, f, "Far from every group")
	batches := mixture.WithBatches(consecutiveBatches(len(truth), 6))
	for _, options := range [][]mixture.FitOption{
		{mixture.WithAR1()}, {mixture.WithLattice(8, 12)}, {mixture.WithFixedSizes(48, 48)}, {batches}, {batches, mixture.WithSizesPerBatch(4, 4)},
	} {
		expectSaid(t, mustFit(t, obs, 2, append(options, mixture.WithFixedC(fitPlane), quickly)...), "Far from every group")
	}
}

func TestACollinearColumnStandsInForAMissingValue(t *testing.T) {
	plain, truth := twoClearGroups(1)
	obs := mat.NewDense(len(truth), 4, nil)
	for j := range truth {
		x, y := plain.At(j, 0), plain.At(j, 1)
		obs.SetRow(j, []float64{x, y, 5 + x + y, 32 + 1.8*y})
		for i := range j % 3 { // with two gaps, the last column gives y, and then the total gives x
			obs.Set(j, i, math.NaN())
		}
	}
	want, f := mustFit(t, plain, 2, quickly), mustFit(t, obs, 2, quickly)
	if !slices.Equal(f.Labels, want.Labels) || math.Abs(f.LogLikelihood-want.LogLikelihood) > 1e-3 || !math.IsNaN(f.Corrected().At(1, 0)) {
		t.Errorf("got\n%v\nwant\n%v", f, want)
	}
	if got := mustPredict(t, savedAndRead(t, f), obs); !mat.EqualApprox(got.Probabilities, want.Probabilities, 1e-6) {
		t.Errorf("got\n%v", got)
	}
}

func TestPredictNamesRowsFarFromEveryGroup(t *testing.T) {
	const n = 96
	batch := consecutiveBatches(n, 6)
	for name, test := range map[string]struct {
		sigma  covariance.Covariance
		option mixture.FitOption
	}{
		"independent": {covariance.Independent(n, fitPlane), mixture.WithSeed(1)},
		"batches":     {covariance.Batches(batch, 0.8, fitPlane), mixture.WithBatches(batch)},
		"AR(1)":       {covariance.AR1(n, 0.8, fitPlane), mixture.WithAR1()},
	} {
		model := mixture.New(fitTriangle(9), test.sigma)
		obs, _ := shuffledSample(model, 1)
		f := mustFit(t, obs, 3, test.option, quickly)
		obs, _ = shuffledSample(model, 2)
		if got := mustPredict(t, f, obs, test.option); got.Warnings != nil {
			t.Errorf("%s: got\n%v", name, got)
		}
		obs.Set(40, 1, 100)
		if got := mustPredict(t, f, obs, test.option); len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], " 40") || !strings.Contains(got.String(), "Far from every group") {
			t.Errorf("%s: got\n%v", name, got)
		}
	}
}

// ReadFitted checks the shares and the probabilities, which each of these fits finds in another way.
func TestFitsOfOverlappingStripsReadBack(t *testing.T) {
	const n = 96
	rng, truth := experiment.Rand(1), consecutiveBatches(n, n/3)
	sites, _ := spatialNoise(t, n, fitPlane, rng)
	obs := mixture.New(fitTriangle(2), covariance.AR1(n, 0.5, fitPlane)).Sample(truth, rng)
	batches := mixture.WithBatches(consecutiveBatches(n, 5))
	for _, options := range [][]mixture.FitOption{
		{mixture.WithAR1()}, {mixture.WithLattice(12, 8)}, {mixture.WithSpatial(sites)}, {batches},
		{batches, mixture.WithSizesPerBatch(2, 2, 2)}, {mixture.WithAR1(), mixture.WithFixedSizes(1, 5, 90)},
	} {
		savedAndRead(t, mustFit(t, obs, 3, append(options, quickly)...))
	}
}
