// Accuracy counts the errors of mixture.Fit and of scikit-learn's
// GaussianMixture on the same draws, and prints the table of docs/fitting.md.
//
//	go run ./bench/accuracy -python PYTHON_WITH_SKLEARN
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/dataset"
	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/mixture"
	"github.com/planted/planted/stdlib/partition"
)

const n, draws = 1000, 50

var python = flag.String("python", "python3", "a Python that has scikit-learn")

//go:embed gaussian_mixture.py
var peerScript string

func main() {
	log.SetFlags(0)
	flag.Parse()
	batch := make([]int, n)
	for j := range batch {
		batch[j] = j / 20
	}
	unit := mat.NewSymDense(1, []float64{1})
	fmt.Println("| noise | `Fit` with the family | `Fit`, independent | GaussianMixture | MLE, all known |\n| --- | --- | --- | --- | --- |")
	for _, s := range []setting{
		{"AR(1), φ = 0.9", covariance.AR1(n, 0.9, unit), mixture.WithAR1()},
		{"batches of 20, ρ = 0.9", covariance.Batches(batch, 0.9, unit), mixture.WithBatches(batch)},
		{"25×40 lattice, ρ = 0.999", covariance.Lattice(25, 40, 0.999, unit), mixture.WithLattice(25, 40)},
	} {
		mean, err := s.meanErrors(context.Background())
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("| %s | %.2f | %.2f | %.2f | %.2f |\n", s.name, mean[0], mean[1], mean[2], mean[3])
	}
}

type setting struct {
	name   string
	noise  covariance.Covariance
	family mixture.FitOption
}

// meanErrors returns the columns of the table.
func (s setting) meanErrors(ctx context.Context) (mean [4]float64, err error) {
	model := mixture.New(mat.NewDense(2, 1, []float64{-1.5, 1.5}), s.noise)
	samples, truths := mat.NewDense(draws, n, nil), make([][]int, draws)
	for draw := range draws {
		rng := experiment.Rand(uint64(draw))
		truths[draw] = partition.Balanced(n, 2, rng)
		samples.SetRow(draw, model.Sample(truths[draw], rng).RawMatrix().Data)
	}
	peer, err := peerLabels(samples)
	if err != nil {
		return mean, err
	}
	for draw, truth := range truths {
		obs := samples.RowView(draw)
		dependent, err := mixture.Fit(ctx, obs, 2, s.family)
		if err != nil {
			return mean, err
		}
		independent, err := mixture.Fit(ctx, obs, 2)
		if err != nil {
			return mean, err
		}
		known, err := model.MLE(ctx, obs)
		if err != nil {
			return mean, err
		}
		for column, labels := range [][]int{dependent.Labels, independent.Labels, peer[draw], known.Labels} {
			mean[column] += float64(partition.Errors(labels, truth)) / draws
		}
	}
	return mean, nil
}

// peerLabels has scikit-learn label each row of samples.
func peerLabels(samples *mat.Dense) ([][]int, error) {
	dir, err := os.MkdirTemp("", "planted-accuracy")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "samples.npy")
	if err := dataset.WriteMatrix(path, samples); err != nil {
		return nil, err
	}
	if output, err := exec.Command(*python, "-c", peerScript, path).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", *python, err, output)
	}
	answer, err := dataset.ReadMatrix(path)
	if err != nil {
		return nil, err
	}
	labels := make([][]int, draws)
	for draw := range labels {
		for _, label := range answer.RawRowView(draw) {
			labels[draw] = append(labels[draw], int(label))
		}
	}
	return labels, nil
}
