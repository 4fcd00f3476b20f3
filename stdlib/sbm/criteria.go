package sbm

import (
	"math"

	"github.com/planted/planted/stdlib/report"
)

// Regime says which explicit criterion of exact recovery suits a model.
type Regime string

// The regimes belong to sequences of models, so the line between the first two is a convention.
const (
	// Sparse has degrees of order log n: a and b are at most 2 log n, and p and q at most ⅓.
	Sparse Regime = "sparse"
	// Dense has greater degrees.
	Dense Regime = "dense"
	// WideGap has one probability above ⅔ and the other below ⅓. Neither
	// criterion covers it, and exact recovery is possible.
	WideGap Regime = "wide gap"
)

// Criteria are the paper's conditions for recovery, evaluated at one model.
// They are statements about limits; [Model.Forecast] speaks of the n at hand.
type Criteria struct {
	Regime Regime
	// Complemented says that p or q exceeds ⅔, so that 1−p and 1−q took their places.
	Complemented bool
	// A and B are p and q in units of log(n)/n.
	A, B float64
	// LogNP is log(n·P(n, p, q)). In every regime, exact recovery is possible if and only if it tends to −∞.
	LogNP float64
	// Sparse is (a + b − 2√(ab) − 1) log n + ½ log log n, which must tend to +∞.
	Sparse float64
	// Dense is (√n σ/|p−q|) exp(−n(p−q)²/(2σ²)) with σ² = p(1−p) + q(1−q), which must tend to 0.
	Dense float64
	// AlmostExact is n(p−q)²/(p+q), which must tend to +∞ for all but a vanishing share of the labels to be found.
	AlmostExact float64
	// Exact says that the regime's criterion is on the side of recovery: Sparse above 0, or Dense below 1.
	Exact bool
}

// Criteria evaluates the conditions for recovery. At n = 1, where log n is 0, A, B and Sparse are NaN.
func (m *Model) Criteria() Criteria {
	p, q, n := m.p, m.q, float64(m.n)
	logN := math.Log(n)
	c := Criteria{LogNP: logN + m.LogMinority(), A: math.NaN(), B: math.NaN(), Dense: math.Inf(1)}
	if c.Complemented = max(p, q) > maxDensity && min(p, q) >= 1-maxDensity; c.Complemented {
		p, q = 1-p, 1-q
	}
	if m.n > 1 {
		c.A, c.B = p/rateUnit(m.n), q/rateUnit(m.n)
	}
	rootGap := math.Sqrt(c.A) - math.Sqrt(c.B)
	c.Sparse = (rootGap*rootGap-1)*logN + math.Log(logN)/2
	if gap, variance := math.Abs(p-q), p*(1-p)+q*(1-q); gap > 0 {
		c.Dense = math.Sqrt(n*variance) / gap * math.Exp(-n*gap*gap/(2*variance))
		c.AlmostExact = n * gap * gap / (p + q)
	}
	switch {
	case max(p, q) > maxDensity && !c.Complemented:
		c.Regime, c.Exact = WideGap, true
	case max(c.A, c.B) <= 2*logN && max(p, q) <= 1.0/3:
		c.Regime, c.Exact = Sparse, c.Sparse > 0
	default:
		c.Regime, c.Exact = Dense, c.Dense < 1
	}
	return c
}

func (c Criteria) side() string {
	if c.Exact {
		return "above the threshold"
	}
	return "below the threshold"
}

// Summary lists the criteria, and says which apply.
func (c Criteria) Summary() report.Table {
	table := report.Table{Title: "Criteria of recovery", Columns: []string{"criterion", "value", "must tend to", "applies"}}
	table.Add("exact: log(n·P)", c.LogNP, "−∞", true)
	table.Add("exact, sparse: (a + b − 2√(ab) − 1) log n + ½ log log n", c.Sparse, "+∞", c.Regime == Sparse)
	table.Add("exact, dense: (√n σ/|p−q|) exp(−n(p−q)²/(2σ²))", c.Dense, "0", c.Regime == Dense)
	table.Add("almost exact: n(p−q)²/(p+q)", c.AlmostExact, "+∞", c.Regime != WideGap)
	table.Notes = []string{"Regime: " + string(c.Regime) + ", " + c.side() + " of exact recovery. The criteria are limits; Forecast speaks of this n."}
	if c.Complemented {
		table.Notes = append(table.Notes, "p or q exceeds ⅔, so the criteria are those of the complement, with 1−p and 1−q.")
	}
	return table
}

// String returns the summary as text.
func (c Criteria) String() string { return c.Summary().String() }
