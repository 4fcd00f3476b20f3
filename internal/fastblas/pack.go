package fastblas

import (
	"sync"
	"unsafe"
)

// Sizes of the blocks of a product. Only depthBlock affects the rounding.
const (
	depthBlock = 256 // a panel of a then stays in the first-level cache
	colBlock   = 128 // and a block of b in the second
	maxPatch   = 768 // the rows or columns that one goroutine takes at a time
	maxTile    = 12 * 16
)

// scratch is the memory of one goroutine.
type scratch struct {
	a, b, tile []float64
}

var scratches = sync.Pool{New: func() any {
	return &scratch{a: aligned(maxPatch * depthBlock), b: aligned(depthBlock * colBlock), tile: aligned(maxTile)}
}}

// aligned returns a slice that starts on a cache line.
func aligned(n int) []float64 {
	const line = 64
	data := make([]float64, n+line/8)
	return data[-uintptr(unsafe.Pointer(&data[0]))%line/8:][:n]
}

// pack copies v to panels of width rows each, in the order in which a kernel
// reads them: column by column. The last panel is padded with zeros.
func pack(panels []float64, v view, width int) {
	if short := v.rows % width; short > 0 {
		clear(panels[(v.rows-short)*v.cols:][:width*v.cols])
	}
	if v.across == 1 {
		packRows(panels, v, width)
	} else {
		packColumns(panels, v.t(), width)
	}
}

// packRows interleaves rows, two at a time.
func packRows(panels []float64, v view, width int) {
	for i := 0; i < v.rows; i += 2 {
		panel, first := panels[(i-i%width)*v.cols+i%width:], v.row(i)
		if i+1 == v.rows {
			for j, x := range first {
				panel[j*width] = x
			}
			return
		}
		second := v.row(i + 1)[:len(first)]
		for j, x := range first {
			pair := panel[j*width : j*width+2]
			pair[0], pair[1] = x, second[j]
		}
	}
}

// packColumns cuts each column, a row of t, into pieces. It reads memory in order.
func packColumns(panels []float64, t view, width int) {
	for j := range t.rows {
		column := t.row(j)
		for i := 0; i < len(column); i += width {
			if piece := panels[i*t.rows+j*width:]; width == 8 && i+8 <= len(column) {
				moved := [8]float64(column[i:]) // inlined, unlike copy
				*(*[8]float64)(piece) = moved
			} else {
				copy(piece[:width], column[i:])
			}
		}
	}
}
