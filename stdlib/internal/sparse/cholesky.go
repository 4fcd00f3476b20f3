package sparse

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// MaxFill is the most entries that a factor may have; it takes 12 bytes for each.
const MaxFill = 1 << 28

// ErrIndefinite is returned for a matrix that is not positive definite.
var ErrIndefinite = errors.New("not positive definite")

// Cholesky is a triangular factor U of a symmetric matrix, with UᵀU equal to
// it. U is triangular in the order of elimination, and indexed as the matrix is.
type Cholesky struct {
	order []int32
	pivot []float64
	upper Matrix // row r belongs to vertex order[r]
}

// elimination is the state of a factorisation, indexed by place in the order.
type elimination struct {
	*Cholesky
	source  *Symmetric
	place   []int32
	parent  []int32 // the elimination tree; -1 at a root
	visited []int32 // the last column whose pattern held the row
	pattern []int32
}

// Factor factors s. A pivot below tolerance times its diagonal entry counts as zero.
func Factor(ctx context.Context, s *Symmetric, tolerance float64) (*Cholesky, error) {
	n := len(s.Diagonal)
	e := elimination{
		Cholesky: &Cholesky{order: eliminationOrder(&s.Off), pivot: make([]float64, n)},
		source:   s,
		place:    make([]int32, n),
		parent:   slices.Repeat([]int32{-1}, n),
		visited:  make([]int32, n),
	}
	for r, v := range e.order {
		e.place[v] = int32(r)
	}
	if err := e.allocate(ctx); err != nil {
		return nil, err
	}
	if err := e.fill(ctx, tolerance); err != nil {
		return nil, err
	}
	for at, r := range e.upper.Index {
		e.upper.Index[at] = e.order[r]
	}
	return e.Cholesky, nil
}

// column returns the rows that have an entry in column c, each before its
// ancestors. On the first pass it also builds the tree.
func (e *elimination) column(c int32) []int32 {
	e.pattern, e.visited[c] = e.pattern[:0], c
	neighbours, _ := e.source.Off.Row(int(e.order[c]))
	for _, v := range neighbours {
		from := len(e.pattern)
		for r := e.place[v]; r < c && e.visited[r] != c; r = e.parent[r] {
			e.pattern, e.visited[r] = append(e.pattern, r), c
			if e.parent[r] < 0 {
				e.parent[r] = c
			}
		}
		slices.Reverse(e.pattern[from:])
	}
	slices.Reverse(e.pattern)
	return e.pattern
}

func (e *elimination) allocate(ctx context.Context) error {
	start := make([]int, len(e.order)+1)
	total := 0
	for c := range int32(len(e.order)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, r := range e.column(c) {
			start[r+1]++
		}
		if total += len(e.pattern); total > MaxFill {
			return fmt.Errorf("too large for memory: its Cholesky factor has more than %d entries", MaxFill)
		}
	}
	for r := range e.order {
		start[r+1] += start[r]
	}
	e.upper = Matrix{start, make([]int32, total), make([]float64, total)}
	return nil
}

// fill computes U a column at a time, each by a triangular solve with the earlier ones.
func (e *elimination) fill(ctx context.Context, tolerance float64) error {
	u := e.upper
	end := slices.Clone(u.Start)
	x := make([]float64, len(e.order))
	for c, v := range e.order {
		if err := ctx.Err(); err != nil {
			return err
		}
		neighbours, values := e.source.Off.Row(int(v))
		for at, w := range neighbours {
			if int(e.place[w]) < c {
				x[e.place[w]] = values[at]
			}
		}
		rest := e.source.Diagonal[v]
		for _, r := range e.column(int32(c)) {
			entry := x[r] / e.pivot[r]
			x[r] = 0
			row := u.Value[u.Start[r]:end[r]]
			for at, later := range u.Index[u.Start[r]:end[r]] {
				x[later] -= row[at] * entry
			}
			rest -= entry * entry
			u.Index[end[r]], u.Value[end[r]] = int32(c), entry
			end[r]++
		}
		if !(rest > tolerance*math.Abs(e.source.Diagonal[v])) {
			return ErrIndefinite
		}
		e.pivot[c] = math.Sqrt(rest)
	}
	return nil
}

// LogDet returns the logarithm of the factored matrix's determinant.
func (f *Cholesky) LogDet() float64 {
	sum := 0.0
	for _, p := range f.pivot {
		sum += 2 * math.Log(p)
	}
	return sum
}

// Multiply replaces x, a row-major array with cols columns, by Ux.
func (f *Cholesky) Multiply(x []float64, cols int) {
	for r, v := range f.order {
		for c := range cols {
			at := int(v)*cols + c
			x[at] = f.pivot[r]*x[at] + f.upper.dot(r, x[c:], cols)
		}
	}
}

// Divide replaces x, a row-major array with cols columns, by U⁻¹x.
func (f *Cholesky) Divide(x []float64, cols int) {
	for r, v := range slices.Backward(f.order) {
		for c := range cols {
			at := int(v)*cols + c
			x[at] = (x[at] - f.upper.dot(r, x[c:], cols)) / f.pivot[r]
		}
	}
}
