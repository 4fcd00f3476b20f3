package belief

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// state is a propagation under way.
type state struct {
	Result
	problem Problem
	layers  []*layer
	sizes   []float64 // the probabilities summed in this sweep

	cavity, load, belief []float64 // scratch
}

// layer is a [Layer] with its messages and rates.
type layer struct {
	Layer
	k            int
	offsets      []int
	mirrors      []int32
	messages     []float32 // for each entry of a row, the neighbour's probabilities without that edge
	rates        []float64
	edge, hazard matrix    // a pair's factor is edge if it is one, and else exp(−hazard)
	volumes      []float64 // the propensities summed in each group
	counts       counts

	factors, field []float64 // of the vertex in hand
}

func newState(p Problem) *state {
	vector := func() []float64 { return make([]float64, p.K) }
	s := &state{problem: p, sizes: vector(), cavity: vector(), load: vector(), belief: vector()}
	s.Shares, s.Probabilities = p.Shares, make([]float64, p.Layers[0].Order()*p.K)
	for _, given := range p.Layers {
		l := &layer{Layer: given, k: p.K, mirrors: given.Mirrors(), messages: make([]float32, 2*given.Size()*p.K), volumes: vector(), field: vector()}
		if l.offsets, _, _ = given.Entries(); p.Rates != nil {
			l.setRates(p.Rates)
		}
		s.layers = append(s.layers, l)
	}
	s.reset()
	return s
}

// reset clears what a sweep sums.
func (s *state) reset() {
	s.LogEvidence = 0
	clear(s.sizes)
	for _, l := range s.layers {
		l.counts = newCounts(l.k)
	}
}

func (s *state) of(v int) []float64 { return s.Probabilities[v*s.problem.K:][:s.problem.K] }

func (l *layer) received(v int) []float32 { return l.messages[l.offsets[v]*l.k : l.offsets[v+1]*l.k] }

func (l *layer) propensity(v int) float64 {
	if l.Propensities == nil {
		return 1
	}
	return l.Propensities[v]
}

func (l *layer) send(at int, q []float64, scale float64) {
	message := l.messages[int(l.mirrors[at])*len(q):][:len(q)]
	for a, x := range q {
		message[a] = float32(scale * x)
	}
}

func (s *state) begin(start []int, rng *rand.Rand) {
	const trust = 0.9
	for v := range s.layers[0].Order() {
		q := s.of(v)
		if start == nil {
			for a, share := range s.Shares {
				q[a] = share * (0.5 + rng.Float64())
			}
			floats.Scale(1/floats.Sum(q), q)
		} else {
			floats.AddConst((1-trust)/float64(len(q)), q)
			q[start[v]] += trust
		}
		for _, l := range s.layers {
			floats.AddScaled(l.volumes, l.propensity(v), q)
			for at := l.offsets[v]; at < l.offsets[v+1]; at++ {
				l.send(at, q, 1)
			}
		}
	}
	if s.problem.Rates == nil {
		s.countBeliefs()
	}
}

// update recomputes v's probabilities and the messages that it sends, and returns by how much the former changed.
func (s *state) update(v int) (change float64) {
	logZ, q, belief, cavity := s.setBelief(v), s.of(v), s.belief, s.cavity
	k, edges := len(q), product{1, 0}
	for _, l := range s.layers {
		theta, received := l.propensity(v), l.received(v)
		for a, x := range belief {
			l.volumes[a] += theta * (x - q[a])
		}
		l.counts.expose(belief, l.field, s.problem.Tie)
		for i := range l.Degree(v) {
			var sum float64
			for a, factor := range l.factors[i*k:][:k] {
				cavity[a] = belief[a] / factor
				sum += cavity[a]
			}
			l.send(l.offsets[v]+i, cavity, 1/sum)
			edges.times(sum)
			if s.problem.Rates == nil {
				addOuter(l.counts.edges, cavity, received[i*k:][:k], s.problem.Tie)
			}
		}
	}
	s.LogEvidence += logZ + edges.log()/2
	for a, x := range belief {
		change += math.Abs(x-q[a]) / 2
		s.LogEvidence += x * s.load[a] / 2
		s.sizes[a] += x
		q[a] = x
	}
	return change
}

// setField finds the volumes that v is exposed to without an edge.
func (s *state) setField(l *layer, v int) {
	theta := l.propensity(v)
	for a, x := range s.of(v) {
		l.field[a] = theta * (l.volumes[a] - theta*x)
	}
	if l.Propensities == nil {
		for _, u := range l.Row(v) {
			for a, x := range s.of(int(u)) {
				l.field[a] -= x
			}
		}
	}
}

// setBelief sets the factors of v's edges, the load of its hazards and its normalised belief, and returns the log of the normaliser.
func (s *state) setBelief(v int) float64 {
	k, logs, pending := s.problem.K, s.cavity, s.belief
	clear(s.load)
	for _, l := range s.layers {
		s.setField(l, v)
		apply(l.hazard, logs, l.field, k)
		for a, x := range logs {
			s.load[a] += x
		}
	}
	for a, share := range s.Shares {
		logs[a], pending[a] = -s.load[a], share
	}
	for _, l := range s.layers {
		received := l.received(v)
		l.factors = slices.Grow(l.factors[:0], len(received))[:len(received)]
		apply(l.edge, l.factors, received, k)
		for a, p := range pending {
			for at := a; at < len(l.factors); at += k {
				if p *= l.factors[at]; p < 1e-200 || p > 1e200 {
					logs[a], p = logs[a]+math.Log(p), 1
				}
			}
			pending[a] = p
		}
	}
	top, sum := math.Inf(-1), 0.0
	for a, p := range pending {
		logs[a] += math.Log(p)
		top = max(top, logs[a])
	}
	for a, x := range logs {
		s.belief[a] = math.Exp(x - top)
		sum += s.belief[a]
	}
	floats.Scale(1/sum, s.belief)
	return top + math.Log(sum)
}

// product multiplies many numbers with few logarithms.
type product struct{ pending, logs float64 }

func (p *product) times(x float64) {
	if p.pending *= x; p.pending < 1e-200 || p.pending > 1e200 {
		p.pending, p.logs = 1, p.log()
	}
}

func (p *product) log() float64 { return p.logs + math.Log(p.pending) }
