package covariance

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/noise"
	"github.com/planted/planted/stdlib/internal/sparse"
)

// Entry is one entry of a sparse matrix. Rows and columns count from 0.
type Entry struct {
	Row, Col int
	Value    float64
}

// SparsePrecision returns M⁻¹ ⊗ C for the positive definite n×n matrix M with the given entries.
//
// An entry off the diagonal stands for its mirror image too, so one triangle is
// enough. If both are given they must agree. An entry given twice is an error.
// So is a matrix whose Cholesky factor would have more than 2²⁸ entries.
func SparsePrecision(ctx context.Context, n int, entries []Entry, c mat.Matrix) (Covariance, error) {
	return product(ctx, "sparse precision", c, func() (noise.Factor, []any, error) {
		if err := checkEntries(n, entries); err != nil {
			return nil, nil, err
		}
		m, err := assemble(n, entries)
		if err != nil {
			return nil, nil, err
		}
		factor, err := noise.NewSparse(ctx, m)
		return factor, []any{m.Diagonal, m.Off.Start, m.Off.Index, m.Off.Value}, err
	})
}

func checkEntries(n int, entries []Entry) error {
	if err := checkVertices(n); err != nil {
		return err
	}
	for at, e := range entries {
		if min(e.Row, e.Col) < 0 || max(e.Row, e.Col) >= n {
			return fmt.Errorf("entries[%d] is at (%d, %d), but rows and columns must be between 0 and %d", at, e.Row, e.Col, n-1)
		}
		if math.IsNaN(e.Value) || math.IsInf(e.Value, 0) {
			return fmt.Errorf("entries[%d] has the value %v, but must be finite", at, e.Value)
		}
	}
	if len(entries) < n {
		return fmt.Errorf("the precision is singular: there are %d entries, but its diagonal alone needs %d", len(entries), n)
	}
	return nil
}

func byPosition(a, b Entry) int { return cmp.Or(a.Row-b.Row, a.Col-b.Col) }

func assemble(n int, entries []Entry) (*sparse.Symmetric, error) {
	entries = slices.Clone(entries)
	slices.SortFunc(entries, byPosition)
	m := &sparse.Symmetric{Diagonal: make([]float64, n)}
	for at, e := range entries {
		if at > 0 && byPosition(e, entries[at-1]) == 0 {
			return nil, fmt.Errorf("entry (%d, %d) is given twice, as %v and %v; give it once", e.Row, e.Col, entries[at-1].Value, e.Value)
		}
		if e.Row == e.Col {
			m.Diagonal[e.Row] = e.Value
		}
	}
	off, err := bothTriangles(entries, m.Diagonal)
	for i := range n {
		for ; len(off) > 0 && off[0].Row == i; off = off[1:] {
			m.Off.Add(off[0].Col, off[0].Value)
		}
		m.Off.EndRow()
	}
	return m, err
}

// bothTriangles returns the nonzero entries off the diagonal and their mirror images, in order.
func bothTriangles(sorted []Entry, diagonal []float64) ([]Entry, error) {
	var off []Entry
	for _, e := range sorted {
		mirror := Entry{e.Col, e.Row, e.Value}
		if at, given := slices.BinarySearchFunc(sorted, mirror, byPosition); given {
			if e.Row >= e.Col {
				continue
			}
			if other := sorted[at].Value; math.Abs(other-e.Value) > noise.Asymmetry*math.Sqrt(math.Abs(diagonal[e.Row]*diagonal[e.Col])) {
				return nil, fmt.Errorf("the precision is not symmetric: entry (%d, %d) is %v, but entry (%d, %d) is %v",
					e.Row, e.Col, e.Value, e.Col, e.Row, other)
			}
		}
		if e.Value != 0 {
			off = append(off, e, mirror)
		}
	}
	slices.SortFunc(off, byPosition)
	return off, nil
}
