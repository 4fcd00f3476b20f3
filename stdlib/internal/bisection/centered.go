package bisection

import (
	"math"
	"math/rand/v2"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/internal/scratch"
)

// centered is the matrix S(A − ddᵀ/2m)S, where d holds the degrees and S is
// (d + mean degree)^(−½). Unscaled, the extreme eigenvectors of a sparse graph
// would sit on its hubs.
type centered struct {
	g             *csr.Graph
	scale, weight []float64 // S and Sd/√2m
	rounded       []uint16  // plus offset, as unsigned numbers load faster
	sums          []int64
}

const offset = 1 << 15

func newCentered(g *csr.Graph) *centered {
	n, volume := g.Order(), float64(2*g.Size())
	c := &centered{g, scratch.Vector(n), scratch.Vector(n), make([]uint16, n), make([]int64, n)}
	meanDegree, perRootVolume := volume/float64(n), 1/math.Sqrt(volume)
	g.Sweep(func(from, to int) {
		for v := from; v < to; v++ {
			degree := float64(g.Degree(v))
			c.scale[v] = 1 / math.Sqrt(degree+meanDegree)
			c.weight[v] = c.scale[v] * degree * perRootVolume
		}
	})
	return c
}

// apply rounds its vector to 16 bits, which is ample for one that is then rounded to 1 bit.
func (c *centered) apply(dst, x []float64) {
	perStep := (math.MaxInt16 - 1) / c.largest(x)
	c.g.Sweep(func(from, to int) {
		scales, x, rounded, perStep := c.scale[from:to], x[from:to], c.rounded[from:to], perStep
		for i, scale := range scales {
			rounded[i] = uint16(int32(float64(scale*x[i]*perStep) + (offset + 0.5)))
		}
	})
	csr.Sum(c.g, c.sums, c.rounded)
	step, along := 1/perStep, floats.Dot(c.weight, x)
	offsets, _, _ := c.g.Entries()
	c.g.Sweep(func(from, to int) {
		dst, sums, weights, starts, ends := dst[from:to], c.sums[from:to], c.weight[from:to], offsets[from:to], offsets[from+1:to+1]
		for i, scale := range c.scale[from:to] {
			dst[i] = scale*step*float64(sums[i]-offset*int64(ends[i]-starts[i])) - along*weights[i]
		}
	})
}

// largest returns the greatest size of an entry of Sx, or a tiny number.
func (c *centered) largest(x []float64) float64 {
	var mu sync.Mutex
	overall := 1e-300
	c.g.Sweep(func(from, to int) {
		largest, x := 0.0, x[from:to]
		for i, scale := range c.scale[from:to] {
			if size := math.Abs(scale * x[i]); size > largest {
				largest = size
			}
		}
		mu.Lock()
		defer mu.Unlock()
		overall = max(overall, largest)
	})
	return overall
}

// start returns a vector from which to seek an eigenvector: noise plus the
// counts of short walks from a random vertex. The walks lean to one side about
// as much as that many products with the matrix would, and touch few edges.
func (c *centered) start(rng *rand.Rand) []float64 {
	start := randomStart(c.g, rng)
	counts := c.walk(rng)
	defer scratch.Release(counts)
	mean := floats.Sum(counts) / float64(2*c.g.Size())
	for v := range counts {
		counts[v] -= mean * float64(c.g.Degree(v))
	}
	if length := math.Sqrt(floats.Dot(counts, counts)); length > 0 {
		floats.AddScaled(start, math.Sqrt(floats.Dot(start, start))/length, counts)
	}
	return start
}

// walk counts the walks that end at each vertex, of the greatest length that costs a fraction of a product.
func (c *centered) walk(rng *rand.Rand) []float64 {
	const maxLength = 6
	counts := scratch.Vector(c.g.Order())
	ends := []int32{rng.Int32N(int32(len(counts)))}
	for range maxLength {
		cost := 0
		for i := 0; i < len(ends) && cost <= 2*len(counts); i++ {
			cost += c.g.Degree(int(ends[i]))
		}
		if cost > 2*len(counts) {
			break
		}
		next := make([]int32, 0, cost)
		for _, v := range ends {
			next = append(next, c.g.Row(int(v))...)
		}
		ends = next
	}
	for _, v := range ends { // none, if the first was isolated
		counts[v]++
	}
	return counts
}

// randomStart is zero on isolated vertices, which then stay between the sides.
func randomStart(g *csr.Graph, rng *rand.Rand) []float64 {
	start := make([]float64, g.Order())
	for v := range start {
		if g.Degree(v) > 0 {
			start[v] = rng.Float64() - 0.5
		}
	}
	return start
}
