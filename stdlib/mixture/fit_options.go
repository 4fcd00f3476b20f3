package mixture

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/internal/fitting"
	"github.com/planted/planted/stdlib/internal/fitting/em"
	"github.com/planted/planted/stdlib/internal/noise"
)

// FitOption tells [Fit] about the noise, about what is known, or how hard to search.
type FitOption func(*fitSettings)

type fitSettings fitting.Request

func withLayout(layout fitting.Layout) FitOption {
	return func(s *fitSettings) { s.Layouts = append(s.Layouts, layout) }
}

// WithAR1 fits the noise of [covariance.AR1] along the rows, with its "phi".
func WithAR1() FitOption { return withLayout(fitting.Layout{Family: fitting.AR1}) }

// WithBatches gives the rows of each batch a shared Gaussian effect. batch has an entry for each row.
//
// The effects have a covariance of their own, [Fitted.Between]. Where BIC allows, that is a
// multiple of the covariance within a batch, as in [covariance.Batches], and the groups' shares
// are equal. Where the evidence is strong, the batches are taken to hold every label equally
// often, as if by [WithSizesPerBatch]. The parameter "rho" is the effects' share of the variance
// in the directions that part the groups.
func WithBatches(batch []int) FitOption {
	return withLayout(fitting.Layout{Family: fitting.Batches, Batch: slices.Clone(batch)})
}

// WithCommonFactor fits the noise of [covariance.CommonFactor]. Its "rho" can be
// estimated only around fixed centres, and even then rests on one draw of the factor.
func WithCommonFactor() FitOption { return withLayout(fitting.Layout{Family: fitting.CommonFactor}) }

// WithLattice fits the noise of [covariance.Lattice], with its "rho".
// The rows of the observations fill the grid row by row.
func WithLattice(rows, cols int) FitOption {
	return withLayout(fitting.Layout{Family: fitting.Lattice, Rows: rows, Cols: cols})
}

// WithSpatial fits the noise of [covariance.Spatial], with its reach, as "range", and its "share".
// sites has a row of coordinates, all in one unit, for each of at most [MaxSpatialRows] observations.
func WithSpatial(sites mat.Matrix) FitOption {
	return withLayout(fitting.Layout{Family: fitting.Spatial, Sites: sites})
}

// Shape says how the groups' covariances within a row are related.
type Shape int

// The shapes. Spherical and Diagonal work with more columns than rows.
const (
	// Shared gives all groups one covariance.
	Shared Shape = iota
	// Spherical gives each group one variance for all columns, which must be in one unit. With more
	// columns than rows in a group, all groups have the same variance. BIC never chooses it.
	Spherical
	// Scaled gives each group a multiple of one covariance.
	Scaled
	// Diagonal gives each group a variance for each column, and no correlations.
	Diagonal
	// Full gives each group a covariance of its own.
	Full
)

// String returns the shape's name.
func (s Shape) String() string { return em.Shape(s).String() }

// WithShape fixes the shape, which BIC would otherwise choose. Only independent rows and
// batches can have another than Shared. With batches, Spherical and Diagonal leave the
// columns of the effects uncorrelated too. The tails are then Gaussian, unless that
// gives a few outliers a group to themselves or [WithDegreesOfFreedom] says otherwise.
func WithShape(shape Shape) FitOption {
	return func(s *fitSettings) { s.Shape = new(em.Shape(shape)) }
}

// WithDegreesOfFreedom fixes the tails, which BIC would otherwise choose: Student's with
// nu ≥ 1, or Gaussian if nu is +Inf. Only independent rows and batches can have Student's.
func WithDegreesOfFreedom(nu float64) FitOption { return func(s *fitSettings) { s.Freedom = &nu } }

// WithFixedCenters holds the k×p centres fixed. Label a is then that of row a.
func WithFixedCenters(centers mat.Matrix) FitOption {
	return func(s *fitSettings) { s.Centers = &centers }
}

// WithFixedSizes gives label a to exactly sizes[a] rows.
func WithFixedSizes(sizes ...int) FitOption {
	sizes = append([]int{}, sizes...)
	return func(s *fitSettings) { s.Sizes = sizes }
}

// WithSizesPerBatch gives label a to sizes[a] rows of each batch, as in randomised blocks,
// and to at most that many of a batch that is short. It needs [WithBatches], which is then never set aside.
func WithSizesPerBatch(sizes ...int) FitOption {
	sizes = append([]int{}, sizes...)
	return func(s *fitSettings) { s.PerBatch = sizes }
}

// WithKnownLabels gives the labels that are known: one for each row, and −1 where it is unknown.
// Those rows keep their labels, and the groups keep those numbers.
func WithKnownLabels(labels []int) FitOption {
	labels = append([]int{}, labels...)
	return func(s *fitSettings) { s.Labels = labels }
}

// WithFixedC holds the p×p covariance within a row fixed, for Gaussian noise in all groups.
// It must be invertible. A family's parameters are still estimated.
func WithFixedC(c mat.Matrix) FitOption { return func(s *fitSettings) { s.Within = &c } }

// WithFixedCovariance holds the whole covariance of the noise fixed. It must be invertible.
func WithFixedCovariance(sigma covariance.Covariance) FitOption {
	return func(s *fitSettings) { s.Covariance = new(noise.Sealed(sigma)) }
}

// WithStarts sets the number of starts, which is 10 by default.
func WithStarts(starts int) FitOption { return func(s *fitSettings) { s.Starts = &starts } }

// WithSeed sets the seed of the starts and of all draws, which is 1 by default.
func WithSeed(seed uint64) FitOption { return func(s *fitSettings) { s.Seed = seed } }
