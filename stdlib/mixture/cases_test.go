package mixture_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/internal/noisetest"
	"github.com/planted/planted/stdlib/mixture"
)

type storedMatrix [][]float64

func (m storedMatrix) dense() *mat.Dense { return mat.NewDense(len(m), len(m[0]), slices.Concat(m...)) }

// storedCase is an instance whose MLE was found by enumeration.
type storedCase struct {
	Name                  string
	Centers, Obs          storedMatrix
	Sizes, MLE            []int
	Objective, Separation float64
	Noise                 struct {
		Kind                 string
		Rho, Phi, Tau        float64
		C, U, B, R, M, Sigma storedMatrix
	}
}

func (c storedCase) noise(t *testing.T) covariance.Covariance {
	switch n, given := len(c.Obs), c.Noise; given.Kind {
	case "independent":
		return covariance.Independent(n, given.C.dense())
	case "common_factor":
		return covariance.CommonFactor(n, given.Rho, given.C.dense())
	case "ar1":
		return covariance.AR1(n, given.Phi, given.C.dense())
	case "low_rank_precision":
		return covariance.LowRankPrecision(given.Tau, given.U.dense(), given.B.dense(), given.C.dense())
	case "kronecker":
		return noisetest.Must(covariance.Kronecker(t.Context(), given.R.dense(), given.C.dense()))
	case "precision":
		return noisetest.Must(covariance.Precision(t.Context(), given.M.dense(), given.C.dense()))
	default:
		return noisetest.Must(covariance.Dense(t.Context(), given.Sigma.dense(), len(c.Obs[0])))
	}
}

func TestStoredInstancesAreProved(t *testing.T) {
	text, err := os.ReadFile("testdata/mle.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []storedCase
	if err := json.Unmarshal(text, &cases); err != nil || len(cases) != 44 {
		t.Fatalf("read %d cases: %v", len(cases), err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			model := mixture.New(c.Centers.dense(), c.noise(t))
			if c.Sizes != nil {
				model = model.WithSizes(c.Sizes...)
			}
			est, err := model.MLE(t.Context(), c.Obs.dense())
			if err != nil {
				t.Fatal(err)
			}
			if !est.Optimal || !slices.Equal(est.Labels, c.MLE) || !scalar.EqualWithinRel(est.Objective, c.Objective, 1e-8) {
				t.Errorf("got\n%v\nwant %v with objective %v", est, c.MLE, c.Objective)
			}
			if c.Separation != 0 && !scalar.EqualWithinRel(model.Separation(), c.Separation, 1e-8) {
				t.Errorf("separation is %v, want %v", model.Separation(), c.Separation)
			}
		})
	}
}
