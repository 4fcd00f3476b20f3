package rows

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/partition"
	"github.com/planted/planted/stdlib/sbm"
)

func init() {
	row := func(name, work string, vertices int) Row {
		return Row{
			Name: name, Work: "bisection (a = 4, b = 1) sampled and solved, " + work, Peer: "NumPy with scipy's eigsh", Goal: 3,
			Size: vertices, Scales: vertices == 1_000_000, Script: "bisection", Ours: sampleAndBisect, Agree: bisectionsAgree,
		}
	}
	register(
		row("bisect-2k", "50 graphs of 2,000 vertices", 2000),
		row("bisect-100k", "100,000 vertices", 100_000),
		row("bisect-1m", "1,000,000 vertices", 1_000_000),
	)
}

// sampleAndBisect takes one graph after another, and answers with the edges and the wrong labels of an average one.
func sampleAndBisect(in Inputs) Work {
	model := sbm.SparseBisection(in.Size/2, 4, 1)
	return func() any {
		rng := experiment.Rand(1)
		var edges, wrong []float64
		for range max(1, 100_000/in.Size) {
			g, truth := model.Sample(rng)
			estimate := must(sbm.Bisect(context.Background(), g, rng))
			edges, wrong = append(edges, float64(g.Size())), append(wrong, float64(partition.Errors(estimate.Labels, truth)))
		}
		return []float64{stat.Mean(edges, nil), stat.Mean(wrong, nil)}
	}
}

// bisectionsAgree allows for the two sides drawing their own graphs: both must
// draw as many edges, to five standard deviations, and find all but a few labels.
func bisectionsAgree(_ Inputs, ours, peer []float64) error {
	if !(math.Abs(ours[0]-peer[0]) <= 5*math.Sqrt(2*ours[0]) && max(ours[1], peer[1]) <= 2) {
		return fmt.Errorf("the edges and wrong labels of a graph are %v, and the peer's %v", ours, peer)
	}
	return nil
}
