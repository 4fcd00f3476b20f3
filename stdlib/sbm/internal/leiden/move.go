package leiden

import "slices"

// move gives each node its best group, and looks again at the neighbours that it leaves behind, for at most some sweeps.
func (s *search) move(l level, groups []int32, sweeps int) (gained float64) {
	n := len(groups)
	volumes, sizes := l.volumesOf(groups), make([]int32, n)
	for _, group := range groups {
		sizes[group]++
	}
	empty := slices.DeleteFunc(identity(n), func(group int32) bool { return sizes[group] > 0 })
	queue, queued := s.shuffled(n), slices.Repeat([]bool{true}, n)
	for head, tail := 0, n; head < min(tail, sweeps*n) && (head%4096 != 0 || s.ctx.Err() == nil); head++ {
		v := queue[head%n]
		own, share := groups[v], l.volumes[v]/s.total
		queued[v] = false
		volumes[own] -= l.volumes[v]
		s.links.add(&l, groups, v)
		// The margin keeps rounding errors from moving a node back and forth.
		staying := s.links.weights[own] - share*volumes[own]
		best, gain := own, staying+1e-12*l.volumes[v]
		for _, group := range s.links.touched {
			if g := s.links.weights[group] - share*volumes[group]; g > gain && volumes[group] < s.limit {
				best, gain = group, g
			}
		}
		s.links.reset()
		if gain < 0 && sizes[own] > 1 {
			best, gain, empty = empty[len(empty)-1], 0, empty[:len(empty)-1]
		}
		volumes[best] += l.volumes[v]
		if best == own {
			continue
		}
		groups[v], gained = best, gained+gain-staying
		sizes[best]++
		if sizes[own]--; sizes[own] == 0 {
			empty = append(empty, own)
		}
		for _, u := range l.row(v) {
			if !queued[u] && groups[u] != best {
				queue[tail%n], queued[u] = u, true
				tail++
			}
		}
	}
	return gained
}

// refine divides the groups into parts. Each node that is still alone joins the
// best part of its group, if both are well connected to the rest of that group.
func (s *search) refine(l level, groups []int32) []int32 {
	n := len(groups)
	parts, volumes, joined := identity(n), slices.Clone(l.volumes), make([]bool, n)
	groupVolumes, outward := l.volumesOf(groups), l.inward(groups) // from a part to the rest of its group
	wellConnected := func(part int32) bool {
		return outward[part] >= volumes[part]/s.total*(groupVolumes[groups[part]]-volumes[part])
	}
	for _, v := range s.shuffled(n) {
		if joined[v] || !wellConnected(v) {
			continue
		}
		s.links.add(&l, parts, v)
		best, gain, share := v, 0.0, l.volumes[v]/s.total
		for _, part := range s.links.touched {
			if groups[part] == groups[v] {
				if g := s.links.weights[part] - share*volumes[part]; g > gain && wellConnected(part) {
					best, gain = part, g
				}
			}
		}
		if best != v {
			parts[v], joined[best] = best, true
			volumes[best] += l.volumes[v]
			outward[best] += outward[v] - 2*s.links.weights[best]
		}
		s.links.reset()
	}
	return parts
}

// balls divides the groups into connected parts of about the given volume, in one breadth-first sweep.
func (s *search) balls(groups []int32, volume float64) []int32 {
	const taken = -1
	l, parts, free := &s.base, make([]int32, len(groups)), slices.Clone(groups)
	var queue []int32
	for _, seed := range s.shuffled(len(groups)) {
		group := free[seed]
		if group == taken {
			continue
		}
		queue, free[seed] = append(queue[:0], seed), taken
		for head, room := 0, volume-l.volumes[seed]; head < len(queue) && room > 0; head++ {
			for _, u := range l.row(queue[head]) {
				if free[u] == group && room > 0 {
					queue, free[u], room = append(queue, u), taken, room-l.volumes[u]
				}
			}
		}
		for _, v := range queue {
			parts[v] = seed
		}
	}
	return parts
}

// shuffled keeps runs of neighbouring numbers together if there are many nodes, as their rows lie together in memory.
func (s *search) shuffled(n int) []int32 {
	run, nodes := 1+n/4096, make([]int32, 0, n)
	for _, i := range s.rng.Perm((n + run - 1) / run) {
		for v := i * run; v < min(n, (i+1)*run); v++ {
			nodes = append(nodes, int32(v))
		}
	}
	return nodes
}
