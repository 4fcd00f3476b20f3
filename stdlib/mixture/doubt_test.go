package mixture_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/internal/noisetest"
	"github.com/planted/planted/stdlib/mixture"
	"github.com/planted/planted/stdlib/partition"
)

// expectHonestDoubt compares the errors of fits to some draws with those that the fits expect.
func expectHonestDoubt(t *testing.T, draws uint64, draw func(rng *rand.Rand) (obs *mat.Dense, truth []int, k int, option mixture.FitOption)) {
	t.Helper()
	made, expected := 0.0, 0.0
	for seed := range draws * *moreDraws {
		obs, truth, k, option := draw(experiment.Rand(seed))
		f := mustFit(t, obs, k, option, quickly)
		made, expected = made+float64(partition.Errors(f.Labels, truth)), expected+f.ExpectedErrors
	}
	t.Logf("%v errors made, %.1f expected", made, expected)
	if made < 20 || max(made/expected, expected/made) > 1.5 {
		t.Errorf("%v errors, but %.1f were expected", made, expected)
	}
}

func inLine(k int) *mat.Dense { return mat.NewDense(k, 1, []float64{0, 1, 2, 3}[:k]) }

func TestExpectedErrorsMatchThoseMadeOnRandomModels(t *testing.T) {
	const n = 240
	for family, draws := range map[string]uint64{"independent": 20, "AR(1)": 20, "batches": 8, "lattice": 8, "spatial": 4} {
		t.Run(family, func(t *testing.T) {
			expectHonestDoubt(t, draws, func(rng *rand.Rand) (*mat.Dense, []int, int, mixture.FitOption) {
				k := 2 + rng.IntN(2)
				sigma, option := noiseOfFamily(t, family, n, fitUnit, rng)
				separation := 14 + 7*rng.Float64()
				if family == "lattice" || family == "spatial" { // most rows cost twice the cheapest
					separation /= 2
				}
				truth, obs := mixture.New(inLine(k), sigma).WithSeparation(separation).Draw(rng)
				return obs, truth, k, option
			})
		})
	}
}

func TestExpectedErrorsAllowForFewRowsInManyColumns(t *testing.T) {
	for family, draws := range map[string]uint64{"independent": 16, "AR(1)": 24} {
		t.Run(family, func(t *testing.T) {
			expectHonestDoubt(t, draws, func(rng *rand.Rand) (*mat.Dense, []int, int, mixture.FitOption) {
				k, p := 2+rng.IntN(2), 8+rng.IntN(12)
				sigma, option := noiseOfFamily(t, family, 10*p, noisetest.Wishart(rng, p, 2*p), rng)
				truth, obs := mixture.New(noisetest.Normal(rng, k, p), sigma).WithSeparation(10 + 6*rng.Float64()).Draw(rng)
				return obs, truth, k, option
			})
		})
	}
}

func TestRoundingDoesNotPassForCertainty(t *testing.T) {
	expectHonestDoubt(t, 10, func(rng *rand.Rand) (*mat.Dense, []int, int, mixture.FitOption) {
		k, step, offset := 2+rng.IntN(3), 2+1.5*rng.Float64(), rng.Float64()
		truth, obs := mixture.New(inLine(k), covariance.Independent(240, fitUnit)).WithSeparation(16).Draw(rng)
		obs.Apply(func(_, _ int, x float64) float64 { return math.Round(x/step + offset) }, obs)
		return obs, truth, k, quickly
	})
}

func TestRoundingDoesNotPassForGroups(t *testing.T) {
	for seed := range uint64(6) {
		rng := experiment.Rand(seed)
		obs := noisetest.Fill(400, 1+int(seed%2), func(int, int) float64 { return math.Round(rng.NormFloat64()*[]float64{0.5, 1, 2}[seed%3]+0.3) / 10 })
		if choice, err := mixture.ChooseK(t.Context(), obs, 3, quickly); err != nil || choice.K != 1 {
			t.Errorf("seed %d: %v\n%v", seed, err, choice)
		}
	}
}

func TestMissingValuesInDependentNoiseLeaveHonestDoubt(t *testing.T) {
	for _, family := range []string{"AR(1)", "lattice"} {
		expectHonestDoubt(t, 3, func(rng *rand.Rand) (*mat.Dense, []int, int, mixture.FitOption) {
			sigma, option := noiseOfFamily(t, family, 180, fitUnit, rng)
			truth, obs := mixture.New(inLine(2), sigma).WithSeparation(30).Draw(rng)
			for _, j := range rng.Perm(len(truth))[:30] {
				obs.Set(j, 0, math.NaN())
			}
			return obs, truth, 2, option
		})
	}
}
