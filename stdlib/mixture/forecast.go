package mixture

import (
	"fmt"
	"math"

	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/internal/forecast"
	"github.com/planted/planted/stdlib/internal/noise"
)

const reckonedThreshold = "It is reckoned from the number and cost of the local changes at this n."

// Forecast returns the predicted probability that the MLE recovers a shuffled
// truth of the known sizes, or else a balanced one.
//
// It is the product of Φ(√D/2) over the single changes, and over the changes of
// a pair or a batch that cost less than a single one. With known sizes, opposite
// changes are paired. For two communities it is exact if the noise is
// independent, or has a common factor and the sizes are known. It is too hopeful
// where a run of neighbours costs little more than one, as in AR(1) noise.
func (m *Model) Forecast() float64 { return m.profile().Recovery(1) }

// SeparationFor returns the separation Δ at which [Model.Forecast] equals rate.
// It panics unless 0 < rate < 1 and the model's separation is finite.
func (m *Model) SeparationFor(rate float64) float64 {
	if !(rate > 0 && rate < 1) {
		panic(fmt.Errorf("mixture: rate is %v, but must be strictly between 0 and 1", rate))
	}
	if math.IsInf(m.Separation(), 1) {
		panic(errInfiniteSeparation)
	}
	return m.Separation() * m.profile().Gain(rate)
}

// ExpectedErrors returns the expected number of single changes that beat the
// truth, the sum of Φ(−√D/2) over them. Where errors are few, sizes unknown and
// dependence weak, that is about the number of vertices that the MLE gets wrong.
func (m *Model) ExpectedErrors(truth []int) float64 {
	m.checkLabels("truth", truth)
	sum := 0.0
	for j, a := range truth {
		for b := range m.K() {
			if b != a {
				sum += forecast.Tail(m.form.ChangeDistance(j, a, b))
			}
		}
	}
	return sum
}

// Threshold returns the value of Δ/log n at which exact recovery sets in as n
// grows, and says whether a theorem backs it. It is 8 if most vertices are as
// cheap to change as the cheapest and no joint change is cheaper.
func (m *Model) Threshold() experiment.Threshold { return m.threshold(m.profile()) }

func (m *Model) threshold(profile *forecast.Profile) experiment.Threshold {
	if math.IsInf(m.Separation(), 1) {
		return experiment.Threshold{Note: "The null space rules out every single change and every swap."}
	}
	switch rows := m.noise.Rows.(type) {
	case noise.Identity:
		return experiment.Threshold{X: 8, Proved: true, Note: "The vertices are independent."}
	case *noise.Groups:
		if len(rows.Members) == 1 {
			return commonFactorThreshold(rows.Rho)
		}
	case *noise.LowRank:
		if m.sizes == nil && delocalised(rows) {
			return experiment.Threshold{X: 8, Proved: true, Note: "The precision is a low-rank perturbation spread over all vertices."}
		}
	case *noise.Chain:
		return experiment.Threshold{X: 8 / (1 + rows.Phi*rows.Phi), Proved: rows.Phi == 0, Note: "All but the two end vertices cost (1+φ²)Δ to change."}
	case *noise.Lattice:
		if min(rows.Rows, rows.Cols) > 2 {
			return experiment.Threshold{X: 4, Note: "Interior vertices cost 2Δ to change; only the corners cost Δ."}
		}
	}
	return experiment.Threshold{X: profile.Threshold(m.Separation(), m.N()), Note: reckonedThreshold}
}

func commonFactorThreshold(rho float64) experiment.Threshold {
	if rho < 0 {
		return experiment.Threshold{X: 8, Note: "All vertices cost the same to change, but the theorem assumes ρ ≥ 0."}
	}
	return experiment.Threshold{X: 8, Proved: true, Note: "A common factor leaves the local statistics nearly uncorrelated."}
}

// delocalised reports whether the perturbation's rows are of length O(1/√n), as
// the theorem asks. At one n that takes a convention: within 4/√n for each
// vector, and moving no diagonal entry by more than 5%.
func delocalised(rows *noise.LowRank) bool {
	n := rows.Order()
	for j := range n {
		squares := 0.0
		for _, vector := range rows.Vectors {
			squares += vector[j] * vector[j]
		}
		if squares*float64(n) > 16*float64(len(rows.Vectors)) || math.Abs(rows.Precision(j, j)/rows.Tau-1) > 0.05 {
			return false
		}
	}
	return true
}

// forecastExact reports whether the changes' statistics are independent and
// settle recovery by themselves.
func (m *Model) forecastExact() bool {
	_, independent := m.noise.Rows.(noise.Identity)
	paired := m.sizes != nil || m.noise.Rows.Null() != nil
	return m.K() == 2 && (independent || m.exchangeable() && paired && !math.IsInf(m.Separation(), 1))
}

// exchangeable reports whether the noise treats all vertices alike.
func (m *Model) exchangeable() bool {
	switch rows := m.noise.Rows.(type) {
	case noise.Identity:
		return true
	case *noise.Groups:
		return len(rows.Members) == 1
	}
	return false
}
