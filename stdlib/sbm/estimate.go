package sbm

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/partition"
	"github.com/planted/planted/stdlib/report"
)

// Estimate is a labeling of a graph, with what is known of it.
type Estimate struct {
	// Labels has a group for every vertex, numbered from 0.
	Labels []int
	Method string
	// Direction is the one that the estimator was told or inferred.
	Direction Direction
	// Cut is the number of edges between different groups.
	Cut int
	// CutWeight is their summed weight.
	CutWeight float64
	// Saving is the number of nats by which the groups shorten a description of the graph,
	// after paying for the labels and the parameters. NoStructure says that there
	// are groups but that they save nothing, so that they may be chance.
	Saving      float64
	NoStructure bool
	// Model is the block model that an estimator given k has fitted, with the
	// groups numbered as in Labels. It is nil if every vertex is a group.
	Model *BlockModel
	// Probabilities has a row for each vertex and a column for each group. Only [BeliefPropagation] sets it.
	Probabilities *mat.Dense
	// Optimal says that no bisection has a smaller CutWeight, or a larger one if the
	// direction is disassortative. It is set only with a proof, which Proof names.
	Optimal bool
	Proof   string
	// Arbitrary lists, ascending, the vertices whose labels the graph gave no reason for.
	Arbitrary []int
	Notes     []string
	// Stages holds the result of each stage of [ThreeStages], in order.
	Stages []*Estimate
	// Dropped counts what the graph had lost before the estimator saw it, such as directions.
	Dropped network.Dropped

	names []string // of the vertices; nil for their numbers
}

func newEstimate(g *network.Graph, method string, labels []int) *Estimate {
	e := &Estimate{Labels: labels, Method: method, Direction: Assortative, Cut: g.Cut(labels)}
	e.describe(g)
	return e
}

// describe sets what follows from the graph, once the labels and their cut are set.
func (e *Estimate) describe(g *network.Graph) {
	if e.CutWeight = float64(e.Cut); g.IsWeighted() {
		e.CutWeight = g.CutWeight(e.Labels)
	}
	e.Dropped, e.names = g.Dropped(), (*csr.Graph)(g).About().Names
}

// Members lists who is in which group, by the names that the graph has for its vertices.
func (e *Estimate) Members() partition.Groups { return partition.Members(e.Labels, e.names) }

func (e *Estimate) note(format string, arguments ...any) {
	e.Notes = append(e.Notes, fmt.Sprintf(format, arguments...))
}

func (e *Estimate) noteOddOrder() {
	if len(e.Labels)%2 == 1 {
		e.note("The number of vertices is odd, so the sides differ by one.")
	}
}

// markArbitrary records vertices, which are not yet marked, and the reason.
func (e *Estimate) markArbitrary(vertices []int, reason string) {
	if len(vertices) > 0 {
		e.Arbitrary = append(e.Arbitrary, vertices...)
		slices.Sort(e.Arbitrary)
		e.note("The labels of %s are arbitrary: %d, listed in Arbitrary.", reason, len(vertices))
	}
}

// Summary describes the estimate.
func (e *Estimate) Summary() report.Table {
	table := report.Table{Title: "Estimate", Notes: slices.Clone(e.Notes)}
	if e.NoStructure {
		table.Add("warning", "these groups are no better than none")
	}
	table.Add("method", e.Method)
	sizes := partition.Sizes(e.Labels)
	table.Add("groups", len(sizes))
	if len(sizes) <= 50 {
		table.Add("sizes", fmt.Sprint(sizes))
	}
	table.Add("direction", e.Direction.String())
	table.Add("edges cut", e.Cut)
	if e.CutWeight != float64(e.Cut) {
		table.Add("weight cut", e.CutWeight)
	}
	table.Add("nats saved by the groups", e.Saving)
	for _, stage := range e.Stages {
		table.Add("edges cut after the "+stage.Method, stage.Cut)
	}
	if e.Optimal {
		table.Add("optimal", "proved by "+e.Proof)
	} else {
		table.Add("optimal", "not proved")
	}
	table.Rows = append(table.Rows, e.Dropped.Summary().Rows...)
	return table
}

// String returns the summary as text.
func (e *Estimate) String() string { return e.Summary().String() }
