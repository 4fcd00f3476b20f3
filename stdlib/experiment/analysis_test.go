package experiment_test

import (
	"context"
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/planted/planted/stdlib/experiment"
)

// window succeeds when the trial's first uniform draw lies between from and to.
func window(name string, from, to float64) experiment.Study {
	study := always(func(_ context.Context, rng *rand.Rand) (experiment.Outcome, error) {
		if u := rng.Float64(); u < from || u > to {
			return experiment.Outcome{Errors: 1, Undecided: u > 0.9}, nil
		}
		return experiment.Outcome{}, nil
	})
	study.Name, study.Key = name, name
	return study
}

func TestComparePairsTheDraws(t *testing.T) {
	sweep := smallSweep()
	want := experiment.Pair{Study: "b", Baseline: "a", X: 1}
	for trial := range sweep.Trials {
		u := experiment.TrialRand(sweep.Seed, trial).Float64()
		if u <= 0.9 {
			want.Draws++
		}
		if u < 0.1 {
			want.Losses++
		} else if u > 0.4 && u <= 0.8 {
			want.Wins++
		}
	}
	differing := want.Wins + want.Losses
	for k := range min(want.Wins, want.Losses) + 1 {
		want.PValue += 2 * float64(combin.Binomial(differing, k)) / math.Exp2(float64(differing))
	}
	c, err := sweep.Compare(t.Context(), window("a", 0, 0.4), window("b", 0.1, 0.8))
	if err != nil {
		t.Fatal(err)
	}
	got := c.Pairs[0]
	if math.Abs(got.PValue/want.PValue-1) < 1e-9 {
		got.PValue = want.PValue
	}
	if got != want || len(c.Pairs) != 3 || len(c.Summary().Rows[2]) != len(c.Summary().Columns) {
		t.Errorf("got %+v, want %+v, in\n%v", got, want, c)
	}
}

var sizes = experiment.Family{Axis: "n", Values: []float64{5, 50}, At: func(n float64) experiment.Study {
	study := signs(int(n))
	study.Forecast = func(x float64) float64 { return math.Pow(distuv.UnitNormal.CDF(x), n) }
	return study
}}

// signsCrossing is the signal at which all of n signs are right with probability rate.
func signsCrossing(n, rate float64) float64 { return distuv.UnitNormal.Quantile(math.Pow(rate, 1/n)) }

func TestADiagramsRowsAreCurves(t *testing.T) {
	sweep := experiment.Sweep{Grid: experiment.Linspace(0, 4, 41), Trials: 500}
	diagram, err := sweep.Phase(t.Context(), sizes)
	if err != nil {
		t.Fatal(err)
	}
	for j, crossing := range diagram.Crossings(0.5).Rows {
		wantSameCounts(t, diagram.Rows[j], run(t, sweep, signs(int(diagram.Y[j]))))
		if want := signsCrossing(diagram.Y[j], 0.5); math.Abs(crossing.X-want) > 0.12 || math.Abs(crossing.Forecast-want) > 1e-6 {
			t.Errorf("n = %g: got %+v, want %g", diagram.Y[j], crossing, want)
		}
	}
}

func TestFindCoversTheTrueValueAndIsNoWiderThanNeeded(t *testing.T) {
	const repeats, trials, rate = 300, 300, 0.9
	truth, covered, width := signsCrossing(3, rate), 0, 0.0
	for seed := range uint64(repeats) {
		found, err := experiment.Sweep{Grid: []float64{0, 10}, Trials: trials, Seed: seed}.Find(t.Context(), signsAcross(3), rate)
		if err != nil || !(found.Low <= found.X && found.X <= found.High) {
			t.Fatalf("got %+v, %v", found, err)
		}
		width += (found.High - found.Low) / repeats
		if found.Low <= truth && truth <= found.High {
			covered++
		}
	}
	density := 3 * math.Pow(rate, 2.0/3) * distuv.UnitNormal.Prob(truth)
	asymptotic := 2 * 1.96 * math.Sqrt(rate*(1-rate)/trials) / density
	if covered < repeats*92/100 || width > 1.25*asymptotic {
		t.Errorf("%d of %d intervals cover, with the mean width %g; a sample quantile's is %g", covered, repeats, width, asymptotic)
	}
}

func TestFindSaysWhenTheGridMissesTheRate(t *testing.T) {
	_, err := experiment.Sweep{Grid: []float64{0, 1}, Trials: 100}.Find(t.Context(), signs(50), 0.5)
	wantError(t, err, "widen the Grid")
	_, err = smallSweep().Find(t.Context(), signs(50), 95)
	wantError(t, err, "rate is 95")
}

func TestCrossingOfGivenCounts(t *testing.T) {
	inf := math.Inf(1)
	for name, c := range map[string]struct {
		exact        []int // of 100, at 0, 1, 2, ...
		x, low, high float64
	}{
		"rising":    {[]int{0, 20, 45, 65, 100}, 2.25, 1, 3},
		"falling":   {[]int{100, 65, 45, 20, 0}, 1.75, 1, 3},
		"with dip":  {[]int{0, 70, 30, 100}, 1.5, 0, 3},
		"too low":   {[]int{0, 10, 20}, math.NaN(), 2, inf},
		"all exact": {[]int{100, 100}, math.NaN(), -inf, inf},
	} {
		var curve experiment.Curve
		for x, exact := range slices.Backward(c.exact) {
			rate := float64(exact) / 100
			curve.Points = append(curve.Points, experiment.Point{X: float64(x), Trials: 100, Exact: exact, Rate: rate, Low: rate - 0.1, High: rate + 0.1})
		}
		got := curve.Crossing(0.5)
		if math.Abs(got.X-c.x) > 1e-12 || math.IsNaN(got.X) != math.IsNaN(c.x) || got.Low != c.low || got.High != c.high {
			t.Errorf("%s: got %g (%g to %g), want %g (%g to %g)", name, got.X, got.Low, got.High, c.x, c.low, c.high)
		}
	}
}

func TestCSVIsTidyAndKeepsTextAsText(t *testing.T) {
	sweep, family := smallSweep(), sizes
	sweep.Name, family.Axis = "=SUM(1,\"2\")\n", "@n"
	diagram, err := sweep.Phase(t.Context(), family)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "out.csv")
	if err := diagram.WriteCSV(path); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil || len(rows) != 7 {
		t.Fatalf("got %d rows and %v", len(rows), err)
	}
	p := diagram.Rows[1].Points[2]
	for column, want := range map[string]string{
		"study": "'" + sweep.Name, "y_axis": "'@n", "y": "50", "x_axis": "signal", "x": "3", "seed": "7", "trials": "40", "threshold": "",
		"exact": strconv.Itoa(p.Exact), "error_share_high": strconv.FormatFloat(p.ErrorShare.High, 'g', -1, 64),
	} {
		if got := rows[6][slices.Index(rows[0], column)]; got != want {
			t.Errorf("%s is %q, want %q", column, got, want)
		}
	}
}
