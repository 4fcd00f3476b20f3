package csr

import "github.com/planted/planted/stdlib/internal/parallel"

// taskEntries is the least work that repays handing it to another core.
const taskEntries = 1 << 17

// Sweep calls task on ranges that cover the vertices, in parallel if the graph is large.
func (g *Graph) Sweep(task func(from, to int)) {
	parallel.Ranges(g.Order(), len(g.neighbors)/taskEntries, task)
}

// Multiply sets each dst[v] to the sum of x over the neighbours of v. The
// narrower T is, the more of x stays in the cache.
func Multiply[T float32 | float64 | int8, Sum float32 | float64 | int32](g *Graph, dst []Sum, x []T) {
	g.Sweep(func(from, to int) {
		for v := from; v < to; v++ {
			var a, b, c, d Sum
			row := g.Row(v)
			for ; len(row) >= 4; row = row[4:] {
				a += Sum(x[row[0]])
				b += Sum(x[row[1]])
				c += Sum(x[row[2]])
				d += Sum(x[row[3]])
			}
			for _, u := range row {
				a += Sum(x[u])
			}
			dst[v] = (a + b) + (c + d)
		}
	})
}
