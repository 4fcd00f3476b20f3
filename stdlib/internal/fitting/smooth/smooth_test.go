package smooth

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/fitting/em"
	"github.com/planted/planted/stdlib/internal/fitting/spread"
	"github.com/planted/planted/stdlib/internal/labeling"
	"github.com/planted/planted/stdlib/internal/noise"
	"github.com/planted/planted/stdlib/internal/noisetest"
)

func TestVecchiaIsExactWhileEverySiteIsAParent(t *testing.T) {
	const n = vecchiaParents + 1
	rng := rand.New(rand.NewPCG(1, 1))
	family, theta := Spatial(noisetest.Normal(rng, n, 2)), []float64{-1, 1.5}
	exact, err := family.exactly(t.Context(), family.natural(theta))
	if err != nil {
		t.Fatal(err)
	}
	quick, _ := family.quickly(t.Context(), theta)
	x, got, want := noisetest.Normal(rng, n, 2).RawMatrix().Data, make([]float64, 2*n), make([]float64, 2*n)
	quick.Solve(got, x, 2)
	exact.Solve(want, x, 2)
	if !floats.EqualApprox(got, want, 1e-10) || math.Abs(quick.LogDet()-exact.LogDet()) > 1e-10 ||
		!mat.EqualApprox(noisetest.Fill(n, n, quick.(noise.Graphical).Graph().At), noisetest.Fill(n, n, exact.Precision), 1e-10) {
		t.Errorf("got %v and log det %v, want %v and %v", got, quick.LogDet(), want, exact.LogDet())
	}
}

func TestSumsOverLabelingsMatchEnumerationForEveryCovariance(t *testing.T) {
	const n, k, r = 6, 3, 2
	weights, known := []float64{0.5, 0.2, 0.3}, []int{-1, -1, 2, -1, -1, -1}
	for _, family := range noisetest.Families {
		rng := rand.New(rand.NewPCG(1, 1))
		c := noisetest.Wishart(rng, r, 8)
		cov, dense := family.Draw(rng, n, c)
		if batches, ok := cov.(*noise.Covariance).Rows.(noise.Batched); cov.Rank() < n*r || ok && batches.Correlation() >= 0 {
			continue // those batches are left to package em
		}
		x, centers, sigma := cov.Sample(rng), noisetest.Normal(rng, k, r), noisetest.Decompose(dense)
		centers.Scale(0.5, centers)
		total, want, residual := 0.0, make([]float64, n*k), mat.NewVecDense(n*r, nil)
		for labels := range (labeling.Space{N: n, K: k}).All() {
			if labels[2] != known[2] {
				continue
			}
			noise.AddCenters(residual.RawVector().Data, 1, x.RawMatrix().Data, -1, centers.RawMatrix().Data, labels)
			density := math.Exp(-(mat.Inner(residual, sigma.Pinv, residual) + sigma.LogDet + n*r*math.Log(2*math.Pi)) / 2)
			for _, a := range labels {
				density *= weights[a]
			}
			for j, a := range labels {
				want[j*k+a] += density
			}
			total += density
		}
		floats.Scale(1/total, want)

		f := Fitter{Data: em.New(em.Given{X: x, K: k, Rounding: make([]float64, r), Labels: known}), Family: Fixed(cov.(*noise.Covariance))}
		fit, err := f.Assess(t.Context(), em.Parameters{Weights: weights, Centers: centers, Within: []spread.Matrix{spread.Of(c)}})
		if err != nil {
			t.Fatal(err)
		}
		tolerance := 0.15 // some hundred draws
		if _, exact := cov.(*noise.Covariance).Rows.(noise.Autoregressive); exact {
			tolerance = 1e-9
		}
		if math.Abs(fit.LogLikelihood-math.Log(total)) > 2*tolerance || floats.Distance(fit.Probabilities, want, math.Inf(1)) > tolerance {
			t.Errorf("%s: got %.3f and %.2f, want %.3f and %.2f", family.Name, fit.LogLikelihood, fit.Probabilities, math.Log(total), want)
		}
	}
}

func TestSearchFindsTheTopOfARidge(t *testing.T) {
	family := &Family{low: []float64{-5, -5}, high: []float64{5, 5}, origin: []float64{0, 0}, resolution: 1.0 / 64}
	theta, err := family.search(nil, func(x []float64) (float64, error) {
		across, along := x[0]+x[1]-1.2, x[0]-3.3
		return -10*across*across - along*along, nil
	})
	if err != nil || !floats.EqualApprox(theta, []float64{3.3, -2.1}, 0.02) {
		t.Errorf("got %v, %v", theta, err)
	}
}
