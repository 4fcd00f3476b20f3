package csr

import "github.com/planted/planted/stdlib/internal/parallel"

// taskEntries is the least work that repays handing it to another core.
const taskEntries = 1 << 17

// Sweep calls task on ranges that cover the vertices, in parallel if the graph is large.
func (g *Graph) Sweep(task func(from, to int)) {
	if g.Order() > 0 {
		parallel.Ranges(g.Order(), len(g.neighbors)/taskEntries, task)
	}
}

// Multiply sets each dst[v] to the weighted sum of x over the neighbours of v.
func (g *Graph) Multiply(dst, x []float64) {
	if g.weights != nil {
		g.multiplyWeighted(dst, x)
		return
	}
	g.Sweep(func(from, to int) {
		for v := from; v < to; v++ {
			var a, b, c, d float64
			row := g.Row(v)
			for ; len(row) >= 4; row = row[4:] {
				a += x[row[0]]
				b += x[row[1]]
				c += x[row[2]]
				d += x[row[3]]
			}
			for _, u := range row {
				a += x[u]
			}
			dst[v] = (a + b) + (c + d)
		}
	})
}

// Sum is [Graph.Multiply] without weights for small integers, and faster: more of
// x stays in the cache, and since integer sums are exact, a row's sum is a
// difference of running totals, which spares a mispredicted branch for each row.
func Sum[T int8 | uint16, S int32 | int64](g *Graph, dst []S, x []T) {
	values := Unchecked(x[:g.Order()])
	g.Sweep(func(from, to int) {
		var totals [2048]int64
		var atRowStart int64
		ends, sums := g.offsets[from+1:to+1], dst[from:to]
		for v, start := 0, g.offsets[from]; v < len(ends); {
			end := min(start+len(totals)-1, g.offsets[to])
			accumulate(totals[:], g.neighbors[start:end], values)
			for ; v < len(ends) && ends[v] <= end; v++ {
				atRowEnd := totals[uint(ends[v]-start)%uint(len(totals))]
				sums[v], atRowStart = S(atRowEnd-atRowStart), atRowEnd
			}
			totals[0], start = totals[end-start], end
		}
	})
}

// accumulate continues the running total of x over entries from totals[0].
func accumulate[T int8 | uint16](totals []int64, entries []int32, x *[span]T) {
	total, i := totals[0], 0
	totals, entries = totals[1:len(entries)+1:len(entries)+1], entries[:len(entries):len(entries)]
	for ; i < len(entries)-7; i += 8 {
		e, t := (*[8]int32)(entries[i:i+8]), (*[8]int64)(totals[i:i+8])
		total += int64(x[uint32(e[0])])
		t[0] = total
		total += int64(x[uint32(e[1])])
		t[1] = total
		total += int64(x[uint32(e[2])])
		t[2] = total
		total += int64(x[uint32(e[3])])
		t[3] = total
		total += int64(x[uint32(e[4])])
		t[4] = total
		total += int64(x[uint32(e[5])])
		t[5] = total
		total += int64(x[uint32(e[6])])
		t[6] = total
		total += int64(x[uint32(e[7])])
		t[7] = total
	}
	for ; i < len(entries); i++ {
		total += int64(x[uint32(entries[i])])
		totals[i] = total
	}
}
