// Package em fits mixtures to rows that are independent, or independent but for
// an effect that the rows of a batch share. Row j is
//
//	centre[label j] + effect[batch j] + noise,
//
// with Gaussian effects, and Gaussian or Student noise. Entries may be missing,
// or known only by an interval.
//
// The search climbs by EM, with each batch's effect taken as independent of its
// labels. That is quick, but too sure of itself, so the fit that wins is refined
// and assessed with sums over the effects and the labels together.
package em

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/fitting/spread"
)

// ErrBreakdown is the error for arithmetic that has overflowed, or lost all its digits.
var ErrBreakdown = errors.New("the covariance could not be estimated: some rows lie too far from the rest, or from the fixed centres")

// Shape says how the groups' covariances are related.
type Shape int

// The shapes. In all but the first, each group has a covariance of its own.
const (
	Shared Shape = iota
	Spherical
	Scaled
	Diagonal
	Full
)

// ShapeNames holds the name of each shape. Saved fits hold these.
var ShapeNames = []string{"shared", "spherical", "scaled", "diagonal", "full"}

// String returns the shape's name.
func (s Shape) String() string {
	if s < Shared || s > Full {
		return fmt.Sprintf("Shape(%d)", int(s))
	}
	return ShapeNames[s]
}

// Uncorrelated reports whether the covariances are diagonal.
func (s Shape) Uncorrelated() bool { return s == Spherical || s == Diagonal }

// Form is the choices that BIC can make.
type Form struct {
	Shape       Shape
	Student     bool
	EqualShares bool
	// Tied makes the covariance between batches a multiple of that within them, which is Shared.
	Tied bool
}

// Parameters describe a mixture. They are not changed once they are made.
type Parameters struct {
	Form
	Weights []float64
	Centers *mat.Dense
	// Within has one covariance if it is Shared, and else one for each group.
	Within []spread.Matrix
	// Freedom is the degrees of freedom of Student noise.
	Freedom float64
	// Between is the covariance of the batches' effects, if there are any.
	Between spread.Matrix
	// Theta holds the parameters of a family of noise that another package fits.
	Theta []float64
	// Order is nil unless that package lets the labels follow their neighbours. It then holds the k×k
	// log-probabilities that one label follows another along a chain, or else one pull between neighbours.
	Order []float64
}

// WithinOf returns the covariance of a group.
func (p *Parameters) WithinOf(a int) spread.Matrix { return p.Within[a%len(p.Within)] }

// Pooled returns the mean covariance of a row.
func (p *Parameters) Pooled() spread.Matrix {
	if len(p.Within) == 1 {
		return p.Within[0]
	}
	pooled := p.Within[0].Times(0)
	for a, weight := range p.Weights {
		pooled.Add(weight, p.Within[a])
	}
	return pooled
}

// Fit is parameters, and what they say about the rows.
type Fit struct {
	Parameters
	LogLikelihood float64
	// BIC is −2·LogLikelihood plus log n for each of the Estimated parameters.
	BIC       float64
	Estimated int
	Converged bool

	// Probabilities is n×k, and Trend holds the part of each row's noise that it shares
	// with others, or is nil if there is none. Both are set once the fit is assessed.
	Probabilities []float64
	Trend         *mat.Dense
	// Disputed marks the rows to which a fit that is nearly as good gives another label.
	Disputed []bool
	Rivals   []Rival // those fits

	effects []effect
}

// Rival is another maximum of the likelihood.
type Rival struct {
	Probabilities []float64 // rough ones
	Behind        float64   // in BIC
}

// Score sets the log-likelihood of a fit to d, and the BIC.
func (f *Fit) Score(d *Data, logLikelihood float64) {
	f.LogLikelihood, f.Estimated = logLikelihood, d.estimated(&f.Parameters)
	f.BIC = float64(f.Estimated)*math.Log(float64(d.N)) - 2*logLikelihood
}

// Labels returns each row's likeliest label.
func (f *Fit) Labels() []int {
	labels := make([]int, 0, len(f.Probabilities)/len(f.Weights))
	for row := range slices.Chunk(f.Probabilities, len(f.Weights)) {
		labels = append(labels, floats.MaxIdx(row))
	}
	return labels
}

// doubt returns the share of the likeliest labels that are expected to be wrong.
func (f *Fit) doubt() float64 {
	sure := 0.0
	for row := range slices.Chunk(f.Probabilities, len(f.Weights)) {
		sure += floats.Max(row)
	}
	return 1 - sure/float64(len(f.Probabilities)/len(f.Weights))
}

// Best returns the fit of least BIC. It passes over nil, and prefers the earlier of two
// that differ by rounding, so that a change of units cannot swap them.
func Best(fits ...*Fit) (best *Fit) {
	for _, f := range fits {
		if f != nil && (best == nil || f.BIC < best.BIC-1e-3) {
			best = f
		}
	}
	return best
}

// estimated counts the parameters that are not given.
func (d *Data) estimated(p *Parameters) int {
	k, r := d.K, d.R
	triangle, count := r*(r+1)/2, len(p.Theta)
	if d.guessed {
		count++
	}
	if p.Order != nil {
		count += max(1, len(p.Order)-2*k+1)
	}
	if d.Centers == nil {
		count += k * r
	}
	if d.Sizes == nil && !p.EqualShares {
		count += k - 1
	}
	if d.Within == nil {
		count += [...]int{Shared: triangle, Spherical: k, Scaled: triangle + k - 1, Diagonal: k * r, Full: k * triangle}[p.Shape]
	}
	if p.Shape == Spherical && d.OneVariance {
		count -= k - 1
	}
	if p.Student && d.Freedom == 0 {
		count++
	}
	switch {
	case d.Batches == nil || d.Rho != nil:
	case p.Tied:
		count++
	case p.Shape.Uncorrelated():
		count += r
	default:
		count += triangle
	}
	return count
}

// EvenedShares reports whether a fit to d has equal shares by choice, for which its BIC does not pay.
func (d *Data) EvenedShares(f *Fit) bool { return f.EqualShares || d.guessed }
