package kmeans

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/partition"
)

func TestSeparatedClustersAreFound(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	truth := partition.Balanced(400, 9, rng)
	points := mat.NewDense(len(truth), 2, nil)
	for i, label := range truth {
		points.SetRow(i, []float64{float64(label/3*15) + rng.NormFloat64(), float64(label%3*15) + rng.NormFloat64()})
	}
	labels, err := Cluster(t.Context(), points, 9, 3, rng)
	if err != nil || partition.Errors(labels, truth) != 0 {
		t.Errorf("labels %v, error %v", labels, err)
	}
}

func TestEqualPointsStillFillEveryCluster(t *testing.T) {
	labels, err := Cluster(t.Context(), mat.NewDense(5, 1, nil), 4, 2, rand.New(rand.NewPCG(1, 2)))
	if sizes := partition.Sizes(labels); err != nil || len(sizes) != 4 || slices.Contains(sizes, 0) {
		t.Errorf("sizes %v, error %v", sizes, err)
	}
}
