package covariance_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/internal/noise"
	"github.com/planted/planted/stdlib/internal/noisetest"
)

func flat(m *mat.Dense) []float64 { return m.RawMatrix().Data }

func near(got, want mat.Matrix) bool {
	var difference mat.Dense
	difference.Sub(got, want)
	return mat.Norm(&difference, 2) <= 1e-7*(1+mat.Norm(want, 2))
}

func TestEveryCovarianceMatchesItsDenseFormula(t *testing.T) {
	for _, family := range noisetest.Families {
		t.Run(family.Name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 1))
			for _, c := range []mat.Matrix{
				mat.NewDense(1, 1, []float64{2}),
				noisetest.Wishart(rng, 2, 6),
				noisetest.Wishart(rng, 3, 2),
				mat.NewDiagDense(2, []float64{0, 3}),
			} {
				for _, n := range []int{4, 6, 9, 12, 15} {
					cov, sigma := family.Draw(rng, n, c)
					checkContract(t, rng, cov, sigma)
				}
			}
			cov, sigma := family.Draw(rng, 4, noisetest.Wishart(rng, 20, 15)) // wide rows, and large null spaces
			checkContract(t, rng, cov, sigma)
		})
	}
}

func checkContract(t *testing.T, rng *rand.Rand, cov covariance.Covariance, sigma *mat.Dense) {
	t.Helper()
	n, p := cov.Dims()
	want := noisetest.Decompose(sigma)
	if cov.Rank() != want.Rank || !scalar.EqualWithinAbs(cov.LogDet(), want.LogDet, 1e-6) {
		t.Fatalf("%v\nwant rank %d and log determinant %v", cov, want.Rank, want.LogDet)
	}
	if !near(cov.Matrix(), sigma) { // Matrix squares the factor that Sample uses
		t.Errorf("%v\nsamples have the wrong covariance", cov)
	}
	x := noisetest.Normal(rng, n, p)
	var solved mat.VecDense
	solved.MulVec(want.Pinv, mat.NewVecDense(n*p, flat(x)))
	if !near(mat.NewVecDense(n*p, flat(cov.Solve(x))), &solved) {
		t.Errorf("%v\nSolve differs from the pseudo-inverse", cov)
	}
	white := flat(cov.Whiten(x))
	if got, want := floats.Dot(white, white), floats.Dot(flat(x), solved.RawVector().Data); !scalar.EqualWithinRel(got, want, 1e-7) {
		t.Errorf("%v\nwhitened squares add up to %v, want %v", cov, got, want)
	}
	if !cov.InSupport(cov.Sample(rng)) || cov.InSupport(x) != (want.Rank == n*p) {
		t.Errorf("%v\nwrong support", cov)
	}
	checkPrecisionEntries(t, cov.(*noise.Covariance).Rows)
}

func checkPrecisionEntries(t *testing.T, f noise.Factor) {
	t.Helper()
	n := f.Order()
	solved := mat.NewDense(n, n, nil)
	f.Solve(flat(solved), flat(noisetest.Fill(n, n, noise.Identity(n).Precision)), n)
	if !near(noisetest.Fill(n, n, f.Precision), solved) {
		t.Errorf("%T: Precision and Solve disagree", f)
	}
	if g, ok := f.(noise.Graphical); ok && g.Graph() != nil && !near(noisetest.Fill(n, n, g.Graph().At), solved) {
		t.Errorf("%T: Graph and Solve disagree", f)
	}
}

func TestSamplesHaveTheCovariance(t *testing.T) {
	const draws = 20_000
	rng := rand.New(rand.NewPCG(2, 2))
	cov := covariance.AR1(3, 0.7, mat.NewSymDense(2, []float64{1, 0.3, 0.3, 0.5}))
	moments := mat.NewSymDense(6, nil)
	for range draws {
		moments.SymRankOne(moments, 1.0/draws, mat.NewVecDense(6, flat(cov.Sample(rng))))
	}
	if !mat.EqualApprox(moments, cov.Matrix(), 5*math.Sqrt(2.0/draws)) {
		t.Errorf("second moments are\n%v", mat.Formatted(moments))
	}
}

func TestRoundingDoesNotChangeADraw(t *testing.T) {
	const n = 30
	draw := func(jitter float64) *mat.Dense {
		rng := rand.New(rand.NewPCG(3, 3))
		centred := noisetest.Fill(n, n, func(i, j int) float64 { return noise.Identity(n).Precision(i, j) - 1.0/n + jitter*rng.NormFloat64() })
		return noisetest.Must(covariance.Dense(t.Context(), centred, 2)).Sample(rng)
	}
	if !mat.EqualApprox(draw(0), draw(2e-16), 1e-9) {
		t.Error("a rounding error in a singular Σ changed the draw")
	}
}

func TestRankAndSupportIgnoreUnits(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for _, rank := range []int{3, 5, 6} {
		sigma, units := noisetest.Wishart(rng, 6, rank), []float64{1e-6, 1e6, 1, 1e6, 1e-6, 1}
		scaled := noisetest.Fill(6, 6, func(i, j int) float64 { return units[i] * sigma.At(i, j) * units[j] })
		cov := noisetest.Must(covariance.Dense(t.Context(), scaled, 2))
		x := cov.Sample(rng)
		inside := cov.InSupport(x)
		x.Set(0, 0, x.At(0, 0)+1e-8) // a hundredth of that entry's deviation
		if cov.Rank() != rank || !inside || cov.InSupport(x) != (rank == 6) {
			t.Errorf("rank %d: got rank %d, sample inside %v, moved sample inside %v", rank, cov.Rank(), inside, cov.InSupport(x))
		}
	}
}

func TestLargeMatricesAreInverted(t *testing.T) {
	const n = 300 // more than one block of the factorisation
	rng := rand.New(rand.NewPCG(5, 5))
	one := mat.NewDense(1, 1, []float64{1})
	r, x := noisetest.Spatial(rng, n), noisetest.Normal(rng, n, 1)
	var back mat.Dense
	back.Mul(r, noisetest.Must(covariance.Kronecker(t.Context(), r, one)).Solve(x))
	if !near(&back, x) {
		t.Error("R·Solve(x) is not x")
	}

	lattice := covariance.Lattice(31, 40, 0.95, one)
	precision := lattice.(*noise.Covariance).Rows
	var entries []covariance.Entry
	for i := range precision.Order() {
		for _, j := range []int{i, i - 1, i - 40} {
			if j >= 0 {
				entries = append(entries, covariance.Entry{Row: i, Col: j, Value: precision.Precision(i, j)})
			}
		}
	}
	sparse := noisetest.Must(covariance.SparsePrecision(t.Context(), precision.Order(), entries, one))
	sample := sparse.Sample(rng)
	if !scalar.EqualWithinRel(sparse.LogDet(), lattice.LogDet(), 1e-10) ||
		!scalar.EqualWithinRel(mat.Norm(sparse.Whiten(sample), 2), mat.Norm(lattice.Whiten(sample), 2), 1e-10) {
		t.Error("a lattice differs from the same matrix given by its entries")
	}
}
