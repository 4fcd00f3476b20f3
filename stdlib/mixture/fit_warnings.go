package mixture

import (
	"fmt"
	"math"
	"slices"

	"github.com/planted/planted/stdlib/internal/fitting"
)

// explain says why the family was set aside, or nothing if it was not.
func (family noiseFamily) explain(v fitting.Verdict) string {
	if v.Reason == fitting.Accepted {
		return ""
	}
	tried := fmt.Sprintf("the %s fit (%s = %.4g)", family.name, family.parameters[0], v.Theta[0])
	if v.Reason == fitting.NoDependence {
		return "This is the fit with independent noise: " + tried + " has no lower BIC."
	}
	symptom := map[fitting.Reason]string{
		fitting.Absorbed: "the noise absorbed the groups",
		fitting.Spikes:   "the groups gave way to a few outlying rows",
		fitting.Runs:     "the borders between groups could not be told from noise",
	}[v.Reason]
	return fmt.Sprintf("This is the fit with independent noise. Its labels are ordered (neighbours' labels have correlation %.2f), "+
		"and dependent noise can imitate such labels: in %s %s. The data alone do not say whether the pattern is signal or noise.",
		v.Order, tried, symptom)
}

type remarks []string

func (r *remarks) addIf(applies bool, format string, args ...any) {
	if applies {
		*r = append(*r, fmt.Sprintf(format, args...))
	}
}

func (job *fitJob) warnings(r *fitting.Result) []string {
	const rowsPerDimension = 5
	n, k, sizes := len(r.Labels), len(r.Weights), r.Sizes()
	var warnings remarks
	used := len(slices.DeleteFunc(slices.Clone(sizes), func(size int) bool { return size == 0 }))
	warnings.addIf(used < k, "The labels use only %d of the %d groups; the others are not the likeliest for any row.", used, k)
	warnings.addIf(r.Constant != nil, "Left out of the fit as constant: column %s.", abridge(r.Constant, "%d"))
	warnings.addIf(r.Collinear != nil, "Left out of the fit as following from earlier columns: column %s.", abridge(r.Collinear, "%d"))
	warnings.addIf(r.Flat, "The groups have no spread in some direction, so the separation and the likelihood mean little. "+
		"A column with few distinct values, repeated rows, or a gross outlier can decide the labels alone.")
	warnings.addIf(r.Within != nil && n < rowsPerDimension*(r.Rank+k),
		"%d rows are few for %d columns and %d groups: so few can be split cleanly even if they hold no groups.", n, r.Rank, k)
	warnings.addIf(!r.Converged, "The estimates were still moving when the search stopped, as they do where groups overlap heavily.")
	warnings.addIf(r.Overlapping, "Some groups overlap so much that they may be one; ChooseK compares numbers of groups.")
	warnings.addIf(job.family.name == "common factor" && r.Theta != nil, "ρ rests on one draw of the common factor, so it is only a rough guide.")
	return warnings
}

func describeMisfit(left fitting.Residuals) []string {
	const unequalSpread = 2.5
	var misfits remarks
	misfits.addIf(math.Abs(left.Correlation) > max(0.1, 4/math.Sqrt(float64(left.Pairs))),
		"The residuals of neighbouring rows are correlated (%.2f) beyond what the model says.", left.Correlation)
	misfits.addIf(left.Kurtosis > fitting.HeavyTails, "The residuals have heavy tails or outliers: their kurtosis is %.1f times a Gaussian's.", left.Kurtosis)
	misfits.addIf(left.SpreadRatio > unequalSpread, "One group has %.3g times the variance of another, but the model gives all the same C.", left.SpreadRatio)
	return misfits
}
