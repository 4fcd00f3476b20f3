package mixture_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/internal/noisetest"
	"github.com/planted/planted/stdlib/mixture"
	"github.com/planted/planted/stdlib/partition"
)

func TestOrderedLabelsKeepAFamilyThatSeesThem(t *testing.T) {
	const n = 600
	runs, alternating := make([]int, n), make([]int, n)
	for j := range n {
		runs[j], alternating[j] = j/60%2, j%2
	}
	for name, test := range map[string]struct {
		noise  covariance.Covariance
		truth  []int
		option mixture.FitOption
	}{
		"runs":        {covariance.Independent(n, fitUnit), runs, mixture.WithAR1()},
		"runs in AR":  {covariance.AR1(n, 0.8, fitUnit), runs, mixture.WithAR1()},
		"alternating": {covariance.Independent(n, fitUnit), alternating, mixture.WithAR1()},
		"patches":     {covariance.Independent(n, fitUnit), partition.Blocks(n/2, n/2), mixture.WithLattice(20, 30)},
	} {
		t.Run(name, func(t *testing.T) {
			f := mustFit(t, mixture.New(plusMinus(1.3), test.noise).Sample(test.truth, experiment.Rand(1)), 2, test.option, quickly)
			if got, without := partition.Errors(f.Labels, test.truth), partition.Errors(f.Alternative.Labels, test.truth); 4*got > without {
				t.Errorf("%d errors, against %d with independent noise:\n%v", got, without, f)
			}
			expectSaid(t, f, "follow their neighbours")
		})
	}
}

func TestAFamilyThatAbsorbsTheGroupsIsSetAside(t *testing.T) {
	const n = 600
	rng, batch, runs := experiment.Rand(1), consecutiveBatches(n, 30), make([]int, n)
	level := 0.0
	sluggish := noisetest.Fill(n, 1, func(j, _ int) float64 { // a sensor that takes some steps to follow, in noise that jumps
		runs[j] = j / 60 % 2
		level += 0.35*(float64(runs[j])-level) + 0.02*rng.NormFloat64()*math.Exp(rng.NormFloat64())
		return level
	})
	for name, test := range map[string]struct {
		obs    *mat.Dense
		option mixture.FitOption
	}{
		"gradual borders": {sluggish, mixture.WithAR1()},
		"whole batches":   {mixture.New(plusMinus(1.3), covariance.Batches(batch, 0.2, fitUnit)).Sample(runs, rng), mixture.WithBatches(batch)},
	} {
		t.Run(name, func(t *testing.T) {
			f := mustFit(t, test.obs, 2, test.option, quickly)
			if plain := mustFit(t, test.obs, 2, quickly); !slices.Equal(f.Labels, plain.Labels) || len(f.Parameters) != 0 || len(f.Alternative.Parameters) != 1 {
				t.Errorf("got\n%v\nwant\n%v", f, plain)
			}
			expectSaid(t, f, "labels are ordered")
		})
	}
}

func TestKnownLabelsDoNotPassForWholeBatches(t *testing.T) {
	batch := consecutiveBatches(120, 6)
	obs, truth := shuffledSample(mixture.New(plusMinus(1.5), covariance.Batches(batch, 0.9, fitUnit)), 1)
	known := slices.Concat(truth[:110], slices.Repeat([]int{-1}, 10))
	if f := mustFit(t, obs, 2, mixture.WithBatches(batch), mixture.WithKnownLabels(known)); f.SetAside != "" || !slices.Equal(f.Labels, truth) {
		t.Errorf("got\n%v", f)
	}
}

func TestOutliersSetNoFamilyAside(t *testing.T) {
	for family, far := range map[string][]float64{"AR(1)": {900, 8}, "lattice": {900}, "spatial": {30}} {
		for _, far := range far {
			rng := experiment.Rand(1)
			sigma, option := noiseOfFamily(t, family, 180, fitPlane, rng)
			truth, obs := mixture.New(mat.NewDense(2, 2, []float64{0, 0, 1, 1}), sigma).WithSeparation(36).Draw(rng)
			obs.SetRow(7, []float64{far, far})
			obs.SetRow(90, []float64{far + 1, far - 2})
			f := mustFit(t, obs, 2, option, quickly)
			if expectSaid(t, f, "label means little: row 7 90."); partition.Errors(f.Labels, truth) > 3 || f.SetAside != "" {
				t.Errorf("%s: %d errors with outliers at %v:\n%v", family, partition.Errors(f.Labels, truth), far, f)
			}
		}
	}
}

func TestAFewFarRowsInDependentNoiseAreAGroup(t *testing.T) {
	rng := experiment.Rand(1)
	truth := partition.OfSizes([]int{300, 300, 6}, rng)
	obs := mixture.New(mat.NewDense(3, 1, []float64{0, 4, 40}), covariance.AR1(len(truth), 0.9, fitUnit)).Sample(truth, rng)
	if f := mustFit(t, obs, 3, mixture.WithAR1(), quickly); partition.Errors(f.Labels, truth) > 0 {
		t.Errorf("got\n%v", f)
	}
}
