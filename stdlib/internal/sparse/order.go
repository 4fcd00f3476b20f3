package sparse

import "slices"

// dissection orders the vertices of a graph so that elimination fills in few
// entries. The order depends on the pattern alone, never on the values.
type dissection struct {
	graph *Matrix
	taken []bool  // already given a place
	level []int32 // depth in the current search, from 1; 0 outside it
	queue []int32
}

// eliminationOrder puts trees that hang off the graph first, as they cause no
// fill, and orders the rest by nested dissection.
func eliminationOrder(graph *Matrix) []int32 {
	n := graph.Rows()
	d := dissection{graph: graph, taken: make([]bool, n), level: make([]int32, n)}
	first := d.peelTrees()
	var last []int32
	for v := range int32(n) {
		for !d.taken[v] {
			last = d.appendSeparator(last, v)
		}
	}
	slices.Reverse(last)
	return append(first, last...)
}

func (d *dissection) peelTrees() []int32 {
	degree := make([]int, len(d.taken))
	var peeled []int32
	for v := range degree {
		if degree[v] = d.graph.Start[v+1] - d.graph.Start[v]; degree[v] <= 1 {
			peeled, d.taken[v] = append(peeled, int32(v)), true
		}
	}
	for at := 0; at < len(peeled); at++ {
		neighbours, _ := d.graph.Row(int(peeled[at]))
		for _, w := range neighbours {
			if degree[w]--; degree[w] <= 1 && !d.taken[w] {
				peeled, d.taken[w] = append(peeled, w), true
			}
		}
	}
	return peeled
}

// appendSeparator takes out vertices that cut the component of v about in half.
func (d *dissection) appendSeparator(order []int32, v int32) []int32 {
	d.search(v)
	d.search(d.queue[len(d.queue)-1]) // from a far vertex, levels are many and thin
	depth := d.level[d.queue[len(d.queue)-1]]
	middle := min(d.level[d.queue[len(d.queue)/2]], depth-1)
	for _, u := range d.queue {
		if depth <= 2 || d.level[u] == middle && d.touches(u, middle+1) {
			order, d.taken[u] = append(order, u), true
		}
	}
	return order
}

func (d *dissection) touches(v, level int32) bool {
	neighbours, _ := d.graph.Row(int(v))
	return slices.ContainsFunc(neighbours, func(w int32) bool { return d.level[w] == level })
}

// search lists the component of root breadth first.
func (d *dissection) search(root int32) {
	for _, v := range d.queue {
		d.level[v] = 0
	}
	d.queue, d.level[root] = append(d.queue[:0], root), 1
	for at := 0; at < len(d.queue); at++ {
		v := d.queue[at]
		neighbours, _ := d.graph.Row(int(v))
		for _, w := range neighbours {
			if !d.taken[w] && d.level[w] == 0 {
				d.queue, d.level[w] = append(d.queue, w), d.level[v]+1
			}
		}
	}
}
