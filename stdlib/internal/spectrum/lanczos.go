// Package spectrum finds a few extreme eigenpairs of a large symmetric matrix
// from its products with vectors, which gonum's dense solvers cannot.
package spectrum

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/planted/planted/stdlib/internal/scratch"
)

// Operator sets dst to the product of a symmetric matrix with x.
type Operator func(dst, x []float64)

// End is an end of the spectrum.
type End int

// The ends. Farthest is whichever lies farther from zero.
const (
	Lowest   End = -1
	Farthest End = 0
	Highest  End = 1
)

// Pair is an approximate eigenvalue and its unit vector.
type Pair struct {
	Value  float64
	Vector []float64
	// Opposite estimates the eigenvalue at the other end.
	Opposite float64
}

const (
	lanczosSteps    = 32 // between restarts; each step keeps one vector
	lanczosRestarts = 12
	smallOrder      = 300
)

var errNoConvergence = errors.New("a small eigenvalue problem did not converge")

// Extreme returns the eigenpair at one end by the Lanczos method, to within an
// estimated angle. Where eigenvalues crowd that end, it settles for a mixture
// of their vectors. It overwrites start, which must not be zero.
func Extreme(ctx context.Context, op Operator, start []float64, end End, angle float64) (Pair, error) {
	var pair Pair
	l := lanczos{op: op, basis: [][]float64{start}}
	defer func() { scratch.Release(l.basis[1:]...) }()
	for range lanczosRestarts {
		r, err := l.run(ctx, end, angle)
		if err != nil {
			return Pair{}, err
		}
		floats.Scale(r.weights[0], start)
		for j := 1; j < len(r.weights); j++ {
			floats.AddScaled(start, r.weights[j], l.basis[j])
		}
		end, pair.Value, pair.Vector = r.end, r.value, start
		if math.Abs(r.opposite) > math.Abs(pair.Opposite) {
			pair.Opposite = r.opposite
		}
		if r.within(angle) {
			break
		}
	}
	normalize(start)
	return pair, nil
}

// Least estimates, from above, the least eigenvalue of an operator of order n. It
// takes at most the given number of steps, and is exact to rounding if that is at least n.
func Least(op Operator, n, steps int) float64 {
	start := fixedStart(n)
	normalize(start)
	l := lanczos{op: op, exact: true, basis: [][]float64{start}}
	for range min(n, steps) {
		if l.extend() {
			break
		}
	}
	// Dsterf panics where it has to scale the matrix itself.
	unit := max(floats.Norm(l.diagonal, math.Inf(1)), floats.Max(l.offDiagonal), 1e-300)
	floats.Scale(1/unit, l.diagonal)
	floats.Scale(1/unit, l.offDiagonal)
	if !(gonum.Implementation{}).Dsterf(len(l.diagonal), l.diagonal, l.offDiagonal) {
		return math.NaN()
	}
	return unit * l.diagonal[0]
}

// fixedStart returns noise that is the same in every call.
func fixedStart(n int) []float64 {
	rng, start := rand.New(rand.NewPCG(1, 2)), make([]float64, n)
	for i := range start {
		start[i] = rng.NormFloat64()
	}
	return start
}

// lanczos builds a Krylov basis in which the operator is tridiagonal.
type lanczos struct {
	// exact keeps the basis orthogonal to the end. Left alone, it stays so until an extreme pair has converged.
	exact                 bool
	op                    Operator
	basis                 [][]float64
	diagonal, offDiagonal []float64
}

func (l *lanczos) run(ctx context.Context, end End, angle float64) (r ritz, err error) {
	normalize(l.basis[0])
	l.diagonal, l.offDiagonal = l.diagonal[:0], l.offDiagonal[:0]
	// The first Ritz values can seem settled while an end is still hidden, above all in a small spectrum.
	firstLook := 4
	if len(l.basis[0]) <= smallOrder {
		firstLook = 16
	}
	for step := 1; step <= lanczosSteps; step++ {
		if err := ctx.Err(); err != nil {
			return r, err
		}
		exhausted := l.extend()
		if exhausted || step >= firstLook && (step < 12 || step%4 == 0) {
			if r, err = l.ritz(end); err != nil || r.within(angle) || exhausted {
				return r, err
			}
		}
	}
	return r, nil
}

// extend adds a vector to the basis, or reports that the basis spans an invariant subspace.
func (l *lanczos) extend() (exhausted bool) {
	j := len(l.diagonal)
	if len(l.basis) == j+1 {
		l.basis = append(l.basis, scratch.Vector(len(l.basis[0])))
	}
	current, next := l.basis[j], l.basis[j+1]
	l.op(next, current)
	var previous float64
	if j > 0 {
		previous = l.offDiagonal[j-1]
		floats.AddScaled(next, -previous, l.basis[j-1])
	}
	alpha := floats.Dot(next, current)
	floats.AddScaled(next, -alpha, current)
	rounding := 1e-4 // an operator may round to 16 bits
	if l.exact {
		rounding = 1e-14
		for _, earlier := range l.basis[:j+1] {
			floats.AddScaled(next, -floats.Dot(next, earlier), earlier)
		}
	}
	beta := normalize(next)
	if beta <= rounding*(math.Abs(alpha)+previous) {
		beta = 0
	}
	l.diagonal, l.offDiagonal = append(l.diagonal, alpha), append(l.offDiagonal, beta)
	return beta == 0
}

// ritz is the best approximation to an extreme pair within the basis.
type ritz struct {
	end                            End
	value, opposite, gap, residual float64
	weights                        []float64
}

func (r ritz) within(angle float64) bool {
	return r.residual <= angle*max(r.gap, 0.005*math.Abs(r.value))
}

func (l *lanczos) ritz(end End) (ritz, error) {
	n := len(l.diagonal)
	values, vectors := slices.Clone(l.diagonal), make([]float64, n*n)
	if !(gonum.Implementation{}).Dsteqr(lapack.EVTridiag, n, values, slices.Clone(l.offDiagonal), vectors, n, make([]float64, 2*n)) {
		return ritz{}, errNoConvergence
	}
	r, at, inner := ritz{end: Highest, weights: make([]float64, n)}, n-1, max(0, n-2)
	if end == Lowest || end == Farthest && -values[0] > values[n-1] {
		r.end, at, inner = Lowest, 0, min(1, n-1)
	}
	for j := range r.weights {
		r.weights[j] = vectors[j*n+at]
	}
	r.value, r.opposite, r.gap = values[at], values[n-1-at], math.Abs(values[at]-values[inner])
	r.residual = l.offDiagonal[n-1] * math.Abs(r.weights[n-1])
	return r, nil
}

// normalize scales x to unit length unless it is zero, and returns the length it had.
func normalize(x []float64) float64 {
	length := math.Sqrt(floats.Dot(x, x))
	if length < 1e-150 || length > 1e150 { // the squares may have left the range
		length = floats.Norm(x, 2)
	}
	if length > 0 {
		floats.Scale(1/length, x)
	}
	return length
}
