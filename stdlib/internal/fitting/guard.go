package fitting

import (
	"context"
	"math"
	"slices"
)

// Reason says whether, and why, the fit with dependent noise was set aside.
type Reason int

// The reasons. All but the first two arise only where the labels of the
// independent fit are ordered, so that neighbours tend to share them.
const (
	Accepted     Reason = iota
	NoDependence        // the dependence is too weak to pay for its parameters
	Absorbed            // the noise has taken up the groups
	Spikes              // the groups have given way to a few outlying rows
	Runs                // the labels stay ordered, and their borders are not sharp enough to tell them from noise
)

// Verdict is the outcome of comparing the two fits.
type Verdict struct {
	Reason Reason
	// Order is the correlation of neighbours' labels in the independent fit.
	Order float64
	// Theta is that of the dependent fit.
	Theta []float64
}

// The separations are those of a typical row: the squared distance between two
// centres, in units of the noise that the other rows do not predict.
const (
	slightlyOrdered = 0.1 // correlations of neighbours' labels
	ordered         = 0.2
	stillOrdered    = 0.5
	realSeparation  = 9  // 7% of rows err; less is what fitting finds in pure noise
	sharpSeparation = 25 // 0.6% err
	rareShare       = 0.1
	gainPerRow      = 0.1 // in log-likelihood, over noise with no groups
)

// judge decides between the fits. The likelihood cannot: it rewards noise that
// imitates runs of labels. Ordered labels in the independent fit are no proof of
// such runs either, as strong noise also makes them. So there the dependent fit
// must show groups of its own, which noise of its family could not have made.
func (f *fitter) judge(ctx context.Context, independent, dependent *state) (v Verdict, err error) {
	if len(dependent.theta) == 0 {
		return v, nil // the user gave R
	}
	v.Theta = f.Family.natural(dependent.theta)
	v.Order = f.order(independent.labels, v.Theta)
	if f.K > 1 && v.Order > max(slightlyOrdered, 2/math.Sqrt(float64(len(f.Family.neighbours)))) {
		v.Reason, err = f.degeneracy(ctx, independent, dependent, v)
	}
	penalty := float64(len(v.Theta)) * math.Log(float64(len(dependent.labels)))
	if v.Reason == Accepted && 2*(dependent.logLikelihood-independent.logLikelihood) < penalty {
		v.Reason = NoDependence
	}
	return v, err
}

// degeneracy asks more of the dependent fit the more ordered the independent one is.
func (f *fitter) degeneracy(ctx context.Context, independent, dependent *state, v Verdict) (Reason, error) {
	weakest, strongest := f.separations(dependent)
	weakestBefore, _ := f.separations(independent)
	switch {
	case weakest >= sharpSeparation && f.examine(dependent).Kurtosis < HeavyTails:
		return Accepted, nil // whatever the labels' order, the model holds and leaves little doubt
	case strongest < realSeparation*min(1, v.Order/ordered), weakest < realSeparation && weakestBefore > sharpSeparation:
		return Absorbed, nil
	case f.order(dependent.labels, v.Theta) > stillOrdered:
		return Runs, nil
	case slices.Min(dependent.weights) < min(rareShare, slices.Min(independent.weights)/2):
		return Spikes, nil
	}
	alone, err := f.ungrouped(ctx, dependent)
	if dependent.logLikelihood-alone < gainPerRow*v.Order*float64(len(dependent.labels)) {
		return Absorbed, err
	}
	return Accepted, err
}

// order returns the highest correlation between neighbours' membership of a
// group. Its sign is turned if theta is negative, as that imitates labels that alternate.
func (f *fitter) order(labels []int, theta []float64) float64 {
	pairs, sign := f.Family.neighbours, math.Copysign(1, theta[0])
	ends, both := make([]float64, f.K), make([]float64, f.K)
	for _, p := range pairs {
		a, b := labels[p[0]], labels[p[1]]
		ends[a]++
		ends[b]++
		if a == b {
			both[a]++
		}
	}
	highest := 0.0
	for a := range ends {
		if share := ends[a] / float64(2*len(pairs)); share > 0 && share < 1 {
			highest = max(highest, sign*(both[a]/float64(len(pairs))-share*share)/(share*(1-share)))
		}
	}
	return highest
}

// separations returns the least and the greatest over all pairs of groups. An empty group is not separated.
func (f *fitter) separations(s *state) (weakest, strongest float64) {
	stiffness := 0.0
	for j := range s.labels {
		stiffness += s.rows.Precision(j, j) / float64(len(s.labels))
	}
	sizes := countLabels(s.labels, f.K)
	weakest = math.Inf(1)
	for at, distance := range (view{state: s, centers: s.within.whiten(s.centers)}).squaredDistances() {
		if a, b := at/f.K, at%f.K; a != b {
			if sizes[a] == 0 || sizes[b] == 0 {
				distance = 0
			}
			weakest, strongest = min(weakest, stiffness*distance), max(strongest, stiffness*distance)
		}
	}
	return weakest, strongest
}
