package sbm

import (
	"context"
	"slices"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/sbm/internal/blockfit"
)

// scoredEstimate returns the estimate of a method that has not measured its own saving.
func scoredEstimate(ctx context.Context, g *network.Graph, method string, labels []int) (*Estimate, error) {
	e := newEstimate(g, method, labels)
	if slices.Contains(labels, 1) {
		e.judge(saving((*csr.Graph)(g), labels))
	}
	return e.confirmed(ctx, (*csr.Graph)(g))
}

func saving(g *csr.Graph, labels []int) float64 {
	if g.Size() == 0 {
		return 0
	}
	fit, _ := blockfit.Judge(g, labels)
	return fit.Evidence()
}

// judge records the saving of two or more groups.
func (e *Estimate) judge(saving float64) {
	if e.Saving, e.NoStructure = saving, !(saving > 0); e.NoStructure {
		e.Notes = slices.Insert(e.Notes, 0, "These groups are no better than none: they do not shorten the description of the graph, so they may be chance.")
	}
}

// labelsOnly marks the context of a trial, which reads no saving.
type labelsOnly struct{}

// confirmed looks again at groups that were judged by their labels alone, since faint ones save only when all labelings are summed.
func (e *Estimate) confirmed(ctx context.Context, g *csr.Graph) (*Estimate, error) {
	for _, stage := range append([]*Estimate{e}, e.Stages...) {
		if !stage.NoStructure || g.Size() == 0 || ctx.Value(labelsOnly{}) != nil {
			continue
		}
		_, judged := blockfit.Judge(g, stage.Labels)
		fit, err := judged.Confirm(ctx, stage.Labels)
		if err != nil {
			return nil, err
		}
		if fit.Evidence() > 0 {
			stage.Saving, stage.NoStructure, stage.Notes = fit.Evidence(), false, stage.Notes[1:]
		}
	}
	return e, nil
}
