package fastblas

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// product adds alpha*a*b to a part of c.
type product struct {
	kernel
	alpha    float64
	a, b, c  view
	part     triangle
	diagonal int // the column of c in which row 0 meets the diagonal
}

// byRows returns the same product with c stored by rows, as the kernels need.
func (p product) byRows() product {
	if p.c.across != 1 {
		p.a, p.b, p.c, p.part, p.diagonal = p.b.t(), p.a.t(), p.c.t(), -p.part, -p.diagonal
	}
	return p
}

// run shares patches of c among the cores. No sum is split between patches.
func (p product) run() {
	p = p.byRows()
	workers := workersFor(p.c.rows, p.c.cols, p.a.cols)
	down, across := ceilDiv(p.c.rows, maxPatch), ceilDiv(p.c.cols, maxPatch)
	for workers > 1 && down*across < 3*workers && max(p.c.rows/down, p.c.cols/across) >= 2*minPatch {
		if p.c.rows/down >= p.c.cols/across {
			down *= 2
		} else {
			across *= 2
		}
	}
	rows, cols := patchSize(p.c.rows, down), patchSize(p.c.cols, across)
	down, across = ceilDiv(p.c.rows, rows), ceilDiv(p.c.cols, cols)
	share(down*across, workers, func(task int, s *scratch) {
		p.patch(task/across*rows, task%across*cols, rows, cols).runAlone(s)
	})
}

// minPatch is a multiple of every kernel's rows and columns, and divides maxPatch.
const minPatch = 48

func patchSize(length, parts int) int { return ceilDiv(length, parts*minPatch) * minPatch }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// workersFor returns how many goroutines a product of this shape can keep busy.
func workersFor(m, n, k int) int {
	const worthwhile = 1 << 20 // multiplications
	return int(max(1, min(float64(m)*float64(n)*float64(k)/worthwhile, float64(runtime.GOMAXPROCS(0)))))
}

func share(tasks, workers int, do func(task int, s *scratch)) {
	var next atomic.Int64
	work := func() {
		s := scratches.Get().(*scratch)
		defer scratches.Put(s)
		for task := int(next.Add(1)) - 1; task < tasks; task = int(next.Add(1)) - 1 {
			do(task, s)
		}
	}
	var helpers sync.WaitGroup
	for range min(workers, tasks) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}

// patch returns the share of the product that falls in a block of c.
func (p product) patch(i, j, rows, cols int) product {
	p.a, p.b, p.c = p.a.block(i, 0, rows, p.a.cols), p.b.block(0, j, p.b.rows, cols), p.c.block(i, j, rows, cols)
	p.diagonal += i - j
	return p
}

// runAlone does the product on the calling goroutine.
func (p product) runAlone(s *scratch) {
	p = p.byRows()
	for i := 0; i < p.c.rows; i += maxPatch {
		patch := p.patch(i, 0, maxPatch, p.c.cols)
		from, to := patch.columns(0, patch.c.rows, 0, p.c.cols)
		for k := 0; k < p.a.cols && from < to; k += depthBlock {
			a := patch.a.block(0, k, maxPatch, depthBlock)
			pack(s.a, a, p.rows)
			for j := from; j < to; j += colBlock {
				b := p.b.block(k, j, depthBlock, min(colBlock, to-j))
				pack(s.b, b.t(), p.cols)
				patch.addPacked(s, a.cols, j, b.cols)
			}
		}
	}
}

// columns returns the range of the columns of a block of c, counted from j,
// in which any of its rows has entries that count.
func (p *product) columns(i, rows, j, cols int) (from, to int) {
	from, _ = p.part.columns(p.diagonal+i-j, cols)
	_, to = p.part.columns(p.diagonal+i+rows-1-j, cols)
	return from, to
}

// addPacked adds the product of the packed blocks to cols columns of c, starting at first.
func (p *product) addPacked(s *scratch, depth, first, cols int) {
	for i := 0; i < p.c.rows; i += p.rows {
		from, to := p.columns(i, p.rows, first, cols)
		// Between these columns, every entry of a full tile counts.
		safeFrom, _ := p.part.columns(p.diagonal+i+p.rows-1-first, cols)
		_, safeTo := p.part.columns(p.diagonal+i-first, cols)
		for j := from - from%p.cols; j < to; j += p.cols {
			a, b := &s.a[i*depth], &s.b[j*depth]
			if i+p.rows <= p.c.rows && j >= safeFrom && j+p.cols <= safeTo {
				p.update(depth, p.alpha, a, b, p.c.at(i, first+j), p.c.down)
			} else {
				p.addEdge(s.tile, depth, a, b, p.c.block(i, first+j, p.rows, min(p.cols, cols-j)), p.diagonal+i-first-j)
			}
		}
	}
}

// addEdge updates a tile that an edge or the diagonal cuts through a copy, so
// that it is rounded like any other.
func (p *product) addEdge(tile []float64, depth int, a, b *float64, c view, diagonal int) {
	clear(tile[:p.rows*p.cols])
	for i := range c.rows {
		from, to := p.part.columns(diagonal+i, c.cols)
		copy(tile[i*p.cols+from:], c.row(i)[from:to])
	}
	p.update(depth, p.alpha, a, b, &tile[0], p.cols)
	for i := range c.rows {
		from, to := p.part.columns(diagonal+i, c.cols)
		copy(c.row(i)[from:to], tile[i*p.cols+from:])
	}
}
