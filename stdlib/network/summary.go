package network

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planted/planted/stdlib/report"
)

// Summary describes the graph, and what was dropped to make it simple.
func (g *Graph) Summary() report.Table {
	table := report.Table{Title: "Graph", Notes: slices.Clone(g.rows().About().Notes)}
	table.Add("vertices", g.Order())
	table.Add("edges", g.Size())
	if g.Order() > 0 {
		degrees, components := g.Degrees(), g.Components()
		table.Add("degrees", fmt.Sprintf("%d to %d, mean %.2f", slices.Min(degrees), slices.Max(degrees), float64(2*g.Size())/float64(g.Order())))
		table.Add("components", len(components))
		if len(components) > 1 {
			table.Add("largest component", len(components[0]))
			table.Add("isolated vertices", len(slices.DeleteFunc(degrees, func(d int) bool { return d > 0 })))
		}
	}
	if attributes := g.Attributes(); len(attributes) > 0 {
		table.Add("attributes", strings.Join(attributes, ", "))
	}
	addDropped := func(name string, count int) {
		if count > 0 {
			table.Add(name, count)
		}
	}
	dropped := g.Dropped()
	addDropped("directions dropped", dropped.Directions)
	addDropped("weights dropped", dropped.Weights)
	addDropped("loops dropped", dropped.Loops)
	addDropped("duplicate edges dropped", dropped.Duplicates)
	addDropped("reciprocal edges merged", dropped.Reciprocal)
	return table
}

// String returns the summary as text.
func (g *Graph) String() string { return g.Summary().String() }
