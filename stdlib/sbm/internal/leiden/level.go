package leiden

import (
	"math"
	"slices"
)

// level is a graph whose nodes stand for sets of vertices. The edges within a
// node count only in its volume.
type level struct {
	offsets   []int
	neighbors []int32
	weights   []float64 // nil if all are 1
	volumes   []float64
}

func (l *level) row(v int32) []int32 { return l.neighbors[l.offsets[v]:l.offsets[v+1]] }

func (l *level) weight(at int) float64 {
	if l.weights == nil {
		return 1
	}
	return l.weights[at]
}

// volumesOf returns the volume of each group.
func (l *level) volumesOf(groups []int32) []float64 {
	volumes := make([]float64, len(groups))
	for v, group := range groups {
		volumes[group] += l.volumes[v]
	}
	return volumes
}

// inward returns the weight from each node to the rest of its group.
func (l *level) inward(groups []int32) []float64 {
	weights := make([]float64, len(groups))
	for v, group := range groups {
		for at := l.offsets[v]; at < l.offsets[v+1]; at++ {
			if groups[l.neighbors[at]] == group {
				weights[v] += l.weight(at)
			}
		}
	}
	return weights
}

// aggregate returns the level with a node for each part, in the memory of one that is no longer needed.
func (l *level) aggregate(parts []int32, count int, links *links, spare level) level {
	first, next := make([]int32, count), make([]int32, len(parts)) // lists of members, counted from 1
	for v, part := range parts {
		next[v], first[part] = first[part], int32(v+1)
	}
	room := min(len(l.neighbors), count*count)
	coarse := level{make([]int, count+1), slices.Grow(spare.neighbors[:0], room), slices.Grow(spare.weights[:0], room), make([]float64, count)}
	var members []int32
	for part := range int32(count) {
		members = members[:0]
		for v := first[part] - 1; v >= 0; v = next[v] - 1 {
			coarse.volumes[part] += l.volumes[v]
			members = append(members, v)
		}
		links.add(l, parts, members...)
		for _, other := range links.touched {
			if other != part {
				coarse.neighbors, coarse.weights = append(coarse.neighbors, other), append(coarse.weights, links.weights[other])
			}
		}
		coarse.offsets[part+1] = len(coarse.neighbors)
		links.reset()
	}
	return coarse
}

// links sums the weights from some nodes to each group that they touch.
type links struct {
	weights []float64
	touched []int32

	found   []int32 // scratch
	amounts []float64
}

func newLinks(n int) links { return links{weights: make([]float64, n), touched: make([]int32, 0, n+1)} }

func (s *links) add(l *level, groups []int32, nodes ...int32) {
	// The rows and then the groups are looked up first, so that their cache misses overlap.
	s.found, s.amounts = s.found[:0], s.amounts[:0]
	for _, v := range nodes {
		if s.found = append(s.found, l.row(v)...); l.weights != nil {
			s.amounts = append(s.amounts, l.weights[l.offsets[v]:l.offsets[v+1]]...)
		}
	}
	found, sums := s.found, s.weights
	for i, u := range found {
		found[i] = groups[u]
	}
	count, touched, weight := len(s.touched), s.touched[:cap(s.touched)], 1.0
	for i, group := range found {
		if l.weights != nil {
			weight = s.amounts[i]
		}
		sum, fresh := sums[group], 0
		if math.Float64bits(sum) == 0 { // compiles without a branch
			fresh = 1
		}
		touched[count], sums[group] = group, sum+weight
		count += fresh
	}
	s.touched = touched[:count]
}

func (s *links) reset() {
	for _, group := range s.touched {
		s.weights[group] = 0
	}
	s.touched = s.touched[:0]
}

func identity(n int) []int32 {
	values := make([]int32, n)
	for i := range values {
		values[i] = int32(i)
	}
	return values
}

// renumber numbers the groups from 0 in order of first appearance, and returns how many there are.
func renumber(groups []int32) (count int) {
	numbers := make([]int32, len(groups))
	for v, group := range groups {
		if numbers[group] == 0 {
			count++
			numbers[group] = int32(count)
		}
		groups[v] = numbers[group] - 1
	}
	return count
}
