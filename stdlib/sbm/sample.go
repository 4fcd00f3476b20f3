package sbm

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/internal/parallel"
	"github.com/planted/planted/stdlib/internal/scratch"
	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/partition"
	"github.com/planted/planted/stdlib/sbm/internal/exponential"
)

// stripEdges is about how many edges share one random stream.
const stripEdges = 1 << 13

// Sample draws a graph and the community of each vertex. The communities are
// shuffled, so a vertex's number says nothing of its label. The time is
// proportional to the edges plus k times the vertices, and the result does not
// depend on the number of cores. It panics if the model has more than
// [network.MaxOrder] vertices, or expects more than half of [network.MaxSize] edges.
func (m *BlockModel) Sample(rng *rand.Rand) (*network.Graph, []int) {
	if rng == nil {
		panic(errNoRand)
	}
	check(m.checkSampleable())
	sample := m.samplePlain
	if m.propensities != nil {
		sample = m.sampleCorrected
	}
	g, labels := sample(rng)
	if m.weights != nil {
		g = m.sampleWeights(g, labels, rng)
	}
	return (*network.Graph)(g), labels
}

func (m *BlockModel) samplePlain(rng *rand.Rand) (*csr.Graph, []int) {
	s := newSampler(m, partition.OfSizes(m.sizes, rng))
	n, count := len(s.labels), 1+int(m.ExpectedSize()/stripEdges)
	strips, entries := s.emptyStrips(count)
	defer stripEntries.Put(entries)
	sources := make([]exponential.Source, count)
	for i := range sources {
		sources[i] = exponential.Source{A: rng.Uint64() | 1, B: rng.Uint64(), C: rng.Uint64(), D: rng.Uint64()}
	}
	parallel.For(count, func(i int) { strips[i] = s.fill(strips[i], sources[i]) })
	return csr.FromStrips(n, strips), s.labels
}

var stripEntries scratch.Pool[int32]

type sampler struct {
	labels  []int
	members [][]int32  // of each community, ascending
	hazards [][]hazard // for each pair of communities
	degrees []float64  // expected in each community
}

func newSampler(m *BlockModel, labels []int) *sampler {
	k := len(m.sizes)
	s := &sampler{labels, make([][]int32, k), make([][]hazard, k), make([]float64, k)}
	for c, size := range m.sizes {
		s.members[c], s.hazards[c], s.degrees[c] = make([]int32, 0, size), make([]hazard, k), m.expectedDegree(c)
		for d := range k {
			s.hazards[c][d] = hazardOf(m.probabilities.At(c, d))
		}
	}
	for v, c := range labels {
		s.members[c] = append(s.members[c], int32(v))
	}
	return s
}

// emptyStrips divides the vertices evenly, and one array among the strips by their likely needs.
func (s *sampler) emptyStrips(count int) ([]csr.Strip, []int32) {
	n := len(s.labels)
	strips, starts := make([]csr.Strip, count), make([]int, count+1)
	for i := range strips {
		starts[i+1] = starts[i] + s.capacity(i*n/count, (i+1)*n/count)
	}
	lengths, entries := make([]int32, n), stripEntries.Get(starts[count], csr.NewEntries)
	for i := range strips {
		from, to := i*n/count, (i+1)*n/count
		strips[i] = csr.Strip{First: from, Lengths: lengths[from:to], Neighbors: entries[starts[i]:starts[i]:starts[i+1]]}
	}
	return strips, entries
}

// fill draws the edges from a strip's vertices to greater vertices.
func (s *sampler) fill(strip csr.Strip, source exponential.Source) csr.Strip {
	from, to := strip.First, strip.First+len(strip.Lengths)
	later := make([][]int32, len(s.members))
	for c, members := range s.members {
		before, _ := slices.BinarySearch(members, int32(from))
		later[c] = members[before:]
	}
	clock := edgeClock{source: source}
	first, rest := make([]int32, 1, 1024), make([]int32, 1, 1024) // a row's neighbours in community 0, and in the others
	for i, own := range s.labels[from:to] {
		later[own] = later[own][1:]
		first, rest = clock.choose(first[:1], later[0], s.hazards[own][0]), rest[:1]
		for c := 1; c < len(later); c++ {
			rest = clock.choose(rest, later[c], s.hazards[own][c])
		}
		if len(later) > 2 {
			slices.Sort(rest[1:])
		}
		strip.Lengths[i] = int32(len(first) + len(rest) - 2)
		first, rest = append(first, 0), append(rest, 0)
		strip.Neighbors = appendMerged(strip.Neighbors, first, rest)
	}
	return strip
}

// capacity returns a number of edges that a strip will rarely exceed.
func (s *sampler) capacity(from, to int) int {
	var edges float64
	n := len(s.labels)
	for v := from; v < to; v++ {
		edges += s.degrees[s.labels[v]] * float64(n-v)
	}
	edges /= float64(n)
	return int(edges + 5*math.Sqrt(edges))
}

// edgeClock skips from one edge to the next. Each pair of vertices uses up its
// hazard of an exponential waiting time, and is an edge if the time runs out on
// it. The wait has no memory, so it carries over between rows and communities.
type edgeClock struct {
	source exponential.Source
	buffer [512]float64
	unused int // waits at the end of buffer
}

// hazard is −log(1−p), with its reciprocal.
type hazard struct{ rate, mean float64 }

func hazardOf(p float64) hazard {
	rate := -math.Log1p(-p)
	return hazard{rate, min(1/rate, math.MaxFloat64)}
}

// choose appends each candidate to row with the probability of the hazard.
func (c *edgeClock) choose(row, candidates []int32, h hazard) []int32 {
	if math.IsInf(h.rate, 1) {
		return append(row, candidates...)
	}
	for h.rate != 0 {
		waits := c.buffer[len(c.buffer)-c.unused:]
		row = slices.Grow(row, len(waits))
		found, passed := skipAlong(row[len(row):][:len(waits)], candidates, waits, h.mean)
		row, candidates = row[:len(row)+found], candidates[passed:]
		if c.unused -= found; c.unused > 0 {
			if waits[found] -= float64(h.rate * float64(len(candidates))); waits[found] < 0 { // the conversion forbids a fused multiply-add
				waits[found] = 0
			}
			break
		}
		c.source.Fill(c.buffer[:])
		c.unused = len(c.buffer)
	}
	return row
}

// skipAlong stores the candidates on which the waits run out, until a wait outlasts them all.
// It is kept out of its caller, which has no registers to spare.
//
//go:noinline
func skipAlong(chosen, candidates []int32, waits []float64, perHazard float64) (found, passed int) {
	chosen = chosen[:len(waits)]
	for i, wait := range waits {
		skip := wait * perHazard
		next := uint(passed + int(skip))
		if skip >= math.MaxInt32 || next >= uint(len(candidates)) {
			return i, passed
		}
		chosen[i], passed = candidates[next], int(next)+1
	}
	return len(waits), passed
}

// appendMerged appends two ascending lists as one. Each has one place to spare at both ends.
func appendMerged(dst, a, b []int32) []int32 {
	total := len(a) + len(b) - 4
	dst = slices.Grow(dst, total)
	merged := dst[len(dst):][:total]
	a[0], b[0], a[len(a)-1], b[len(b)-1] = -1, -1, math.MaxInt32, math.MaxInt32
	// Each step waits for the one before, so two chains run at once, from both ends.
	// The spare places stop them within the lists.
	as, bs, out := csr.Unchecked(a), csr.Unchecked(b), csr.Unchecked(merged)
	lowA, lowB, highA, highB := uint32(1), uint32(1), uint32(len(a)-2), uint32(len(b)-2)
	for front, back := int32(0), int32(total-1); front <= back; front, back = front+1, back-1 {
		x, y, v, w := as[lowA], bs[lowB], as[highA], bs[highB]
		out[uint32(front)], out[uint32(back)] = min(x, y), max(v, w)
		leastInA, greatestInB := uint32(x-y)>>31, uint32(v-w)>>31 // branches would be mispredicted
		lowA, lowB = lowA+leastInA, lowB+1-leastInA
		highA, highB = highA-1+greatestInB, highB-greatestInB
	}
	return dst[:len(dst)+total]
}
