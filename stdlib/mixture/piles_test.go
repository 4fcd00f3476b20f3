package mixture_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/mixture"
	"github.com/planted/planted/stdlib/partition"
)

// spoiled returns rows whose groups differ in the first column, with one column changed.
func spoiled(t *testing.T, family string, separation float64, column int, change func(x float64, label int, rng *rand.Rand) float64) (*mat.Dense, []int, mixture.FitOption) {
	rng := experiment.Rand(1)
	sigma, option := noiseOfFamily(t, family, 120, fitPlane, rng)
	truth, obs := mixture.New(mat.NewDense(2, 2, []float64{0, 0, 1, 0}), sigma).WithSeparation(separation).Draw(rng)
	for j, a := range truth {
		obs.Set(j, column, change(obs.At(j, column), a, rng))
	}
	return obs, truth, option
}

func sometimes(share, code, shift float64) func(float64, int, *rand.Rand) float64 {
	return func(x float64, _ int, rng *rand.Rand) float64 {
		if rng.Float64() < share {
			return code
		}
		return x + shift
	}
}

func TestAValueThatRecursTakesNoGroup(t *testing.T) {
	const code, below, above = "a code for a missing value", "any value below", "any value above"
	for name, test := range map[string]struct {
		column int
		change func(float64, int, *rand.Rand) float64
		said   string
	}{
		"far code":    {1, sometimes(0.05, -9999, 0), code},
		"common code": {1, sometimes(0.4, 999, 0), code},
		"codes side by side": {1, func(x float64, _ int, rng *rand.Rand) float64 {
			return sometimes(0.15, float64(-99+rng.IntN(3)), 0)(x, 0, rng)
		}, "-99 in"},
		"zero for missing":  {1, sometimes(0.3, 0, 9), code},
		"mean for missing":  {1, sometimes(0.4, 0, 0), code},
		"floor":             {1, func(x float64, _ int, _ *rand.Rand) float64 { return max(x, 0) }, below},
		"ceiling":           {1, func(x float64, _ int, _ *rand.Rand) float64 { return min(x, 0.5) }, above},
		"floor under group": {0, func(x float64, _ int, _ *rand.Rand) float64 { return max(x, 0.3) }, below},
		"zero under a limit": {0, func(x float64, _ int, _ *rand.Rand) float64 {
			if x < 0 {
				return 0
			}
			return x + 5
		}, below},
	} {
		for _, family := range []string{"independent", "batches", "AR(1)"} {
			if family != "independent" && name != "far code" && name != "floor" {
				continue
			}
			t.Run(name+", "+family, func(t *testing.T) {
				obs, truth, option := spoiled(t, family, 64, test.column, test.change)
				clean, _, _ := spoiled(t, family, 64, 0, sometimes(0, 0, 0))
				f, most := mustFit(t, obs, 2, option, quickly), 1+partition.Errors(mustFit(t, clean, 2, option, quickly).Labels, truth)
				if expectSaid(t, f, test.said); partition.Errors(f.Labels, truth) > most || f.SetAside != "" {
					t.Errorf("%d errors:\n%v", partition.Errors(f.Labels, truth), f)
				}
				layout := map[bool][]mixture.FitOption{true: {option}}[family != "independent"]
				if got := mustPredict(t, savedAndRead(t, f), obs, layout...); partition.Errors(got.Labels, truth) > most || got.Warnings != nil {
					t.Errorf("got\n%v", got)
				}
			})
		}
	}
}

func TestACensoredColumnKeepsItsCentreAndSpread(t *testing.T) {
	obs, _ := shuffledSample(mixture.New(mat.NewDense(2, 2, []float64{0, 0, 10, 0}), covariance.Independent(2000, fitPlane)), 1)
	obs.Apply(func(_, i int, x float64) float64 { return []float64{x, max(x, 0)}[i] }, obs)
	f := mustFit(t, obs, 2, mixture.WithShape(mixture.Shared), quickly)
	if !mat.EqualApprox(f.C(), fitPlane, 0.15) || !mat.EqualApprox(f.Model.Centers().ColView(1), mat.NewVecDense(2, nil), 0.15) {
		t.Errorf("C is %v:\n%v", f.C(), f)
	}
	choice, err := mixture.ChooseK(t.Context(), obs.Slice(0, 200, 0, 2), 3, quickly)
	if err != nil || choice.K != 2 || !strings.Contains(choice.String(), "limit of measurement") {
		t.Errorf("got %v\n%v", err, choice)
	}
}

func TestACodeCanMarkAGroup(t *testing.T) {
	for _, separation := range []float64{1e-4, 9} { // of the groups in the other column
		obs, truth, _ := spoiled(t, "independent", separation, 1, func(x float64, label int, _ *rand.Rand) float64 { return float64(label) * (x + 20) })
		f := mustFit(t, obs, 2, quickly)
		if expectSaid(t, f, "taken to mark a group"); partition.Errors(f.Labels, truth) > 0 {
			t.Errorf("got\n%v", f)
		}
	}
}

func TestRowsWithNothingButACodeAreInDoubt(t *testing.T) {
	obs, _ := shuffledSample(mixture.New(inLine(4), covariance.Independent(400, fitUnit)).WithSeparation(100), 1)
	for j := range 240 {
		obs.Set(j, 0, -1000)
	}
	if f := mustFit(t, obs, 4, quickly); f.ExpectedErrors < 160 || f.ExpectedErrors > 180 {
		t.Errorf("nearly three in four of those rows should be expected wrong:\n%v", f)
	}
}

func TestRoundingHeapsAndCopiesAreNoCodes(t *testing.T) {
	obs, _, _ := spoiled(t, "independent", 64, 0, func(x float64, _ int, rng *rand.Rand) float64 {
		step := []int{1, 10}[rng.IntN(2)] // as blood pressures are written down
		return float64(int(100+10*x) / step * step)
	})
	for j := range 8 {
		obs.SetRow(j, slices.Clone(obs.RawRowView(8)))
	}
	if f := mustFit(t, obs, 2, quickly); strings.Contains(f.String(), "has the value") {
		t.Errorf("got\n%v", f)
	}
}

func TestAGroupAtValuesLikeCodesKeepsThemAll(t *testing.T) {
	obs, truth, _ := spoiled(t, "independent", 0.01, 1, func(x float64, label int, _ *rand.Rand) float64 {
		return math.Round(min(max(0.4*x, -1), 1)) + float64(3+95*label)
	})
	if f := mustFit(t, obs, 2, quickly); partition.Errors(f.Labels, truth) > 0 {
		t.Errorf("%d errors:\n%v", partition.Errors(f.Labels, truth), f)
	}
}
