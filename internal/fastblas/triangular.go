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

// apply shares the work among the cores: by the columns of b, which are
// independent, or if they are too few, within each product.
func (t triangular) apply(b view) {
	if b.rows > max(2*b.cols, depthBlock) {
		t.halve(b, triangular.apply, product.run)
		return
	}
	workers := workersFor(b.rows, b.cols, b.rows/2)
	cols := patchSize(b.cols, ceilDiv(b.cols, maxPatch*workers)*workers)
	share(ceilDiv(b.cols, cols), workers, func(task int, s *scratch) {
		t.applyAlone(b.block(0, task*cols, b.rows, cols), s)
	})
}

func (t triangular) applyAlone(b view, s *scratch) {
	if b.rows <= leaf {
		t.applyLeaf(b, s)
		return
	}
	t.halve(b, func(t triangular, b view) { t.applyAlone(b, s) }, func(p product) { p.runAlone(s) })
}

// halve does the work as two smaller triangles and one product.
func (t triangular) halve(b view, apply func(triangular, view), multiply func(product)) {
	// The rows from source on depend on themselves alone, and feed those from target on.
	source, sourceRows, target := 0, firstHalf(b.rows), firstHalf(b.rows)
	if t.part == upper {
		source, sourceRows, target = target, b.rows-target, 0
	}
	targetRows := b.rows - sourceRows
	x, y := b.block(source, 0, sourceRows, b.cols), b.block(target, 0, targetRows, b.cols)
	feed := product{kernel: t.kernel, alpha: 1, a: t.a.block(target, source, targetRows, sourceRows), b: x, c: y}
	if t.solve {
		feed.alpha = -1
		apply(t.corner(source, sourceRows), x)
		multiply(feed)
		apply(t.corner(target, targetRows), y)
		return
	}
	apply(t.corner(target, targetRows), y)
	multiply(feed)
	apply(t.corner(source, sourceRows), x)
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
		transpose(rows, b.t())
	}
	routine(blas.Left, uplo, op, t.diag, b.rows, b.cols, 1, t.a.data, stride, rows.data, rows.down)
	if b.across != 1 {
		transposeBack(b.t(), rows)
	}
}

// transpose copies a tall matrix to a wide one. Both are stored by rows.
func transpose(wide, tall view) {
	for j := range tall.rows {
		for i, x := range tall.row(j) {
			wide.data[i*wide.down+j] = x
		}
	}
}

func transposeBack(tall, wide view) {
	for j := range tall.rows {
		row := tall.row(j)
		for i := range row {
			row[i] = wide.data[i*wide.down+j]
		}
	}
}
