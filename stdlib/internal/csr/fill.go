package csr

import "slices"

// fill copies the strips' rows, and mirrors each edge below the diagonal at its row's cursor.
func (g *Graph) fill(strips []Strip, cursor []int32) {
	// The scattered writes miss the cache. In a loop of their own, many misses overlap.
	const batch = 1024
	var writes []write
	for _, strip := range strips {
		strip.each(func(u int, above []int32) {
			copy(g.neighbors[g.offsets[u+1]-len(above):], above)
			if writes = appendMirrored(writes, int32(u), above, cursor); len(writes) >= batch {
				writes = scatter(g.neighbors, writes)
			}
		})
	}
	scatter(g.neighbors, writes)
}

type write struct{ at, value int32 }

func appendMirrored(writes []write, u int32, above, cursor []int32) []write {
	writes = slices.Grow(writes, len(above))
	added := writes[len(writes):][:len(above)]
	for i, v := range above {
		added[i] = write{cursor[v], u}
		cursor[v]++
	}
	return writes[:len(writes)+len(above)]
}

// scatter carries out the writes, and returns them emptied.
func scatter(dst []int32, writes []write) []write {
	for _, w := range writes {
		dst[w.at] = w.value
	}
	return writes[:0]
}
