package mixture

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/planted/planted/stdlib/internal/forecast"
)

const (
	// maxCensus is the most labelings that the theory lists one by one.
	maxCensus = 1 << 14
	// maxCouplings is about the most pairs of changes that the theory inspects.
	maxCouplings = 1e8
)

// landscape is what is known of the distances of all labelings from a truth.
type landscape interface {
	// unionBound bounds the sum of the pairwise error probabilities.
	unionBound() Quantity
	// farDistance encloses the least D of a labeling with more than radius errors.
	farDistance(radius int) []Quantity
	// nearMargin encloses the least one-step margin of one with at most radius errors.
	nearMargin(radius int) []Quantity
}

func (m *Model) newLandscape(ctx context.Context, truth []int) (landscape, error) {
	if m.listable() {
		return m.newCensus(truth), ctx.Err()
	}
	return m.newCouplings(ctx, truth)
}

func (m *Model) listable() bool { return math.Pow(float64(m.K()), float64(m.N())) <= maxCensus }

// census lists every labeling other than the truth that stays on the support.
type census struct {
	model  *Model
	truth  []int
	rivals []rival
}

type rival struct {
	labels   []int
	errors   int
	distance float64
}

func (m *Model) newCensus(truth []int) *census {
	c := &census{model: m, truth: truth}
	for _, labels := range combin.Cartesian(slices.Repeat([]int{m.K()}, m.N())) {
		if r := (rival{labels, m.Errors(labels, truth), m.Distance(labels, truth)}); r.errors > 0 && !math.IsInf(r.distance, 1) {
			c.rivals = append(c.rivals, r)
		}
	}
	return c
}

func (c *census) unionBound() Quantity {
	sum := 0.0
	for _, r := range c.rivals {
		if hasSizes(r.labels, c.model.sizes) {
			sum += forecast.Tail(r.distance)
		}
	}
	return Quantity{min(1, sum), IsUpperBound}
}

func (c *census) farDistance(radius int) []Quantity {
	least := math.Inf(1)
	for _, r := range c.rivals {
		if r.errors > radius {
			least = min(least, r.distance)
		}
	}
	return []Quantity{{least, IsExact}}
}

func (c *census) nearMargin(radius int) []Quantity {
	least := math.Inf(1)
	for _, r := range c.rivals {
		if r.errors <= radius {
			margin, _ := c.model.OneStepMargin(r.labels, c.truth)
			least = min(least, margin)
		}
	}
	return []Quantity{{least, IsExact}}
}

// couplings bounds distances by the rows of the matrix Γ of inner products of
// changes: a labeling's distance is the sum of Γ over all pairs of its changes.
type couplings struct {
	model    *Model
	truth    []int
	complete bool // every row was inspected, or one like it
	// With h further errors, a change's row adds up to at least share[h], and
	// undoing it lowers the distance by at least step[h].
	share, step []float64
	// pairMargin is the least one-step margin met among two errors.
	pairMargin float64
}

func (m *Model) newCouplings(ctx context.Context, truth []int) (*couplings, error) {
	c := &couplings{model: m, truth: truth, pairMargin: math.Inf(1)}
	c.share = slices.Repeat([]float64{math.Inf(1)}, m.N())
	c.step = slices.Clone(c.share)
	var vertices []int
	vertices, c.complete = m.inspectedVertices(truth)
	allowed := m.allowedChanges()
	var pulls []float64
	for _, j := range vertices {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, b := range allowed[truth[j]] {
			pulls = c.inspect(Change{j, b}, allowed, pulls[:0])
		}
	}
	return c, nil
}

// inspectedVertices returns as many vertices as can each be set against all
// others, and whether they stand for all.
func (m *Model) inspectedVertices(truth []int) (vertices []int, complete bool) {
	if m.exchangeable() {
		for a := range m.K() {
			if j := slices.Index(truth, a); j >= 0 {
				vertices = append(vertices, j)
			}
		}
		return vertices, true
	}
	count := min(m.N(), max(8, maxCouplings/(m.N()*m.K()*m.K())))
	return spreadOver(m.N(), count), count == m.N()
}

// spreadOver returns count indices below n, evenly spaced from the first to the last.
func spreadOver(n, count int) []int {
	indices := make([]int, count)
	for i := range indices {
		indices[i] = i * (n - 1) / max(1, count-1)
	}
	return indices
}

// allowedChanges returns for each label the others that a vertex could be mistaken for.
func (m *Model) allowedChanges() [][]int {
	allowed := make([][]int, m.K())
	for a := range allowed {
		for b := range allowed {
			if a != b && !m.toldApart(a, b) {
				allowed[a] = append(allowed[a], b)
			}
		}
	}
	return allowed
}

// inspect takes the row of one change into account. It returns pulls for reuse.
func (c *couplings) inspect(u Change, allowed [][]int, pulls []float64) []float64 {
	own := c.model.cross(c.truth, u, u)
	for j, a := range c.truth {
		pull, partner := 0.0, u
		for _, b := range allowed[a] {
			if cross := c.model.cross(c.truth, u, Change{j, b}); cross < pull && j != u.Vertex {
				pull, partner = cross, Change{j, b}
			}
		}
		if pull < 0 {
			pulls = append(pulls, pull)
			if own+2*pull < c.pairMargin {
				c.pairMargin = min(c.pairMargin, max(own, c.model.cross(c.truth, partner, partner))+2*pull)
			}
		}
	}
	slices.Sort(pulls)
	sum := 0.0
	for h := range c.share {
		c.share[h], c.step[h] = min(c.share[h], own+sum), min(c.step[h], own+2*sum)
		if h < len(pulls) {
			sum += pulls[h]
		}
	}
	return pulls
}

// floor returns a lower bound on the distance of a labeling with h ≥ 1 errors.
func (c *couplings) floor(h int) float64 { return float64(h) * max(0, c.share[h-1]) }

func (c *couplings) unionBound() Quantity {
	m, sum := c.model, 0.0
	if m.sizes == nil {
		sum = m.ExpectedErrors(c.truth)
	}
	for h := 2; h <= m.N() && sum < 1; h++ {
		logCount := combin.LogGeneralizedBinomial(float64(m.N()), float64(h)) + float64(h)*math.Log(float64(m.K()-1))
		sum += math.Exp(logCount + forecast.LogTail(c.floor(h)))
	}
	return Quantity{min(1, sum), orEstimate(IsUpperBound, c.complete || sum >= 1)}
}

func (c *couplings) farDistance(radius int) []Quantity {
	low := math.Inf(1)
	for h := radius + 1; h <= c.model.N(); h++ {
		low = min(low, c.floor(h))
	}
	return c.enclose(low, c.farWitness(radius))
}

// farWitness returns the least distance among some labelings with more than
// radius errors: those that move a community, or its start, to its nearest neighbour.
func (c *couplings) farWitness(radius int) float64 {
	least := math.Inf(1)
	tried := make([]bool, c.model.K())
	for _, change := range c.model.CheapestChanges(c.truth) {
		a := c.truth[change.Vertex]
		if tried[a] {
			continue
		}
		tried[a] = true
		x, moved := slices.Clone(c.truth), 0
		for j := range x {
			if x[j] == a {
				if x[j], moved = change.Label, moved+1; moved == radius+1 {
					least = min(least, c.model.Distance(x, c.truth))
				}
			}
		}
		if moved > radius {
			least = min(least, c.model.Distance(x, c.truth))
		}
	}
	return least
}

func (c *couplings) nearMargin(radius int) []Quantity {
	if c.model.noise.Rows.Null() != nil {
		return []Quantity{{math.NaN(), NotApplicable}} // a correction may leave the support
	}
	high := c.step[0]
	if radius > 1 {
		high = min(high, c.pairMargin)
	}
	return c.enclose(c.step[radius-1], high)
}

// enclose returns the two bounds, or one value if they meet.
func (c *couplings) enclose(low, high float64) []Quantity {
	if low >= high-1e-9*math.Abs(high) {
		return []Quantity{{high, orEstimate(IsExact, c.complete)}}
	}
	bounds := []Quantity{{low, orEstimate(IsLowerBound, c.complete)}}
	if !math.IsInf(high, 1) {
		bounds = append(bounds, Quantity{high, IsUpperBound})
	}
	return bounds
}
