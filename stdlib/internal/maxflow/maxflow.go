// Package maxflow finds minimum cuts in networks with real capacities.
//
// It is made for networks in which nearly every vertex is tied to the source or
// the sink, so that flow seldom travels far. Like Dinic's algorithm it works in
// phases along a breadth-first layering, but each phase serves sinks at every depth.
package maxflow

import "slices"

// Network is an undirected network whose vertices have a supply or a demand.
type Network struct {
	supply []float64 // negative for a demand
	links  []link

	start    []int32 // the arcs of vertex v are start[v] ≤ a < start[v+1]
	head     []int32
	reverse  []int32
	capacity []float64 // what is left

	depth []int32 // from 1 at a demand; 0 where none can be reached
	next  []int32 // each vertex's first arc that is not yet used up in this phase
}

type link struct {
	u, v     int32
	capacity float64
}

// New returns a network of n vertices with no links.
func New(n int) *Network { return &Network{supply: make([]float64, n)} }

// Supply sets what the source can send to v or, if negative, what v can send to the sink.
func (n *Network) Supply(v int, amount float64) { n.supply[v] = amount }

// Link joins two vertices, with the same capacity in both directions.
func (n *Network) Link(u, v int, capacity float64) {
	n.links = append(n.links, link{int32(u), int32(v), capacity})
}

// Cut returns which vertices are on the source's side of a minimum cut. It tells
// stop of the work of each phase, and gives up if that returns true.
func (n *Network) Cut(stop func(work int) bool) []bool {
	n.build()
	var layers []int32
	for moved := true; moved; {
		moved, layers = false, n.layer(layers[:0])
		copy(n.next, n.start)
		for _, v := range layers {
			if n.supply[v] > 0 {
				n.supply[v] -= n.push(v, n.supply[v])
				moved = true
			}
		}
		if stop(8*len(n.head) + len(n.supply)) {
			break
		}
	}
	side := make([]bool, len(n.supply))
	for v, depth := range n.depth {
		side[v] = depth == 0
	}
	return side
}

func (n *Network) build() {
	count, arcs := len(n.supply), 2*len(n.links)
	n.start, n.depth = make([]int32, count+1), make([]int32, count)
	n.head, n.reverse, n.capacity = make([]int32, arcs), make([]int32, arcs), make([]float64, arcs)
	for _, l := range n.links {
		n.start[l.u+1]++
		n.start[l.v+1]++
	}
	for v := range count {
		n.start[v+1] += n.start[v]
	}
	n.next = slices.Clone(n.start)
	for _, l := range n.links {
		a, b := n.next[l.u], n.next[l.v]
		n.next[l.u], n.next[l.v] = a+1, b+1
		n.head[a], n.reverse[a], n.capacity[a] = l.v, b, l.capacity
		n.head[b], n.reverse[b], n.capacity[b] = l.u, a, l.capacity
	}
}

// layer lists the vertices that can reach a demand, nearest first.
func (n *Network) layer(order []int32) []int32 {
	clear(n.depth)
	for v, supply := range n.supply {
		if supply < 0 {
			n.depth[v], order = 1, append(order, int32(v))
		}
	}
	for at := 0; at < len(order); at++ {
		v := order[at]
		for a := n.start[v]; a < n.start[v+1]; a++ {
			if u := n.head[a]; n.depth[u] == 0 && n.capacity[n.reverse[a]] > 0 {
				n.depth[u], order = n.depth[v]+1, append(order, u)
			}
		}
	}
	return order
}

// push sends up to the given amount from v down the layers, and returns how much arrived.
func (n *Network) push(v int32, amount float64) float64 {
	if n.depth[v] == 1 {
		taken := min(amount, -n.supply[v])
		n.supply[v] += taken
		return taken
	}
	left := amount
	for ; n.next[v] < n.start[v+1]; n.next[v]++ {
		a := n.next[v]
		if n.capacity[a] <= 0 || n.depth[n.head[a]] != n.depth[v]-1 {
			continue
		}
		sent := n.push(n.head[a], min(left, n.capacity[a]))
		n.capacity[a] -= sent
		n.capacity[n.reverse[a]] += sent
		if left -= sent; left <= 0 {
			return amount
		}
	}
	return amount - left
}
