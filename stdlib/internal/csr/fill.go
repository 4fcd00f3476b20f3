package csr

import "slices"

const (
	bandShift  = 11      // a band is 2¹¹ rows, which fit in the cache
	batchEdges = 1 << 21 // at most, unless one strip has more
	fewRows    = 1 << 15 // all fit in the cache anyway
)

// fill copies the strips' rows, and mirrors each edge below the diagonal at its row's cursor.
func (g *Graph) fill(strips []Strip, cursor []int32) {
	for _, strip := range strips {
		strip.each(func(u int, above []int32) { copy(g.neighbors[g.offsets[u+1]-len(above):], above) })
	}
	if g.Order() <= fewRows {
		g.mirror(strips, cursor)
	} else {
		g.mirrorInBands(strips, cursor)
	}
}

func (g *Graph) mirror(strips []Strip, cursor []int32) {
	neighbors := g.neighbors
	for _, strip := range strips {
		strip.each(func(u int, above []int32) {
			for _, v := range above {
				neighbors[cursor[v]] = int32(u)
				cursor[v]++
			}
		})
	}
}

// mirrorInBands is mirror for an array so large that each write would miss the cache and the TLB.
func (g *Graph) mirrorInBands(strips []Strip, cursor []int32) {
	neighbors := g.neighbors
	batch := min(batchEdges, 4*g.Order(), g.Size())
	edges := make([][2]int32, batch)
	for len(strips) > 0 {
		count, size := 1, len(strips[0].Neighbors)
		for ; count < len(strips) && size+len(strips[count].Neighbors) <= batch; count++ {
			size += len(strips[count].Neighbors)
		}
		edges = slices.Grow(edges[:0], size)[:size]
		sortByBand(edges, strips[:count], g.Order())
		for _, e := range edges {
			neighbors[cursor[e[1]]] = e[0]
			cursor[e[1]]++
		}
		strips = strips[count:]
	}
}

// sortByBand lists the strips' edges by the band of their greater end, and otherwise in order.
func sortByBand(edges [][2]int32, strips []Strip, n int) {
	next := make([]int32, n>>bandShift+2)
	for _, strip := range strips {
		for _, v := range strip.Neighbors {
			next[v>>bandShift+1]++
		}
	}
	for band := 1; band < len(next); band++ {
		next[band] += next[band-1]
	}
	for _, strip := range strips {
		strip.each(func(u int, above []int32) {
			for _, v := range above {
				edges[next[v>>bandShift]] = [2]int32{int32(u), v}
				next[v>>bandShift]++
			}
		})
	}
}
