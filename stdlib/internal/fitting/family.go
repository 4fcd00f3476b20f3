package fitting

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/planted/planted/stdlib/internal/noise"
)

// precision is the part of a [noise.Factor] that the search for θ needs.
// Precision is asked only for the diagonal.
type precision interface {
	LogDet() float64
	Solve(dst, x []float64, cols int)
	Precision(i, j int) float64
}

// pair is two rows that are neighbours.
type pair [2]int32

// Family is a set of matrices R(θ). It is searched in coordinates in which
// equal steps matter about equally.
type Family struct {
	Name string

	low, high, origin []float64 // the box that is searched, and where the search begins
	resolution        float64
	natural           func(theta []float64) []float64 // from the search's coordinates
	strengthen        func(theta []float64) []float64 // to strong dependence of the same kind
	exactly           func(ctx context.Context, natural []float64) (noise.Factor, error)
	approximately     func(natural []float64) precision // nil if exactly is quick
	neighbours        []pair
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
func correlated(name string, signed bool, neighbours []pair, build func(rho float64) (noise.Factor, error)) *Family {
	const limit, strong = 6, 2.5 // 0.999988 and 0.987
	f := &Family{
		Name: name, low: []float64{0}, high: []float64{limit}, origin: []float64{0}, resolution: 1.0 / 128, neighbours: neighbours,
		natural:    func(theta []float64) []float64 { return []float64{math.Tanh(theta[0])} },
		strengthen: func(theta []float64) []float64 { return []float64{math.Copysign(strong, theta[0])} },
		exactly:    func(_ context.Context, rho []float64) (noise.Factor, error) { return build(rho[0]) },
	}
	if signed {
		f.low[0] = -limit
	}
	return f
}

// AR1 is the family φ^|i−j| on n rows.
func AR1(n int) *Family {
	return correlated("AR(1)", true, successive(n), func(phi float64) (noise.Factor, error) { return noise.NewChain(n, phi) })
}

func successive(n int) []pair {
	pairs := make([]pair, n-1)
	for j := range pairs {
		pairs[j] = pair{int32(j), int32(j + 1)}
	}
	return pairs
}

// Batches is the family with correlation ρ ≥ 0 between rows of one batch.
func Batches(batch []int) *Family {
	// Neighbours are drawn at random, as the order within a batch means nothing.
	var pairs []pair
	last := map[int]int{}
	for _, j := range rand.New(rand.NewPCG(0, 0)).Perm(len(batch)) {
		if i, seen := last[batch[j]]; seen {
			pairs = append(pairs, pair{int32(i), int32(j)})
		}
		last[batch[j]] = j
	}
	return correlated("batches", false, pairs, func(rho float64) (noise.Factor, error) { return noise.NewGroups(len(batch), batch, rho) })
}

// Lattice is the family (D − ρA)⁻¹ on a grid.
func Lattice(rows, cols int) *Family {
	var pairs []pair
	for j := range rows * cols {
		if (j+1)%cols != 0 {
			pairs = append(pairs, pair{int32(j), int32(j + 1)})
		}
		if j+cols < rows*cols {
			pairs = append(pairs, pair{int32(j), int32(j + cols)})
		}
	}
	return correlated("lattice", true, pairs, func(rho float64) (noise.Factor, error) { return noise.NewLattice(rows, cols, rho) })
}

// Fixed is the family with one member, which is invertible.
func Fixed(rows noise.Factor) *Family {
	same := func(theta []float64) []float64 { return theta }
	return &Family{
		Name: "known-noise", natural: same, strengthen: same, neighbours: successive(rows.Order()),
		exactly: func(context.Context, []float64) (noise.Factor, error) { return rows, nil },
	}
}
