package mixture_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/dataset"
	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/internal/noisetest"
	"github.com/planted/planted/stdlib/mixture"
	"github.com/planted/planted/stdlib/partition"
)

var (
	fitUnit  = mat.NewSymDense(1, []float64{1})
	fitPlane = mat.NewSymDense(2, []float64{1, 0.6, 0.6, 2})
)

func plusMinus(mu float64) *mat.Dense { return mat.NewDense(2, 1, []float64{-mu, mu}) }

func fitTriangle(size float64) *mat.Dense {
	return mat.NewDense(3, 2, []float64{0, 0, size, 0, 0, 1.5 * size})
}

func mustFit(t *testing.T, obs mat.Matrix, k int, options ...mixture.FitOption) *mixture.Fitted {
	t.Helper()
	f, err := mixture.Fit(t.Context(), obs, k, options...)
	if err != nil {
		t.Fatal(err)
	}
	if text := f.String(); strings.Contains(text, "NaN") || floats.HasNaN(f.Probabilities.RawMatrix().Data) {
		t.Fatalf("NaN in\n%s", text)
	}
	return f
}

func expectSaid(t *testing.T, f *mixture.Fitted, phrase string) {
	t.Helper()
	if !strings.Contains(f.String(), phrase) {
		t.Errorf("no %q in\n%v", phrase, f)
	}
}

func shuffledSample(model *mixture.Model, seed uint64) (*mat.Dense, []int) {
	rng := experiment.Rand(seed)
	truth := partition.Balanced(model.N(), model.K(), rng)
	return model.Sample(truth, rng), truth
}

func consecutiveBatches(n, size int) []int {
	batch := make([]int, n)
	for j := range batch {
		batch[j] = j / size
	}
	return batch
}

func spatialNoise(t *testing.T, n int, c mat.Matrix, rng *rand.Rand) (*mat.Dense, covariance.Covariance) {
	sites := mat.NewDense(n, 2, nil)
	sites.Apply(func(int, int, float64) float64 { return rng.Float64() }, sites)
	sigma, err := covariance.Spatial(t.Context(), sites, 0.2, 0.9, c)
	if err != nil {
		t.Fatal(err)
	}
	return sites, sigma
}

func TestFitAR1MakesAtMostOneErrorOnAverage(t *testing.T) {
	const draws = 50
	model := mixture.New(plusMinus(1.5), covariance.AR1(1000, 0.9, fitUnit))
	wrong, phi := 0, 0.0
	for seed := range uint64(draws) {
		obs, truth := shuffledSample(model, seed)
		f := mustFit(t, obs, 2, mixture.WithAR1(), quickly)
		wrong += partition.Errors(f.Labels, truth)
		phi += f.Parameters["phi"] / draws
	}
	if wrong > draws || math.Abs(phi-0.9) > 0.015 {
		t.Errorf("%d errors in %d draws, and φ is %v on average", wrong, draws, phi)
	}
}

func TestFitNearlyMatchesTheMLEThatKnowsTheParameters(t *testing.T) {
	const n = 400
	batch := consecutiveBatches(n, 10)
	sites, spatial := spatialNoise(t, n, fitPlane, experiment.Rand(1))
	for name, test := range map[string]struct {
		model           *mixture.Model
		option          mixture.FitOption
		parameter       string
		want, tolerance float64
	}{
		"AR(1)":          {mixture.New(fitTriangle(2), covariance.AR1(n, 0.9, fitPlane)), mixture.WithAR1(), "phi", 0.9, 0.05},
		"hidden by AR":   {mixture.New(plusMinus(0.4), covariance.AR1(n, 0.99, fitUnit)), mixture.WithAR1(), "phi", 0.99, 0.05},
		"negative AR(1)": {mixture.New(plusMinus(1.2), covariance.AR1(n, -0.9, fitUnit)), mixture.WithAR1(), "phi", -0.9, 0.07},
		"batches":        {mixture.New(fitTriangle(2.5), covariance.Batches(batch, 0.85, fitPlane)), mixture.WithBatches(batch), "rho", 0.85, 0.08},
		"lattice":        {mixture.New(plusMinus(1.4), covariance.Lattice(16, 25, 0.99, fitUnit)), mixture.WithLattice(16, 25), "rho", 0.99, 0.06},
		"lattice, k = 3": {mixture.New(fitTriangle(3), covariance.Lattice(16, 25, 0.99, fitPlane)), mixture.WithLattice(16, 25), "rho", 0.99, 0.06},
		"spatial":        {mixture.New(fitTriangle(3), spatial), mixture.WithSpatial(sites), "share", 0.9, 0.1},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(2) {
				obs, truth := shuffledSample(test.model, seed)
				known, err := test.model.MLE(t.Context(), obs, mixture.WithBudget(1e7))
				if err != nil {
					t.Fatal(err)
				}
				f := mustFit(t, obs, test.model.K(), test.option, quickly)
				got, least := partition.Errors(f.Labels, truth), test.model.Errors(known.Labels, truth)
				if got > least+3 || math.Abs(f.Parameters[test.parameter]-test.want) > test.tolerance || f.Warnings != nil {
					t.Errorf("%d errors against %d:\n%v", got, least, f)
				}
			}
		})
	}
}

func TestFitHeedsUnequalShares(t *testing.T) {
	model := mixture.New(plusMinus(0.9), covariance.AR1(1000, 0.9, fitUnit))
	wrong, unweighted := 0, 0
	for seed := range uint64(5) {
		rng := experiment.Rand(seed)
		truth := partition.OfSizes([]int{850, 150}, rng)
		obs := model.Sample(truth, rng)
		known, err := model.MLE(t.Context(), obs)
		if err != nil {
			t.Fatal(err)
		}
		unweighted += model.Errors(known.Labels, truth)
		wrong += partition.Errors(mustFit(t, obs, 2, mixture.WithAR1()).Labels, truth)
	}
	if wrong >= unweighted {
		t.Errorf("%d errors, against %d for the MLE that takes the groups as equally likely", wrong, unweighted)
	}
}

func TestFitPenguins(t *testing.T) {
	columns := []string{"Beak Length (mm)", "Beak Depth (mm)", "Flipper Length (mm)", "Body Mass (g)"}
	table, err := dataset.ReadTable("../../notebooks/data/penguins.csv")
	if err == nil {
		table, err = table.DropMissing(columns...)
	}
	if err != nil {
		t.Fatal(err)
	}
	obs, _ := table.Matrix(columns...)
	species, _ := table.Labels("species")
	for seed := range uint64(10) {
		if wrong := partition.Errors(mustFit(t, obs, 3, mixture.WithSeed(seed), mixture.WithShape(mixture.Shared)).Labels, species); wrong > 6 || len(species) != 342 {
			t.Errorf("seed %d: %d errors of %d", seed, wrong, len(species))
		}
	}
}

func TestFitLikelihoodAndProbabilitiesAreThoseOfTheMixture(t *testing.T) {
	obs, _ := shuffledSample(mixture.New(fitTriangle(3), covariance.Independent(200, fitPlane)), 1)
	f := mustFit(t, obs, 3)
	c := f.C()
	estimated := mustPredict(t, f, obs).Probabilities
	want, densities, pull := 0.0, make([]float64, 3), mat.NewDense(3, 2, nil)
	for j := range 200 {
		for a := range densities {
			normal, _ := distmv.NewNormal(f.Model.Centers().RawRowView(a), c, nil)
			densities[a] = f.Weights[a] * normal.Prob(obs.RawRowView(j))
		}
		want += math.Log(floats.Sum(densities))
		floats.Scale(1/floats.Sum(densities), densities)
		if !floats.EqualApprox(densities, estimated.RawRowView(j), 1e-9) || floats.MaxIdx(densities) != f.Labels[j] {
			t.Fatalf("row %d has label %d and probabilities %v, want %v", j, f.Labels[j], estimated.RawRowView(j), densities)
		}
		for a, share := range densities {
			floats.AddScaled(pull.RawRowView(a), share/(200*f.Weights[a]), obs.RawRowView(j))
		}
	}
	if math.Abs(f.LogLikelihood-want) > 1e-6 || math.Abs(f.BIC-(11*math.Log(200)-2*want)) > 1e-6 {
		t.Errorf("log-likelihood %v and BIC %v, want a log-likelihood of %v", f.LogLikelihood, f.BIC, want)
	}
	if !mat.EqualApprox(pull, f.Model.Centers(), 0.01) {
		t.Errorf("the centres %v are not the weighted means %v", f.Model.Centers(), pull)
	}
	doubts, confidence := f.InDoubt(), f.Confidence()
	if len(doubts) == 0 || confidence[doubts[0]] != slices.Min(confidence) || confidence[doubts[len(doubts)-1]] >= mixture.Doubt {
		t.Errorf("rows in doubt: %v", doubts)
	}
}

func TestFitDependsOnNeitherUnitsNorCores(t *testing.T) {
	for n, options := range map[int][]mixture.FitOption{300: {mixture.WithAR1(), quickly}, 5000: {quickly}} {
		obs, _ := shuffledSample(mixture.New(fitTriangle(2), covariance.AR1(n, 0.8, fitPlane)), 1)
		var rescaled mat.Dense
		rescaled.Apply(func(_, i int, x float64) float64 { return []float64{1e6*x + 1e9, -1e-6 * x}[i] }, obs)
		f := mustFit(t, obs, 3, options...)
		if other := mustFit(t, &rescaled, 3, options...); !slices.Equal(f.Labels, other.Labels) || math.Abs(f.Model.Separation()/other.Model.Separation()-1) > 1e-6 {
			t.Errorf("in other units\n%v\nbecame\n%v", f, other)
		}
		cores := runtime.GOMAXPROCS(1)
		alone := mustFit(t, obs, 3, options...)
		runtime.GOMAXPROCS(cores)
		if alone.LogLikelihood != f.LogLikelihood {
			t.Errorf("one core gives %v, and %d give %v", alone.LogLikelihood, cores, f.LogLikelihood)
		}
	}
}

func TestFitInventsNoParameter(t *testing.T) {
	const n = 300
	obs, truth := shuffledSample(mixture.New(plusMinus(3), covariance.CommonFactor(n, 0.5, fitUnit)), 1)
	for phrase, option := range map[string]mixture.FitOption{
		"all rows share": mixture.WithCommonFactor(),
		"one sample":     mixture.WithBatches(make([]int, n)),
		"no two rows":    mixture.WithBatches(consecutiveBatches(n, 1)),
		"at one site":    mixture.WithSpatial(mat.NewDense(n, 2, nil)),
		"no lower BIC":   mixture.WithAR1(),
	} {
		f := mustFit(t, obs, 2, option)
		if len(f.Parameters) != 0 || !strings.Contains(f.SetAside, phrase) || partition.Errors(f.Labels, truth) != 0 {
			t.Errorf("%s:\n%v", phrase, f)
		}
	}
}

func TestFitHoldsFixedWhatIsKnown(t *testing.T) {
	const n = 120
	sizes, centers, sigma := []int{60, 20, 40}, fitTriangle(3), covariance.AR1(n, 0.9, fitPlane)
	joint, err := covariance.Dense(t.Context(), sigma.Matrix(), 2)
	if err != nil {
		t.Fatal(err)
	}
	rng := experiment.Rand(1)
	truth := partition.OfSizes(sizes, rng)
	obs := mixture.New(centers, sigma).Sample(truth, rng)

	f := mustFit(t, obs, 3, mixture.WithAR1(), mixture.WithFixedCenters(centers))
	if !slices.Equal(f.Labels, truth) || !mat.Equal(f.Model.Centers(), centers) {
		t.Errorf("fixed centres:\n%v", f)
	}
	f = mustFit(t, obs, 3, mixture.WithAR1(), mixture.WithFixedSizes(sizes...))
	if !slices.Equal(f.Labels, truth) || !slices.Equal(f.Model.Sizes(), sizes) {
		t.Errorf("fixed sizes:\n%v", f)
	}
	if f = mustFit(t, obs, 3, mixture.WithFixedSizes(100, 5, 15)); !slices.Equal(partition.Sizes(f.Labels), []int{100, 5, 15}) {
		t.Errorf("fixed wrong sizes:\n%v", f)
	}
	f = mustFit(t, obs, 3, mixture.WithAR1(), mixture.WithFixedC(fitPlane))
	if c := f.Model.Noise().Matrix().SliceSym(0, 2); !mat.EqualApprox(c, fitPlane, 1e-12) || partition.Errors(f.Labels, truth) != 0 {
		t.Errorf("fixed C:\n%v", f)
	}
	// One covariance in two forms takes two routes to the same least-squares centres.
	f, g := mustFit(t, obs, 3, mixture.WithFixedCovariance(sigma)), mustFit(t, obs, 3, mixture.WithFixedCovariance(joint))
	if partition.Errors(f.Labels, truth) != 0 || !slices.Equal(f.Labels, g.Labels) || f.Model.Noise() != sigma ||
		!mat.EqualApprox(f.Model.Centers(), g.Model.Centers(), 1e-3) || math.Abs(f.BIC-g.BIC) > 0.01 {
		t.Errorf("fixed covariance:\n%v\n%v", f, g)
	}
}

func TestFitAwkwardColumnsAndRows(t *testing.T) {
	obs, truth := shuffledSample(mixture.New(fitTriangle(12), covariance.Independent(90, fitPlane)), 1)
	with := func(column func(j int) float64) *mat.Dense {
		wider := mat.DenseCopyOf(obs.Grow(0, 1))
		for j := range truth {
			wider.Set(j, 2, column(j))
		}
		return wider
	}
	for phrase, x := range map[string]*mat.Dense{
		"as constant: column 2":           with(func(int) float64 { return 0.1 }),
		"earlier columns: column 2":       with(func(j int) float64 { return 3*obs.At(j, 0) - obs.At(j, 1) + 7 }),
		"no spread beyond that: column 2": with(func(j int) float64 { return float64(truth[j]) }),
	} {
		f := mustFit(t, x, 3, mixture.WithAR1())
		expectSaid(t, f, phrase)
		again, err := f.Model.MLE(t.Context(), x)
		if err != nil || partition.Errors(f.Labels, truth) != 0 || !slices.Equal(again.Labels, f.Labels) {
			t.Errorf("%s: %v\n%v", phrase, err, f)
		}
	}
	repeated := mat.NewDense(8, 1, []float64{1, 5, 1, 5, 5, 9, 1, 9})
	if f := mustFit(t, repeated, 3); !slices.Equal(f.Labels, []int{0, 1, 0, 1, 1, 2, 0, 2}) {
		t.Errorf("repeated rows:\n%v", f)
	}

	const n, p = 12, 40
	identity, centers := mat.NewDiagDense(p, slices.Repeat([]float64{1}, p)), mat.NewDense(2, p, nil)
	centers.SetRow(1, slices.Repeat([]float64{2}, p))
	wide, truth := shuffledSample(mixture.New(centers, covariance.Independent(n, identity)), 1)
	if _, err := mixture.Fit(t.Context(), wide, 2, mixture.WithShape(mixture.Shared)); err == nil || !strings.Contains(err.Error(), "too few") {
		t.Errorf("p > n: %v", err)
	}
	for _, option := range []mixture.FitOption{mixture.WithFixedC(identity), mixture.WithShape(mixture.Spherical), mixture.WithShape(mixture.Diagonal), mixture.WithSeed(1)} {
		if f := mustFit(t, wide, 2, option); partition.Errors(f.Labels, truth) != 0 {
			t.Errorf("p > n:\n%v", f)
		}
	}
}

func TestFitSmallInputsGiveAFitOrAnError(t *testing.T) {
	for seed := range 200 * *moreDraws {
		rng := experiment.Rand(seed)
		n, p := 2+rng.IntN(12), 1+rng.IntN(3)
		k, obs := 2+rng.IntN(min(3, n-1)), mat.NewDense(n, p, nil)
		obs.Apply(func(int, int, float64) float64 { return float64(rng.IntN(4)) + float64(seed%2)*rng.Float64() }, obs)
		sites, known := mat.DenseCopyOf(obs), slices.Repeat([]int{-1}, n)
		known[rng.IntN(n)] = rng.IntN(k)
		obs.Set(rng.IntN(n), 0, []float64{math.NaN(), 1e7, 1, 2}[rng.IntN(4)])
		layout := [][]mixture.FitOption{
			nil, {mixture.WithAR1()}, {mixture.WithLattice(1, n)}, {mixture.WithSpatial(sites)}, {mixture.WithBatches(consecutiveBatches(n, 3))},
			{mixture.WithBatches(consecutiveBatches(n, k)), mixture.WithSizesPerBatch(slices.Repeat([]int{1}, k)...)},
		}[rng.IntN(6)]
		option := []mixture.FitOption{
			mixture.WithSeed(seed), mixture.WithKnownLabels(known), mixture.WithShape(mixture.Shape(rng.IntN(5))), mixture.WithDegreesOfFreedom(3),
			mixture.WithFixedSizes(partition.BalancedSizes(n, k)...), mixture.WithFixedCenters(sites.Slice(0, k, 0, p)),
			mixture.WithFixedC(mat.NewDiagDense(p, []float64{1, 2, 3}[:p])),
		}[rng.IntN(7)]
		f, err := mixture.Fit(t.Context(), obs, k, append(layout, option, mixture.WithStarts(2))...)
		if err != nil {
			continue
		}
		if text := f.String(); strings.Contains(text, "NaN") || slices.Contains(f.Sizes, 0) != strings.Contains(text, "use only") {
			t.Errorf("seed %d:\n%s", seed, text)
		}
		var read mixture.Fitted
		data, err := f.MarshalJSON()
		if err == nil {
			err = read.UnmarshalJSON(data)
		}
		if err == nil {
			_, err = read.Predict(t.Context(), obs, layout...)
		}
		if err != nil {
			t.Errorf("seed %d: %v\n%v", seed, err, f)
		}
	}
}

func TestFitNoticesAModelThatDoesNotHold(t *testing.T) {
	const n = 600
	obs, truth := shuffledSample(mixture.New(plusMinus(5), covariance.AR1(n, 0.6, fitUnit)), 1)
	if f := mustFit(t, obs, 2); math.Abs(f.ResidualCorrelation-0.6) > 0.1 {
		t.Errorf("the residual correlation is %v, want about 0.6", f.ResidualCorrelation)
	} else {
		expectSaid(t, f, "are correlated")
	}
	rng := experiment.Rand(2)
	obs.Apply(func(j, _ int, _ float64) float64 {
		return float64(truth[j])*30 + float64(1+2*truth[j])*rng.NormFloat64()
	}, obs)
	expectSaid(t, mustFit(t, obs, 2, mixture.WithShape(mixture.Shared)), "times the variance")
	obs.Apply(func(j, _ int, _ float64) float64 { return float64(truth[j])*30 + rng.ExpFloat64() - rng.ExpFloat64() }, obs)
	expectSaid(t, mustFit(t, obs, 2, mixture.WithShape(mixture.Shared)), "heavy tails")
	obs.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, obs)
	expectSaid(t, mustFit(t, obs, 2), "No better than one group")
}

func TestChooseK(t *testing.T) {
	const n = 400
	shuffled := func(centers *mat.Dense, sigma covariance.Covariance) *mat.Dense {
		obs, _ := shuffledSample(mixture.New(centers, sigma), 1)
		return obs
	}
	independent := covariance.Independent(n, fitPlane)
	for name, test := range map[string]struct {
		obs    *mat.Dense
		option mixture.FitOption
		want   int
	}{
		"no groups":   {independent.Sample(experiment.Rand(1)), mixture.WithSeed(1), 1},
		"independent": {shuffled(fitTriangle(4), independent), mixture.WithSeed(1), 3},
		"AR(1)":       {shuffled(fitTriangle(2), covariance.AR1(n, 0.9, fitPlane)), mixture.WithAR1(), 3},
		"ordered":     {mixture.New(plusMinus(1.7), covariance.Independent(n, fitUnit)).Sample(partition.Blocks(n/2, n/2), experiment.Rand(1)), mixture.WithAR1(), 2},
	} {
		if choice, err := mixture.ChooseK(t.Context(), test.obs, 4, test.option, quickly); err != nil || choice.K != test.want {
			t.Errorf("%s: %v\n%v", name, err, choice)
		}
	}
}

func TestFitErrors(t *testing.T) {
	obs := mat.NewDense(6, 1, []float64{1, 2, 1, 2, 1, 2})
	joint := noisetest.Must(covariance.Dense(t.Context(), covariance.AR1(2, 0.5, fitPlane).Matrix(), 2))
	type options = []mixture.FitOption
	for message, test := range map[string]struct {
		obs     mat.Matrix
		k       int
		options options
	}{
		"obs is nil":              {nil, 2, nil},
		"NaN at row 1":            {mat.NewDense(2, 2, []float64{1, 3, math.NaN(), 4}), 2, options{mixture.WithFixedCovariance(joint)}},
		"+Inf at row 1":           {mat.NewDense(3, 1, []float64{1, math.Inf(1), 2}), 2, nil},
		"only missing":            {mat.NewDense(2, 2, []float64{1, math.NaN(), 2, math.NaN()}), 2, nil},
		"the shape is 9":          {obs, 2, options{mixture.WithShape(9)}},
		"freedom are 0":           {obs, 2, options{mixture.WithDegreesOfFreedom(0)}},
		"AR(1) noise is Gaussian": {obs, 2, options{mixture.WithAR1(), mixture.WithShape(mixture.Full)}},
		"or with Student tails":   {obs, 2, options{mixture.WithFixedC(fitUnit), mixture.WithDegreesOfFreedom(4)}},
		"needs WithBatches":       {obs, 2, options{mixture.WithSizesPerBatch(1, 1)}},
		"has 3 rows":              {obs, 2, options{mixture.WithBatches(consecutiveBatches(6, 3)), mixture.WithSizesPerBatch(1, 1)}},
		"are 1 known labels":      {obs, 2, options{mixture.WithKnownLabels([]int{0})}},
		"label of row 1 is 2":     {obs, 2, options{mixture.WithKnownLabels([]int{0, 2, 0, 0, 0, 0})}},
		"2 rows are known":        {obs, 2, options{mixture.WithKnownLabels([]int{0, 0, -1, -1, -1, -1}), mixture.WithFixedSizes(1, 5)}},
		"gives label 0 to 2 rows": {obs, 2, options{mixture.WithKnownLabels([]int{0, 0, -1, -1, -1, -1}), mixture.WithBatches(consecutiveBatches(6, 2)), mixture.WithSizesPerBatch(1, 1)}},
		"k is 7":                  {obs, 7, nil},
		"k is 1":                  {obs, 1, nil},
		"only 2 distinct":         {obs, 3, nil},
		"all rows of obs":         {mat.NewDense(6, 2, nil), 2, nil},
		"rescale":                 {mat.NewDense(4, 1, []float64{1e308, -1e308, 0, 1}), 2, nil},
		"too far":                 {obs, 2, options{mixture.WithFixedCenters(plusMinus(1e200))}},
		"starts is 0":             {obs, 2, options{mixture.WithStarts(0)}},
		"two families":            {obs, 2, options{mixture.WithAR1(), mixture.WithLattice(2, 3)}},
		"lattice is 2×2":          {obs, 2, options{mixture.WithLattice(2, 2)}},
		"batch has 1":             {obs, 2, options{mixture.WithBatches([]int{0})}},
		"sites has 2 rows":        {obs, 2, options{mixture.WithSpatial(fitPlane)}},
		"add up to 6":             {obs, 2, options{mixture.WithFixedSizes(3, 4)}},
		"centers has 2 column":    {obs, 2, options{mixture.WithFixedCenters(fitPlane)}},
		"are equal":               {obs, 2, options{mixture.WithFixedCenters(plusMinus(0))}},
		"c is singular":           {obs, 2, options{mixture.WithFixedC(mat.NewDense(1, 1, nil))}},
		"a 5×1 array":             {obs, 2, options{mixture.WithFixedCovariance(covariance.Independent(5, fitUnit))}},
		"covariance is sing":      {obs, 2, options{mixture.WithFixedCovariance(covariance.AR1(6, 1, fitUnit))}},
		"option is nil":           {obs, 2, options{nil}},
		"covariance is <nil>":     {obs, 2, options{mixture.WithFixedCovariance(nil)}},
		"fixes all":               {obs, 2, options{mixture.WithFixedCovariance(covariance.Independent(6, fitUnit)), mixture.WithAR1()}},
	} {
		if _, err := mixture.Fit(t.Context(), test.obs, test.k, test.options...); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := mixture.Fit(ctx, obs, 2); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
