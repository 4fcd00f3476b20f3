package mixture

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/labeling"
	"github.com/planted/planted/stdlib/report"
)

// Prediction is the labels of new rows.
type Prediction struct {
	// Labels have the meaning of the fit's.
	Labels []int
	// Probabilities has a row for each new row, and a column for each label.
	Probabilities *mat.Dense
	// Warnings names the rows that lie far from every group, whose probabilities mean little.
	Warnings []string
}

// Predict labels new rows, which have the columns of the fitted ones, and leaves the fit as it is.
// It reads codes and limits as the fit did, and takes the estimates for the truth.
//
// The new rows' noise has the fitted parameters, and is independent of the old rows'.
// Say where they lie with the option of the fit's family: [WithBatches], [WithLattice],
// [WithSpatial] or [WithFixedCovariance]. Every batch is a new one, whatever its number,
// and without that option every row is a batch of its own. AR(1) noise needs no option.
// [WithSizesPerBatch], [WithFixedSizes] and [WithKnownLabels] apply only if they are given
// here, and [WithSeed] sets the draws. Any other option is an error.
func (f *Fitted) Predict(ctx context.Context, obs mat.Matrix, options ...FitOption) (*Prediction, error) {
	request, err := newRequest(obs, options)
	if err != nil {
		return nil, named(err)
	}
	if f.result == nil {
		return nil, errNotFitted
	}
	prediction, err := f.result.Predict(ctx, request)
	if err != nil {
		return nil, named(err)
	}
	return (*Prediction)(prediction), nil
}

// Summary counts the new rows of each label, and says how sure the labels are.
func (p *Prediction) Summary() report.Table {
	n, k := p.Probabilities.Dims()
	t := report.Table{Title: fmt.Sprintf("Predicted labels: n = %d, k = %d", n, k), Notes: slices.Clone(p.Warnings)}
	t.Add("labels", abridge(p.Labels, "%d"))
	t.Add("sizes", abridge(labeling.Space{K: k}.Counts(p.Labels), "%d"))
	addDoubts(&t, confidence(p.Labels, p.Probabilities))
	t.Notes = append(t.Notes, ifTheModelHolds)
	return t
}

// String returns the summary as text.
func (p *Prediction) String() string { return p.Summary().String() }
