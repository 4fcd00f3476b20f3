package mixture_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/mixture"
	"github.com/planted/planted/stdlib/partition"
)

func asGeneral(m *mixture.Model) *mixture.General {
	centers := m.Centers()
	g := mixture.NewGeneral(m.K(), func(_ []int, i, a int) float64 { return centers.At(a, i) }, m.Noise())
	if m.Sizes() != nil {
		g = g.WithSizes(m.Sizes()...)
	}
	return g
}

func TestFixedCentresAsAGeneralSignal(t *testing.T) {
	forEachModel(t, 6, func(t *testing.T, m *mixture.Model) {
		truth, obs := m.Draw(experiment.Rand(1))
		g := asGeneral(m)
		got, want := succeed(g.MLE(t.Context(), obs)), succeed(m.MLE(t.Context(), obs))
		if !got.Optimal || !slices.Equal(got.Labels, want.Labels) || g.Errors(got.Labels, truth) != m.Errors(want.Labels, truth) {
			t.Errorf("got\n%v\nwant\n%v", got, want)
		}
		expectNear(t, "the objective", got.Objective, want.Objective, 1e-9*want.Objective)
		expectMargins(t, got, want.Margins())
	})
}

func expectMargins(t *testing.T, got *mixture.Estimate, want []float64) {
	t.Helper()
	if len(want) == 0 || !floats.EqualApprox(got.Margins(), want, 1e-8) {
		t.Errorf("the margins are %v, want %v", got.Margins(), want)
	}
}

func TestGeneralReportsTiesButNotRenamings(t *testing.T) {
	signs := asGeneral(mixture.New(mat.NewDense(2, 1, []float64{0.1, 0.3}), covariance.Independent(3, unitNoise)))
	if ties := succeed(signs.MLE(t.Context(), mat.NewDense(3, 1, []float64{-4, 0.2, 5}))).Ties(); !slices.Equal(ties, []int{1}) {
		t.Errorf("the ties are %v, want vertex 1", ties)
	}
	// Three vertices, each alone, in exact data: joining another changes two entries by 1.
	apart := mixture.Pairwise(3, 3)
	expectMargins(t, succeed(apart.MLE(t.Context(), apart.Mean([]int{0, 1, 2}))), []float64{2, 2, 2})
	inf := math.Inf(1)
	expectMargins(t, succeed(apart.WithSizes(1, 1, 1).MLE(t.Context(), apart.Mean([]int{0, 1, 2}))), []float64{inf, inf, inf})
}

func TestGeneralLocalSearchClaimsNoProof(t *testing.T) {
	independent := mixture.IndependentExample(60, 0.3, 0.5)
	for _, m := range []*mixture.Model{independent, independent.WithSizes(20, 40), mixture.CommonFactorExample(60, -1.0/59, 1)} {
		_, obs := m.Draw(experiment.Rand(2))
		got := succeed(asGeneral(m).MLE(t.Context(), obs))
		if got.Optimal || got.LowerBound != 0 || !slices.Equal(got.Labels, succeed(m.MLE(t.Context(), obs)).Labels) {
			t.Errorf("got\n%v", got)
		}
		expectNear(t, "the separation", asGeneral(m).Separation(), m.Separation(), 1e-9)
	}
}

func TestPairwiseEqualsItsDefinition(t *testing.T) {
	const n = 7
	cov := covariance.Independent(n, mat.NewDiagDense(n, []float64{1, 2, 3, 0.5, 1, 4, 1}))
	shares := func(labels []int, i, a int) float64 { return float64(1 - min(1, (labels[i]-a)*(labels[i]-a))) }
	for draw := range 60 {
		rng, sizes := experiment.TrialRand(3, draw), [][]int{{3, 4}, {1, 6}, {2, 2, 3}}[draw%3]
		fast, plain := mixture.Pairwise(n, len(sizes)).WithNoise(cov), mixture.NewGeneral(len(sizes), shares, cov)
		if draw%2 == 0 {
			fast, plain = fast.WithSizes(sizes...), plain.WithSizes(sizes...)
		}
		fast, plain = fast.WithSeparation(float64(1+draw)/2), plain.WithSeparation(float64(1+draw)/2)
		truth := partition.OfSizes(sizes, rng)
		obs := fast.Sample(truth, experiment.TrialRand(4, draw))
		if !mat.EqualApprox(obs, sumOf(plain.Mean(truth), cov.Sample(experiment.TrialRand(4, draw))), 1e-12) {
			t.Fatalf("draw %d: the sample is not the signal plus the noise", draw)
		}
		got, want := succeed(fast.MLE(t.Context(), obs)), succeed(plain.MLE(t.Context(), obs))
		if !got.Optimal || partition.Errors(got.Labels, want.Labels) > 0 || plain.Errors(got.Labels, truth) != partition.Errors(got.Labels, truth) {
			t.Errorf("draw %d: got\n%v\nwant\n%v", draw, got, want)
		}
		expectMargins(t, got, want.Margins())
		hasty := succeed(fast.MLE(t.Context(), obs, mixture.WithBudget(1)))
		if hasty.LowerBound > want.Objective+1e-9 || hasty.Optimal && hasty.Objective > want.Objective+1e-9 {
			t.Errorf("draw %d: the least objective is %v, but got\n%v", draw, want.Objective, hasty)
		}
		expectNear(t, "the separation", fast.SeparationAt(truth), plain.SeparationAt(truth), 1e-9)
	}
}

func sumOf(a, b *mat.Dense) *mat.Dense {
	a.Add(a, b)
	return a
}

func TestPairwiseCurveEnclosesItsForecast(t *testing.T) {
	g := mixture.Pairwise(50, 2)
	expectNear(t, "the separation", g.Separation(), 2*49, 1e-9)
	curve := succeed(g.RecoveryCurve(t.Context(), experiment.Sweep{Grid: []float64{4, 8, 16}, Trials: 100, Seed: 5}))
	for _, p := range curve.Points {
		if p.Forecast < p.Low-0.1 || p.Forecast > p.High+0.1 || p.X == 16 && p.Undecided > 5 {
			t.Errorf("got\n%v", curve)
		}
	}
}

func TestGeneralNamesBadInput(t *testing.T) {
	cov, ctx := covariance.Independent(4, unitNoise), t.Context()
	constant := func(value float64) mixture.Signal { return func([]int, int, int) float64 { return value } }
	for want, call := range map[string]func(){
		"signal is nil":    func() { mixture.NewGeneral(2, nil, cov) },
		"k is 5":           func() { mixture.NewGeneral(5, constant(1), cov) },
		"n is 5000":        func() { mixture.Pairwise(5000, 2) },
		"4×1 array":        func() { mixture.Pairwise(4, 2).WithNoise(cov) },
		"signal is NaN":    func() { succeed(mixture.NewGeneral(2, constant(math.NaN()), cov).MLE(ctx, mat.NewDense(4, 1, nil))) },
		"signal as it is":  func() { mixture.NewGeneral(2, constant(1), cov).WithSeparation(3) },
		"obs is 4×1":       func() { succeed(mixture.Pairwise(4, 2).MLE(ctx, mat.NewDense(4, 1, nil))) },
		"must add up to n": func() { mixture.Pairwise(4, 2).WithSizes(1, 1) },
	} {
		expectPanic(t, want, call)
	}
	_, err := asGeneral(mixture.CommonFactorExample(4, -1.0/3, 1)).MLE(ctx, mat.NewDense(4, 1, []float64{0.5, 0, 0, 0}))
	if unexplained, ok := errors.AsType[*mixture.UnexplainedError](err); !ok || !unexplained.Proved {
		t.Errorf("got %v", err)
	}
}
