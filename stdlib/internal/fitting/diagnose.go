package fitting

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/fitting/em"
	"github.com/planted/planted/stdlib/internal/fitting/smooth"
	"github.com/planted/planted/stdlib/internal/fitting/spread"
	"github.com/planted/planted/stdlib/internal/labeling"
)

const farFromEveryGroup = "Far from every group, so that its label means little: row %s."

func (r *Result) warnIf(applies bool, format string, args ...any) {
	if applies {
		r.warn(format, args...)
	}
}

func (r *Result) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

// listed writes out the start of a list.
func listed(numbers []int) string {
	const shown = 12
	text := strings.Trim(fmt.Sprint(numbers[:min(len(numbers), shown)]), "[]")
	if len(numbers) > shown {
		text += fmt.Sprintf(" … (%d in all)", len(numbers))
	}
	return text
}

// diagnose gives a result its warnings, the gravest first.
func (f *Fitter) diagnose(r *Result, c candidate) error {
	const rowsPerDimension = 5
	sizes, columns, sharpening := labeling.Space{K: f.k}.Counts(r.Labels), len(f.frame.columns), 1.0
	if c.smooth != nil {
		sharpening = c.smooth.Sharpening
	}
	used := len(slices.DeleteFunc(slices.Clone(sizes), func(size int) bool { return size == 0 }))
	r.warnIf(r.NoGroups, "The fit is no better than one group, by BIC: these groups may be no more than a way to cut up noise.")
	r.warnIf(used < f.k, "The labels use only %d of the %d groups; the others are not the likeliest for any row.", used, f.k)
	r.warnIf(slices.Contains(sizes, 1) && f.n > rowsPerDimension*f.k, "Row %d has a group to itself, and may be an outlier.",
		slices.Index(r.Labels, slices.Index(sizes, 1)))
	r.warnIf(f.frame.constant != nil, "Left out of the fit as constant: column %s.", listed(f.frame.constant))
	r.warnIf(f.frame.collinear != nil, "Left out of the fit as following from earlier columns: column %s.", listed(f.frame.collinear))
	r.warnIf(f.flat(c), "The groups have no spread in some direction, so the separation and the likelihood mean little. "+
		"A column that follows from the labels, or a gross outlier, can decide the labels alone.")
	coarse := f.coarseColumns(c)
	r.warnIf(coarse != nil, "Rounded so coarsely that a group has little or no spread beyond that: column %s. Its rows may belong to the groups at the next values.", listed(coarse))
	r.Warnings = append(r.Warnings, f.Readings()...)
	r.warnIf(f.within == nil && f.n < rowsPerDimension*(columns+f.k),
		"%d rows are few for %d columns and %d groups: so few can be split cleanly even if they hold no groups.", f.n, columns, f.k)
	r.warnIf(!c.Converged, "The estimates were still moving when the search stopped, as they do where groups overlap heavily.")
	r.warnIf(!r.NoGroups && c.Overlapping(sharpening), "Some groups overlap so much that they may be one; ChooseK compares numbers of groups.")
	r.warnIf(len(c.data.Batches) == 1 && f.sigma == nil, "ρ rests on one draw of the common factor, so it is only a rough guide.")
	if f.flat(c) { // there is little but rounding to look at
		return nil
	}
	return f.diagnoseResiduals(r, c)
}

// flat reports whether the floor is all the variance that some direction has.
func (f *Fitter) flat(c candidate) bool {
	pooled, ok := c.Pooled().Factor()
	return !ok || pooled.Inverse.Trace(spread.Diagonal(f.frame.floor)) > 0.1
}

func (f *Fitter) coarseColumns(c candidate) (columns []int) {
	for at, i := range f.frame.columns {
		if slices.ContainsFunc(c.Within, func(within spread.Matrix) bool { return within.At(at, at) < 3*f.frame.rounding[at] }) {
			columns = append(columns, i)
		}
	}
	return columns
}

// diagnoseResiduals says how the noise that a fit leaves differs from its model.
func (f *Fitter) diagnoseResiduals(r *Result, c candidate) error {
	const heavyTails, unequalSpread = 1.5, 2.5
	surprises, squares, err := c.surprises(r.Labels)
	if err != nil {
		return err
	}
	pairs, expected := smooth.Successive(f.n), 0.0
	if c.smooth != nil {
		expected = c.smooth.Expected
	}
	if f.family != nil {
		pairs = f.family.Pairs
	}
	for _, correlation := range correlations(surprises, pairs) {
		if math.Abs(correlation-expected) > math.Abs(r.ResidualCorrelation) {
			r.ResidualCorrelation = correlation - expected
		}
	}
	r.warnIf(math.Abs(r.ResidualCorrelation) > max(0.1, (3.5+math.Log(float64(c.data.R))/2)/math.Sqrt(float64(len(pairs)))),
		"The residuals of neighbouring rows are correlated (%.2f) beyond what the model says.", r.ResidualCorrelation)

	outliers := slices.Sorted(slices.Values(append(c.outliers(squares), c.spikes...)))
	r.warnIf(outliers != nil, farFromEveryGroup, listed(outliers))
	mean, columns := floats.Sum(squares)/float64(f.n), float64(c.data.R)
	if c.Student || !f.complete || f.given.Gauges != nil || mean < varianceFloor {
		return nil
	}
	kurtosis := floats.Dot(squares, squares) / float64(f.n) / (mean * mean) * columns / (columns + 2) // Mardia's, over a Gaussian's
	r.warnIf(kurtosis > heavyTails, "The residuals have heavy tails or outliers: their kurtosis is %.1f times a Gaussian's.", kurtosis)
	ratio := spreadRatio(squares, r.Labels, f.k)
	r.warnIf(c.Shape == em.Shared && ratio > unequalSpread, "One group has %.3g times the variance of another, but the model gives all the same C.", ratio)
	return nil
}

// surprises returns the part of each row's residual that the other rows do not predict, and its squared length in standard deviations.
func (c candidate) surprises(labels []int) (surprises *mat.Dense, squares []float64, err error) {
	if c.smooth == nil {
		return c.data.Residuals(c.Fit, labels, true)
	}
	for j := range labels {
		row := c.smooth.Surprises.RawRowView(j)
		squares = append(squares, floats.Dot(row, row))
	}
	return c.smooth.Surprises, squares, nil
}

// outliers returns the rows whose squared surprise is far beyond the noise.
func (c candidate) outliers(squares []float64) (rows []int) {
	const farOut = 10
	limit := farOut * c.data.StrayDistance()
	for j, square := range squares {
		if square > limit {
			rows = append(rows, j)
		}
	}
	return rows
}

// correlations returns, for each centred column, the correlation within pairs. It is NaN for a column of zeros.
func correlations(x *mat.Dense, pairs []smooth.Pair) []float64 {
	r := x.RawMatrix().Cols
	products, squares := make([]float64, r), make([]float64, r)
	for _, p := range pairs {
		other := x.RawRowView(int(p[1]))
		for i, a := range x.RawRowView(int(p[0])) {
			products[i] += a * other[i]
			squares[i] += (a*a + other[i]*other[i]) / 2
		}
	}
	floats.Div(products, squares)
	return products
}

// spreadRatio returns the variance of the widest group over that of the narrowest.
// It passes over groups that are too small to have a reliable variance.
func spreadRatio(squares []float64, labels []int, k int) float64 {
	const enoughRows = 30
	sums := make([]float64, k)
	for j, a := range labels {
		sums[a] += squares[j]
	}
	narrowest, widest := math.Inf(1), 0.0
	for a, size := range (labeling.Space{K: k}).Counts(labels) {
		if size >= enoughRows {
			variance := max(sums[a]/float64(size), varianceFloor)
			narrowest, widest = min(narrowest, variance), max(widest, variance)
		}
	}
	return max(1, widest/narrowest)
}

// DescribeForm names a fit's shape and tails.
func DescribeForm(p *em.Parameters) string {
	if p.Student {
		return fmt.Sprintf("%v, Student tails (ν = %.3g)", p.Shape, p.Freedom)
	}
	return fmt.Sprintf("%v, Gaussian", p.Shape)
}
