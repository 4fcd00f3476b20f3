package sbm_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/partition"
	"github.com/planted/planted/stdlib/sbm"
)

// posterior enumerates the labelings, with independent labels in the shares of the sizes.
func posterior(g *network.Graph, m *sbm.BlockModel) *mat.Dense {
	n, sizes, p := g.Order(), m.Sizes(), m.Probabilities()
	k := len(sizes)
	marginals, labels := mat.NewDense(n, k, nil), make([]int, n)
	for code := range int(math.Pow(float64(k), float64(n))) {
		weight := 1.0
		for v := range n {
			labels[v], code = code%k, code/k
			weight *= float64(sizes[labels[v]])
			for u := range v {
				if edge := p.At(labels[u], labels[v]); g.HasEdge(u, v) {
					weight *= edge
				} else {
					weight *= 1 - edge
				}
			}
		}
		for v, label := range labels {
			marginals.Set(v, label, marginals.At(v, label)+weight)
		}
	}
	marginals.Scale(1/floats.Sum(marginals.RawRowView(0)), marginals)
	return marginals
}

// The missing edges close cycles. Those tie no labels together if the probabilities
// vanish, or if each 1 − p is a product of two factors, one for the group of each end.
func TestBeliefsOnTreesAgreeWithEnumeration(t *testing.T) {
	rng := experiment.Rand(1)
	for i := range 40 {
		sizes := [][]int{{2, 5}, {1, 2, 4}}[rng.IntN(2)]
		var edges [][2]int
		for v := 1; v < 7; v++ {
			edges = append(edges, [2]int{rng.IntN(v), v})
		}
		p, factors := mat.NewSymDense(len(sizes), nil), []float64{1 - rng.Float64()/2, 1 - rng.Float64()/2, 1 - rng.Float64()/2}
		for c := range sizes {
			for d := range c + 1 {
				p.SetSym(c, d, []float64{1e-12 * (0.05 + rng.Float64()), 1 - factors[c]*factors[d]}[i%2])
			}
		}
		g, m := network.FromEdges(7, edges), sbm.Blocks(sizes, p)
		got, want := must(sbm.BeliefPropagation(t.Context(), g, len(sizes), rng, sbm.WithModel(m))).Probabilities, posterior(g, m)
		if !mat.EqualApprox(got, want, 1e-7) { // messages have single precision
			t.Errorf("on %v:\n%.9f\nwant\n%.9f", edges, mat.Formatted(got), mat.Formatted(want))
		}
	}
}

// In the limit the overlap at this degree and signal is 0.58, and 0.55 for the Bethe Hessian. One graph's varies by 0.02.
func TestOverlapsNearTheThresholdOfDetection(t *testing.T) {
	rng := experiment.Rand(2)
	m := sbm.PartitionWithSignal(equal(2, 5000), 3, 1.5)
	g, truth := m.Sample(rng)
	beliefs := must(sbm.BeliefPropagation(t.Context(), g, 2, rng, sbm.WithModel(m)))
	hessian := must(sbm.BetheHessian(t.Context(), g, 2, rng))
	if a, b := partition.Overlap(beliefs.Labels, truth), partition.Overlap(hessian.Labels, truth); math.Abs(a-0.58) > 0.06 || math.Abs(b-0.55) > 0.06 {
		t.Errorf("the overlaps are %v and %v", a, b)
	}
}

func TestBeliefsAreAsOftenRightAsTheySay(t *testing.T) {
	rng := experiment.Rand(3)
	for i := range 4 {
		sizes := equal(2+rng.IntN(2), 600)
		sizes[0] += rng.IntN(300)
		m := sbm.PartitionWithSignal(sizes, 6+10*rng.Float64(), 2+rng.Float64())
		g, truth := m.Sample(rng)
		e := must(sbm.BeliefPropagation(t.Context(), g, len(sizes), rng, [][]sbm.Option{{sbm.WithModel(m)}, nil}[i%2]...))
		var expected float64
		for v, label := range e.Labels {
			expected += 1 - e.Probabilities.At(v, label)
		}
		// Neighbours err together, hence the slack.
		checkRate(t, "wrong labels", partition.Errors(e.Labels, truth), len(truth), expected/float64(len(truth)), 0.01)
		if got, want := e.Model.SignalToNoise(), m.SignalToNoise(); math.Abs(got/want-1) > 0.2 {
			t.Errorf("the learned model's signal to noise is %v, want %v", got, want)
		}
	}
}

func TestEigenvectorsAgreeWithADenseSolver(t *testing.T) {
	rng := experiment.Rand(4)
	g, _ := sbm.Partition(equal(3, 60), .15, .03).WithWeights(mat.NewDense(3, 3, []float64{1, 2, 3, 2, 1, 1, 3, 1, 2}), 1).Sample(rng)
	var regularized mat.Dense
	strengths := g.Strengths()
	regularized.Apply(func(u, v int, a float64) float64 { return a / math.Sqrt((strengths[u]+5)*(strengths[v]+5)) }, g.Adjacency())
	for _, c := range []struct {
		matrix  mat.Symmetric
		options []sbm.Option
		at      []int
	}{
		{g.Adjacency(), []sbm.Option{sbm.WithDirection(sbm.Assortative)}, []int{179, 178, 177, 176}},
		{g.Adjacency(), []sbm.Option{sbm.WithDirection(sbm.Disassortative)}, []int{0, 1, 2}},
		{mat.NewSymDense(180, regularized.RawMatrix().Data), []sbm.Option{sbm.WithRegularization(5)}, []int{179}},
	} {
		var eigen mat.EigenSym
		var vectors mat.Dense
		eigen.Factorize(c.matrix, true)
		eigen.VectorsTo(&vectors)
		got := must(sbm.Eigenvectors(t.Context(), g, len(c.at), rng, c.options...))
		for j, at := range c.at {
			if cosine := mat.Dot(got.Vectors.ColView(j), vectors.ColView(at)); math.Abs(got.Values[j]-eigen.Values(nil)[at]) > 1e-9 || math.Abs(cosine) < 1-1e-9 {
				t.Errorf("pair %d: value %v, want %v; cosine %v", at, got.Values[j], eigen.Values(nil)[at], cosine)
			}
		}
	}
}
