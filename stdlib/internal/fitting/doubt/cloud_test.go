package doubt

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/planted/planted/stdlib/internal/fitting/spread"
	"github.com/planted/planted/stdlib/internal/noisetest"
)

func TestACloudPredictsARowThatLeftItByStudentsDensity(t *testing.T) {
	const n, r = 9, 3
	rows := noisetest.Normal(rand.New(rand.NewPCG(1, 1)), n+1, r)
	c := cloud{mass: 1e-12, mean: make([]float64, r), scatter: newScatter(spread.Zero(r, false), -1)}
	for j := range n + 1 {
		c.add(rows.RawRowView(j), 1, 1)
	}
	if !c.invert() {
		t.Fatal("the scatter is singular")
	}
	y, rest := rows.RawRowView(n), rows.Slice(0, n, 0, r)
	c.add(y, 1, -1)

	var scale mat.SymDense
	stat.CovarianceMatrix(&scale, rest, nil)
	scale.ScaleSym((n-1)*(1+1.0/n)/(n-r), &scale)
	mean := make([]float64, r)
	for i := range mean {
		mean[i] = stat.Mean(mat.Col(nil, i, rest), nil)
	}
	student, _ := distmv.NewStudentsT(mean, &scale, n-r, nil)
	if got, want := c.predict(y, 1), student.LogProb(y)+math.Log(n)+r*math.Log(math.Pi)/2; math.Abs(got-want) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}
