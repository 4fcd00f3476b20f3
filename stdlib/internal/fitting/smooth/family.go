package smooth

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/noise"
)

// precision is the part of a [noise.Factor] that a search needs.
type precision interface {
	LogDet() float64
	Solve(dst, x []float64, cols int)
	Precision(i, j int) float64
}

// Pair is two rows that are neighbours.
type Pair [2]int32

// Family is a set of matrices R(θ). It is searched in coordinates in which
// equal steps matter about equally.
type Family struct {
	// Pairs lists the closest neighbours.
	Pairs []Pair

	low, high, origin []float64 // the box that is searched, and where the search begins
	resolution        float64
	natural           func(theta []float64) []float64 // from the search's coordinates
	strengthen        func(theta []float64) []float64 // to strong dependence of the same kind
	exactly           func(ctx context.Context, natural []float64) (noise.Factor, error)
	approximately     func(natural []float64) precision // nil if exactly is quick
	detrend           func(x *mat.Dense) *mat.Dense     // takes away the mean of a wide neighbourhood; nil if R is known
	around            []Pair                            // the neighbours that a patch of one label would take in
	joint             *noise.Covariance                 // all of the noise, if it is known and no Kronecker product
}

func (f *Family) quickly(ctx context.Context, theta []float64) (precision, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if f.approximately != nil {
		return f.approximately(f.natural(theta)), nil
	}
	return f.exactly(ctx, f.natural(theta))
}

// search climbs by steps along the axes and diagonals, which it halves when none
// gains. Once θ has settled it returns the very same θ, so R need not be made again.
func (f *Family) search(from []float64, value func(theta []float64) (float64, error)) ([]float64, error) {
	step := f.resolution
	if from == nil {
		from, step = f.origin, 1
	}
	moves := [][][]float64{{}, {{1}, {-1}}, {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}}}[len(from)]
	highest, err := value(from)
	tried := map[string]bool{fmt.Sprint(from): true}
	for err == nil && len(from) > 0 && step >= f.resolution {
		gained := false
		for _, move := range moves {
			// A move that gains is repeated, twice as far each time.
			for length := step; err == nil; length *= 2 {
				to := f.moved(from, move, length)
				if tried[fmt.Sprint(to)] {
					break
				}
				tried[fmt.Sprint(to)] = true
				var reached float64
				if reached, err = value(to); !(reached > highest) {
					break
				}
				from, highest, gained = to, reached, true
			}
		}
		if !gained {
			step /= 2
		}
	}
	return from, err
}

func (f *Family) moved(from, move []float64, length float64) []float64 {
	to := slices.Clone(from)
	for i := range to {
		to[i] = min(max(to[i]+length*move[i], f.low[i]), f.high[i])
	}
	return to
}

// correlated returns a family with one parameter that acts like a correlation, searched as its atanh.
func correlated(pairs []Pair, build func(rho float64) (noise.Factor, error)) *Family {
	const limit, strong = 6, 2.5 // 0.999988 and 0.987
	return &Family{
		Pairs: pairs, around: pairs, low: []float64{-limit}, high: []float64{limit}, origin: []float64{0}, resolution: 1.0 / 128,
		detrend:    func(x *mat.Dense) *mat.Dense { return lessDiffused(x, pairs) },
		natural:    func(theta []float64) []float64 { return []float64{math.Tanh(theta[0])} },
		strengthen: func(theta []float64) []float64 { return []float64{math.Copysign(strong, theta[0])} },
		exactly:    func(_ context.Context, rho []float64) (noise.Factor, error) { return build(rho[0]) },
	}
}

// lessDiffused returns x less what becomes of it when neighbours on a chain or a grid keep evening out their values.
func lessDiffused(x *mat.Dense, pairs []Pair) *mat.Dense {
	const steps, rate = 16, 0.2
	trend, flow := mat.DenseCopyOf(x), make([]float64, x.RawMatrix().Cols)
	for range steps {
		before := mat.DenseCopyOf(trend)
		for _, pair := range pairs {
			floats.SubTo(flow, before.RawRowView(int(pair[0])), before.RawRowView(int(pair[1])))
			floats.AddScaled(trend.RawRowView(int(pair[0])), -rate, flow)
			floats.AddScaled(trend.RawRowView(int(pair[1])), rate, flow)
		}
	}
	trend.Sub(x, trend)
	return trend
}

// Neighbours lists, for each of n rows, those that a patch would take in with it.
func (f *Family) Neighbours(n int) [][]int32 {
	around := make([][]int32, n)
	for _, pair := range f.around {
		around[pair[0]], around[pair[1]] = append(around[pair[0]], pair[1]), append(around[pair[1]], pair[0])
	}
	return around
}

// AR1 is the family φ^|i−j| on n rows.
func AR1(n int) *Family {
	return correlated(Successive(n), func(phi float64) (noise.Factor, error) { return noise.NewChain(n, phi) })
}

// Successive pairs each of n rows with the next.
func Successive(n int) []Pair {
	pairs := make([]Pair, n-1)
	for j := range pairs {
		pairs[j] = Pair{int32(j), int32(j + 1)}
	}
	return pairs
}

// Lattice is the family (D − ρA)⁻¹ on a grid.
func Lattice(rows, cols int) *Family {
	var pairs []Pair
	for j := range rows * cols {
		if (j+1)%cols != 0 {
			pairs = append(pairs, Pair{int32(j), int32(j + 1)})
		}
		if j+cols < rows*cols {
			pairs = append(pairs, Pair{int32(j), int32(j + cols)})
		}
	}
	return correlated(pairs, func(rho float64) (noise.Factor, error) { return noise.NewLattice(rows, cols, rho) })
}

// Fixed is the family whose one member is the given invertible covariance.
func Fixed(sigma *noise.Covariance) *Family {
	same := func(theta []float64) []float64 { return theta }
	f := &Family{
		Pairs: Successive(sigma.N), natural: same, strengthen: same,
		exactly: func(context.Context, []float64) (noise.Factor, error) { return sigma.Rows, nil },
	}
	if sigma.Within == nil {
		f.joint = sigma
	}
	return f
}
