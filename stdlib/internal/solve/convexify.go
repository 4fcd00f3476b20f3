package solve

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/internal/spd"
)

// ridge is added to the diagonal, in proportion, so that dependent changes of one vertex leave it definite.
const ridge = 1e-6

// convexify moves as much of each vertex's own block of A into c as keeps A
// semidefinite. That changes no labeling's value, since z² = z and a vertex makes
// one change at most, and it raises the value in between. It reports whether a
// Cholesky factorisation has shown A to be semidefinite.
func (q *quadratic) convexify(s *search) bool {
	for u := range q.n {
		extra := ridge*q.row(u)[u] + s.slack
		q.row(u)[u] += extra
		q.c[u] -= extra
	}
	share := max(0, q.leastShare(s)*0.98)
	for _, trial := range []float64{share, share * 0.9, share * 0.5, 0} {
		moved := *q
		moved.a, moved.c = slices.Clone(q.a), slices.Clone(q.c)
		moved.shift(trial)
		definite, _ := spd.Factor(s.ctx, moved.a, q.n) // spend notices an interrupt
		if s.spend(q.n*q.n*(q.n/48+16) + 4096); definite {
			q.shift(trial)
			return true
		}
	}
	return false
}

func (q *quadratic) shift(share float64) {
	for j := range len(q.first) - 1 {
		for u := q.first[j]; u < q.first[j+1]; u++ {
			q.c[u] += share * q.row(u)[u]
			floats.Scale(1-share, q.row(u)[q.first[j]:q.first[j+1]])
		}
	}
}

// leastShare estimates the least eigenvalue of A relative to its diagonal blocks.
func (q *quadratic) leastShare(s *search) float64 {
	roots := q.blockRoots()
	x := make([]float64, q.n)
	steps := min(q.n, 24+q.n/16)
	s.spend(steps * (q.n*(q.n/4+steps/2+32) + 48*steps))
	return min(1, spd.LeastEigenvalue(func(dst, v []float64) {
		copy(x, v)
		for u := q.n - 1; u >= 0; u-- {
			from := u + 1 - len(roots[u])
			x[u] /= roots[u][u-from]
			floats.AddScaled(x[from:u], -x[u], roots[u][:u-from])
		}
		spd.Multiply(dst, q.a, x)
		for u, root := range roots {
			from := u + 1 - len(root)
			dst[u] = (dst[u] - floats.Dot(dst[from:u], root[:u-from])) / root[u-from]
		}
	}, q.n, steps))
}

// blockRoots returns the rows of the lower Cholesky factors of the diagonal blocks.
func (q *quadratic) blockRoots() [][]float64 {
	roots := make([][]float64, q.n)
	for j := range len(q.first) - 1 {
		from := q.first[j]
		for u := from; u < q.first[j+1]; u++ {
			root := slices.Clone(q.row(u)[from : u+1])
			for t := range u - from {
				root[t] = (root[t] - floats.Dot(root[:t], roots[from+t][:t])) / roots[from+t][t]
			}
			last := u - from
			root[last] = math.Sqrt(max(root[last]-floats.Dot(root[:last], root[:last]), 1e-300))
			roots[u] = root
		}
	}
	return roots
}
