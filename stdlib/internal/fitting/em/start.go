package em

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/fitting/seeds"
	"github.com/planted/planted/stdlib/internal/fitting/spread"
	"github.com/planted/planted/stdlib/internal/solve"
)

// propose returns labelings to start from. With batches, most come from the rows less their batch's mean.
func (d *Data) propose(ctx context.Context, plan seeds.Plan) ([][]int, error) {
	tame, _ := d.tame()
	if d.Batches == nil {
		return d.Propose(ctx, tame, plan)
	}
	centred := mat.DenseCopyOf(tame)
	for _, rows := range d.Batches {
		mean := meanOf(tame, rows)
		for _, j := range rows {
			floats.Sub(centred.RawRowView(int(j)), mean)
		}
	}
	proposals, err := d.Propose(ctx, centred, plan)
	if err != nil || d.PerBatch && !slices.ContainsFunc(d.Batches, func(rows []int32) bool { return !d.dealtInFull(rows) }) {
		return proposals, err
	}
	plan.Starts = (plan.Starts + 2) / 3
	raw, err := d.Propose(ctx, tame, plan)
	return append(proposals, raw...), err
}

// Propose clusters x, which stands for the rows, and names the clusters to suit what is known.
func (d *Data) Propose(ctx context.Context, x *mat.Dense, plan seeds.Plan) ([][]int, error) {
	proposals, err := plan.Propose(ctx, x)
	for _, labels := range proposals {
		d.Arrange(labels)
	}
	if guesses := d.guessCenters(x); guesses != nil {
		proposals = append(proposals, d.nearest(x, guesses))
	}
	return proposals, err
}

// guessCenters returns the given centres, or else the means of the known rows if every group has some.
func (d *Data) guessCenters(x *mat.Dense) *mat.Dense {
	if d.Centers != nil || d.Labels == nil {
		return d.Centers
	}
	if means, sizes := groupMeans(x, d.Labels, d.K); floats.Min(sizes) > 0 {
		return means
	}
	return nil
}

// nearest labels the rows of x by the centres, with each column on its own scale.
func (d *Data) nearest(x, centers *mat.Dense) []int {
	var both mat.Dense
	both.Stack(x, centers)
	plain, costs := seeds.Standardise(&both, false), make([]float64, d.N*d.K)
	for at := range costs {
		costs[at] = floats.Distance(plain.RawRowView(at/d.K), plain.RawRowView(d.N+at%d.K), 2)
	}
	labels := solve.Assign(costs, d.K, nil)
	d.obey(labels)
	return labels
}

func (d *Data) obey(labels []int) {
	for j, known := range d.Labels {
		if known >= 0 {
			labels[j] = known
		}
	}
}

// Arrange renames clusters to match the given centres or, failing those, the known labels or the given sizes.
func (d *Data) Arrange(labels []int) {
	if d.Centers == nil && d.Labels == nil && d.Sizes == nil {
		return
	}
	k := d.K
	tame, _ := d.tame()
	means, sizes := groupMeans(tame, labels, k)
	costs := make([]float64, k*k)
	for at := range costs {
		switch cluster, a := at/k, at%k; {
		case d.Centers != nil: // a shift that all rows share leaves the best match as it is
			for i, floor := range d.Floor {
				costs[at] -= means.At(cluster, i) * d.Centers.At(a, i) / floor
			}
		case d.Sizes != nil:
			costs[at] = -sizes[cluster] / float64(d.N) * float64(d.Sizes[a]) / float64(slices.Max(d.Sizes)) // all below one known label
		}
	}
	for j, known := range d.Labels {
		if known >= 0 {
			costs[labels[j]*k+known]--
		}
	}
	if names := solve.Assign(costs, k, slices.Repeat([]int{1}, k)); names != nil {
		for j, cluster := range labels {
			labels[j] = names[cluster]
		}
	}
	d.obey(labels)
}

// groupMeans passes over negative labels.
func groupMeans(x *mat.Dense, labels []int, k int) (means *mat.Dense, sizes []float64) {
	means, sizes = mat.NewDense(k, x.RawMatrix().Cols, nil), make([]float64, k)
	for j, a := range labels {
		if a >= 0 {
			floats.Add(means.RawRowView(a), x.RawRowView(j))
			sizes[a]++
		}
	}
	for a, size := range sizes {
		floats.Scale(1/max(size, 1), means.RawRowView(a))
	}
	return means, sizes
}

// FromLabels fits parameters of the given form as if the labels were known.
func (d *Data) FromLabels(ctx context.Context, labels []int, form Form) (*Fit, error) {
	tame, _ := d.tame()
	centers, sizes := groupMeans(tame, labels, d.K)
	if d.Centers != nil {
		centers = d.Centers
	}
	variances := spread.Diagonal(floats.AddTo(make([]float64, d.R), d.Floor, d.Rounding))
	e := make([]float64, d.R)
	for j, a := range labels {
		variances.AddOuter(1/float64(d.N), floats.SubTo(e, tame.RawRowView(j), centers.RawRowView(a)))
	}
	f := &Fit{Parameters: Parameters{Weights: d.Shares(sizes, false), Centers: centers, Within: []spread.Matrix{variances}}}
	if d.Within != nil {
		f.Within[0] = *d.Within
	}
	steps := 1
	if d.Batches != nil {
		f.Between, f.effects = f.Within[0], slices.Repeat([]effect{{mean: make([]float64, d.R)}}, len(d.Batches))
	}
	if d.Batches != nil || len(d.gaps) > 1 || form.Student {
		steps = 4
	}
	return d.with(labels).climb(ctx, d.recast(f, form), steps, 0, false)
}

// recast returns f in another form, to which the next M step will hold it.
func (d *Data) recast(f *Fit, form Form) *Fit {
	other := &Fit{Parameters: f.Parameters, effects: slices.Clone(f.effects)}
	diagonal := form.Shape.Uncorrelated()
	other.Form, other.Between, other.Within = form, f.Between.Stored(diagonal), []spread.Matrix{f.Pooled().Stored(diagonal)}
	if form.Shape != Shared {
		other.Within = nil
		for a := range d.K {
			other.Within = append(other.Within, f.WithinOf(a).Stored(diagonal))
		}
	}
	switch {
	case !form.Student:
		other.Freedom = 0
	case d.Freedom > 0:
		other.Freedom = d.Freedom
	case !f.Student:
		other.Freedom = firstFreedom
	}
	for g, e := range other.effects {
		other.effects[g] = effect{mean: e.mean}
	}
	return other
}

// WholeBatches fits the groups of an independent fit as made of whole batches, with effects of their own.
// Its likelihood is that of the rows and one such labeling, which is no more than the sum over all.
func (d *Data) WholeBatches(ctx context.Context, independent *Fit) (*Fit, error) {
	const steps = 30
	labels, logChance := make([]int, d.N), 0.0
	for _, rows := range d.Batches {
		votes := make([]float64, d.K)
		for _, j := range rows {
			floats.Add(votes, independent.Probabilities[int(j)*d.K:][:d.K])
		}
		for _, j := range rows {
			if labels[j] = floats.MaxIdx(votes); !d.Allows(int(j), labels[j]) {
				return nil, errors.New("the known labels are not those of whole batches")
			}
		}
		logChance += float64(len(rows)-1) * math.Log(float64(d.K)) // a batch pays for its label once, and not in every row
	}
	known := d.with(labels)
	known.Sizes = nil
	f, err := known.FromLabels(ctx, labels, Form{Shape: independent.Shape, Student: independent.Student, EqualShares: true, Tied: d.Within != nil})
	if err == nil {
		f, err = known.climb(ctx, f, steps, 0.01, false)
	}
	if err == nil {
		f.Score(known, f.LogLikelihood+logChance)
		f, err = known.glance(f)
	}
	return f, err
}
