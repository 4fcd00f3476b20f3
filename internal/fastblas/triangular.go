package fastblas

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

// leaf is the order up to which a triangle is left to the portable code.
const leaf = 16

// triangular replaces b with a*b, or with the solution x of a*x = b.
type triangular struct {
	kernel kernel
	solve  bool
	a      view
	part   triangle
	diag   blas.Diag
}

// apply shares the columns of b, which are independent, among the cores.
func (t triangular) apply(b view) {
	workers := workersFor(b.rows, b.cols, b.rows/2)
	cols := patchSize(b.cols, ceilDiv(b.cols, maxPatch*workers)*workers)
	share(ceilDiv(b.cols, cols), workers, func(task int, s *scratch) {
		t.recurse(b.block(0, task*cols, b.rows, cols), s)
	})
}

// recurse halves the triangle, which leaves most of the work to one product.
func (t triangular) recurse(b view, s *scratch) {
	n := b.rows
	if n <= leaf {
		t.applyLeaf(b, s)
		return
	}
	// The rows from source on depend on themselves alone, and feed those from target on.
	source, sourceRows, target := 0, halve(n), halve(n)
	if t.part == upper {
		source, sourceRows, target = target, n-target, 0
	}
	targetRows := n - sourceRows
	x, y := b.block(source, 0, sourceRows, b.cols), b.block(target, 0, targetRows, b.cols)
	feed := product{kernel: t.kernel, alpha: 1, a: t.a.block(target, source, targetRows, sourceRows), b: x, c: y}
	if t.solve {
		feed.alpha = -1
		t.corner(source, sourceRows).recurse(x, s)
		feed.runAlone(s)
		t.corner(target, targetRows).recurse(y, s)
		return
	}
	t.corner(target, targetRows).recurse(y, s)
	feed.runAlone(s)
	t.corner(source, sourceRows).recurse(x, s)
}

func (t triangular) corner(from, order int) triangular {
	t.a = t.a.block(from, from, order, order)
	return t
}

// applyLeaf hands gonum long rows, on which it is quickest.
func (t triangular) applyLeaf(b view, s *scratch) {
	routine, uplo, op, stride := gonum.Implementation{}.Dtrmm, blas.Upper, blas.NoTrans, t.a.down
	if t.solve {
		routine = gonum.Implementation{}.Dtrsm
	}
	stored := t.part
	if t.a.across != 1 {
		stored, op, stride = -stored, blas.Trans, t.a.across
	}
	if stored == lower {
		uplo = blas.Lower
	}
	rows := b
	if b.across != 1 {
		rows = view{s.a, b.rows, b.cols, b.cols | 8, 1} // a stride that is no power of two spares the cache
		rows.copyFrom(b)
	}
	routine(blas.Left, uplo, op, t.diag, b.rows, b.cols, 1, t.a.data, stride, rows.data, rows.down)
	if b.across != 1 {
		b.copyFrom(rows)
	}
}
