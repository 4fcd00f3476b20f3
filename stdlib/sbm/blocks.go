package sbm

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/report"
)

// BlockModel is the stochastic block model. It is immutable and safe to share.
type BlockModel struct {
	sizes         []int
	probabilities *mat.SymDense
}

// Blocks returns the model in which community c has sizes[c] vertices, and an
// edge between communities c and d has probability probabilities.At(c, d). It
// panics unless the sizes are positive and the matrix is k×k, symmetric and
// holds probabilities.
func Blocks(sizes []int, probabilities mat.Matrix) *BlockModel {
	checkSizes(sizes)
	k := len(sizes)
	if probabilities == nil {
		panic(fmt.Errorf("sbm: probabilities is nil, want a %d×%[1]d matrix", k))
	}
	if rows, columns := probabilities.Dims(); rows != k || columns != k {
		panic(fmt.Errorf("sbm: probabilities is %d×%d, want %d×%[3]d for %[3]d sizes", rows, columns, k))
	}
	m := &BlockModel{slices.Clone(sizes), mat.NewSymDense(k, nil)}
	for c := range k {
		for d := c; d < k; d++ {
			p, mirror := probabilities.At(c, d), probabilities.At(d, c)
			check(checkProbability(fmt.Sprintf("probabilities[%d,%d]", c, d), p))
			if !(math.Abs(p-mirror) <= 1e-12*p) {
				panic(fmt.Errorf("sbm: probabilities[%d,%d] is %v and its mirror image %v, want a symmetric matrix", c, d, p, mirror))
			}
			m.probabilities.SetSym(c, d, math.Abs(p))
		}
	}
	return m
}

// Partition returns the block model with probability p within every community and q across.
func Partition(sizes []int, p, q float64) *BlockModel {
	checkSizes(sizes)
	check(checkProbability("p", p))
	check(checkProbability("q", q))
	k := len(sizes)
	probabilities := mat.NewSymDense(k, slices.Repeat([]float64{math.Abs(q)}, k*k))
	for c := range k {
		probabilities.SetSym(c, c, math.Abs(p))
	}
	return &BlockModel{slices.Clone(sizes), probabilities}
}

const maxBlocks = 5000

func checkSizes(sizes []int) {
	if len(sizes) < 1 || len(sizes) > maxBlocks {
		panic(fmt.Errorf("sbm: sizes has length %d, want 1 to %d communities", len(sizes), maxBlocks))
	}
	for c, size := range sizes {
		if size < 1 || size > network.MaxOrder {
			panic(fmt.Errorf("sbm: sizes[%d] is %d, want 1 to %d", c, size, network.MaxOrder))
		}
	}
}

// Sizes returns the number of vertices in each community.
func (m *BlockModel) Sizes() []int { return slices.Clone(m.sizes) }

// Probabilities returns the probability of an edge for each pair of communities.
func (m *BlockModel) Probabilities() *mat.Dense { return mat.DenseCopyOf(m.probabilities) }

// Order returns the number of vertices.
func (m *BlockModel) Order() (n int) {
	for _, size := range m.sizes {
		n += size
	}
	return n
}

// ExpectedSize returns the expected number of edges.
func (m *BlockModel) ExpectedSize() (edges float64) {
	for c, size := range m.sizes {
		edges += float64(size) * m.expectedDegree(c) / 2
	}
	return edges
}

func (m *BlockModel) expectedDegree(c int) float64 {
	degree := -m.probabilities.At(c, c)
	for d, size := range m.sizes {
		degree += float64(size) * m.probabilities.At(c, d)
	}
	return degree
}

// checkSampleable leaves room for a draw with more edges than expected.
func (m *BlockModel) checkSampleable() error {
	const maxExpected = network.MaxSize / 2
	if n, edges := m.Order(), m.ExpectedSize(); n > network.MaxOrder || edges > maxExpected {
		return fmt.Errorf("sbm: the model has %d vertices and expects %.3g edges, want at most %d and %d to sample it", n, edges, network.MaxOrder, maxExpected)
	}
	return nil
}

var errNoRand = errors.New("sbm: rng is nil, want a generator such as experiment.Rand(1)")

// Summary has a row for each community.
func (m *BlockModel) Summary() report.Table {
	table := report.Table{Title: "Stochastic block model", Columns: []string{"community", "size", "probability within", "expected degree"}}
	for c, size := range m.sizes {
		table.Add(c, size, m.probabilities.At(c, c), m.expectedDegree(c))
	}
	table.Notes = []string{fmt.Sprintf("%d vertices and about %.0f edges.", m.Order(), m.ExpectedSize())}
	return table
}

// String returns the summary as text.
func (m *BlockModel) String() string { return m.Summary().String() }
