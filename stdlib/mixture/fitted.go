package mixture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/fitting"
	"github.com/planted/planted/stdlib/internal/labeling"
	"github.com/planted/planted/stdlib/internal/noise"
	"github.com/planted/planted/stdlib/report"
)

// Doubt is the probability of its label below which a row is in doubt.
const Doubt = 0.95

const ifTheModelHolds = "The probabilities and expected errors hold if the model does; on real data, expect more errors. Rows are positions in obs, counted from 0."

var errNotFitted = errors.New("mixture: the Fitted is empty, but must come from Fit or ReadFitted")

// Fitted is the result of [Fit]. Its probabilities hold if the model does.
type Fitted struct {
	// Labels hold each row's likeliest label. They are numbered by first appearance,
	// unless centres, sizes or some labels were given.
	Labels []int
	// Model has the fitted centres and noise, and sizes only if they were given. Its noise is
	// Gaussian with one C, so it only comes close to a fit with another Shape, Student tails
	// or a free Between; the summary says so. Its MLE takes the groups as equally likely.
	Model *Model
	// Weights are the groups' estimated shares, and Sizes their numbers of rows in Labels.
	Weights []float64
	Sizes   []int
	// Probabilities is n×k. Each row's are summed over the labels of all other rows, and allow for the error in the estimates.
	Probabilities *mat.Dense

	// Shape is that of the groups' covariances. DegreesOfFreedom is that of Student tails, and +Inf for Gaussian ones.
	Shape            Shape
	DegreesOfFreedom float64
	// Parameters holds the family's estimates under the names that its option
	// gives. It is empty if the noise is independent or was fixed.
	Parameters map[string]float64
	// SetAside says why the family that was asked for is not in Model, and is empty otherwise.
	SetAside string
	// Alternative is the fit that lost: that with the family if it was set aside, and
	// else that with independent noise. It is nil if there was no such choice.
	Alternative *Fitted

	// LogLikelihood is that of the mixture, summed over labelings. The sum is exact for
	// independent rows, complete rows in AR(1) noise, and batches that are short or have
	// few columns. Otherwise it is estimated from draws.
	LogLikelihood float64
	// BIC is −2·LogLikelihood + log n times the number of parameters. Lower is better.
	BIC float64
	// NoGroups says that the fit is no better than one group, by BIC.
	NoGroups bool
	// ResidualCorrelation is the correlation that the model leaves between the
	// residuals of the family's neighbours, or else of successive rows.
	ResidualCorrelation float64
	// ExpectedErrors is the sum over rows of the probability that the label is wrong.
	ExpectedErrors float64
	// Disputed lists the rows to which another fit, with nearly as low a BIC, gives another label.
	Disputed []int
	// Warnings lists what else a user should know before trusting the labels.
	Warnings []string

	result *fitting.Result
}

func newFitted(ctx context.Context, r *fitting.Result) (*Fitted, error) {
	model, err := fittedModel(ctx, r)
	if err != nil {
		return nil, err
	}
	f := &Fitted{
		Labels: slices.Clone(r.Labels), Model: model, Weights: slices.Clone(r.Weights), Sizes: model.space().Counts(r.Labels),
		Probabilities: mat.DenseCopyOf(r.Probabilities), Shape: Shape(r.Shape), DegreesOfFreedom: cmp.Or(r.Freedom, math.Inf(1)),
		Parameters: map[string]float64{}, SetAside: r.SetAside, LogLikelihood: r.LogLikelihood, BIC: r.BIC, NoGroups: r.NoGroups,
		ResidualCorrelation: r.ResidualCorrelation, Disputed: slices.Clone(r.Disputed), Warnings: slices.Clone(r.Warnings), result: r,
	}
	for i, name := range r.Layout.ParameterNames() {
		f.Parameters[name] = r.Theta[i]
	}
	f.ExpectedErrors = expectedErrors(f.Confidence())
	if r.Alternative != nil {
		f.Alternative, _ = newFitted(ctx, r.Alternative) // its groups may have merged, and then there is no such fit
	}
	return f, ctx.Err()
}

func fittedModel(ctx context.Context, r *fitting.Result) (*Model, error) {
	sigma, err := r.Noise(ctx)
	if err != nil {
		return nil, err
	}
	m, err := readModel(r.Centers, sigma)
	if err != nil {
		return nil, fmt.Errorf("the rows do not hold %d groups: as fitted, %w", len(r.Weights), err)
	}
	var quota *labeling.Quota
	switch rows, batched := m.noise.Rows.(noise.Batched); {
	case m.N() != len(r.Labels):
		err = fmt.Errorf("the noise has %d rows, but there are %d labels", m.N(), len(r.Labels))
	case r.Sizes != nil:
		err = m.space().CheckSizes(r.Sizes)
	case r.PerBatch != nil && batched:
		quota, err = labeling.NewQuota(rows.Batches(), r.PerBatch, m.K())
	default:
		return m, nil
	}
	if err != nil {
		return nil, err
	}
	return newModel(m.centers, m.noise, labeling.Space{Sizes: r.Sizes, Quota: quota})
}

// C returns the p×p covariance within a row that Model has. It is pooled over the groups.
// With batches it is that of the noise divided by 1−rho, which makes room for the effects.
func (f *Fitted) C() *mat.SymDense { return f.result.C() }

// Within returns the p×p covariance of one group's noise, without the batches' effects.
// With Student tails it is the scale matrix: the covariance is ν/(ν−2) times as large.
// It panics unless label is between 0 and k−1.
func (f *Fitted) Within(label int) *mat.SymDense {
	if k := len(f.result.Weights); label < 0 || label >= k {
		panic(fmt.Errorf("mixture: label is %d, but must be between 0 and %d", label, k-1))
	}
	return f.result.WithinOf(label).Symmetric()
}

// Between returns the p×p covariance of the batches' effects, or nil if the fit has none.
func (f *Fitted) Between() *mat.SymDense {
	if f.result.Between.Order == 0 {
		return nil
	}
	return f.result.Between.Symmetric()
}

// Corrected returns the rows less their batch's fitted effect, or less the trend, which is what
// the other rows predict of their noise. Independent rows stay as they are, and missing values, codes among them, are NaN.
func (f *Fitted) Corrected() *mat.Dense { return mat.DenseCopyOf(f.result.Corrected) }

// Confidence returns the probability of each row's own label.
func (f *Fitted) Confidence() []float64 { return confidence(f.Labels, f.Probabilities) }

// InDoubt returns the rows whose confidence is below [Doubt], the least sure first. They are positions
// in obs, counted from 0. If obs came from a table, table.Rows(fitted.InDoubt()...) shows them with their lines in the file.
func (f *Fitted) InDoubt() []int { return inDoubt(f.Confidence()) }

func confidence(labels []int, probabilities *mat.Dense) []float64 {
	confidence := make([]float64, len(labels))
	for j, a := range labels {
		confidence[j] = probabilities.At(j, a)
	}
	return confidence
}

func expectedErrors(confidence []float64) float64 {
	return max(0, float64(len(confidence))-floats.Sum(confidence))
}

func inDoubt(confidence []float64) (rows []int) {
	for j, c := range confidence {
		if c < Doubt {
			rows = append(rows, j)
		}
	}
	slices.SortStableFunc(rows, func(i, j int) int { return cmp.Compare(confidence[i], confidence[j]) })
	return rows
}

func addDoubts(t *report.Table, confidence []float64) {
	t.Add("expected errors", fmt.Sprintf("%.1f, if the model holds", expectedErrors(confidence)))
	if rows := inDoubt(confidence); rows == nil {
		t.Add("rows in doubt", "none")
	} else {
		t.Add("rows in doubt", fmt.Sprintf("%d, the least sure first: %s", len(rows), abridge(rows, "%d")))
	}
}

// Summary shows the fitted model, and how far its labels can be trusted.
func (f *Fitted) Summary() report.Table {
	n, k := len(f.Labels), len(f.Sizes)
	t := report.Table{Title: fmt.Sprintf("Fitted mixture: n = %d, p = %d, k = %d", n, f.Model.P(), k), Notes: slices.Clone(f.Warnings)}
	if f.NoGroups {
		t.Title = "No better than one group. " + t.Title
	}
	t.Add("noise", f.Model.noise.Name)
	t.Add("shape", fitting.DescribeForm(&f.result.Parameters))
	for a, size := range f.Sizes[:min(k, shownEntries)] {
		t.Add(fmt.Sprintf("group %d", a), fmt.Sprintf("size %d, centre %s", size, abridge(f.Model.center(a), "%.5g")))
	}
	if k > shownEntries {
		t.Add("…", fmt.Sprintf("%d more groups", k-shownEntries))
	}
	if within := f.Model.noise.Within; within != nil {
		t.Add("roots of C's diagonal", abridge(within.Deviation, "%.4g"))
	}
	separation := f.Model.Separation()
	t.Add("separation Δ", fmt.Sprintf("%.4g = %.3g log n", separation, separation/math.Log(float64(n))))
	if addDoubts(&t, f.Confidence()); f.Disputed != nil {
		t.Add("rows in dispute", fmt.Sprintf("%d, which nearly as good fits label otherwise: %s", len(f.Disputed), abridge(f.Disputed, "%d")))
	}
	t.Add("residual correlation", fmt.Sprintf("%.3f", f.ResidualCorrelation))
	t.Add("log-likelihood", fmt.Sprintf("%.1f", f.LogLikelihood))
	t.Add("BIC", fmt.Sprintf("%.1f", f.BIC))
	if f.SetAside != "" {
		t.Notes = append(t.Notes, f.SetAside)
	}
	if each := f.result.Balanced; each > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("BIC takes the batches for balanced blocks, with each label %d times in a full one. Model and Predict do so only if given WithSizesPerBatch.", each))
	}
	if f.result.Order != nil {
		t.Notes = append(t.Notes, "BIC takes the labels to follow their neighbours, as in runs, strips or patches. Model does not, so its MLE can be far from these labels.")
	}
	if r := f.result; f.Shape != Shared || r.Student || r.Between.Order > 1 && !r.Tied {
		t.Notes = append(t.Notes, "Model, C and Δ have Gaussian noise with one shared C, which this fit did not: they only come close to it. Within and Between hold the fitted covariances.")
	}
	t.Notes = append(t.Notes, ifTheModelHolds)
	return t
}

// String returns the summary as text.
func (f *Fitted) String() string { return f.Summary().String() }
