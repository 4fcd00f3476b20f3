// Package kmeans clusters points by Lloyd's algorithm from k-means++ starts.
package kmeans

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const maxRounds = 100

// Cluster labels the rows of points with the best of several starts. It needs
// 1 ≤ k ≤ rows, and uses every label, even if equal rows must be parted for it.
func Cluster(ctx context.Context, points *mat.Dense, k, starts int, rng *rand.Rand) ([]int, error) {
	n, d := points.Dims()
	c := clustering{points: points, centers: mat.NewDense(k, d, nil), labels: make([]int, n), distances: make([]float64, n), sizes: make([]int, k)}
	var best []int
	least := math.Inf(1)
	for range starts {
		if err := c.seed(ctx, rng); err != nil {
			return nil, err
		}
		cost, err := c.descend(ctx)
		if err != nil {
			return nil, err
		}
		if best == nil || cost < least {
			best, least = slices.Clone(c.labels), cost
		}
	}
	return best, nil
}

type clustering struct {
	points, centers *mat.Dense
	labels, sizes   []int
	distances       []float64 // squared, from each point to its centre
}

// seed picks each centre as the best of a few points drawn by squared distance.
func (c *clustering) seed(ctx context.Context, rng *rand.Rand) error {
	n, k := len(c.labels), len(c.sizes)
	for i := range c.distances {
		c.distances[i] = math.Inf(1)
	}
	cumulative, tried, kept := make([]float64, n), make([]float64, n), make([]float64, n)
	c.centers.SetRow(0, c.points.RawRowView(rng.IntN(n)))
	c.costWith(c.distances, c.centers.RawRowView(0))
	for center := 1; center < k && ctx.Err() == nil; center++ {
		floats.CumSum(cumulative, c.distances)
		var least float64
		for try := range 2 + int(math.Log(float64(k))) {
			i, _ := slices.BinarySearch(cumulative, rng.Float64()*cumulative[n-1])
			candidate := c.points.RawRowView(min(i, n-1))
			if cost := c.costWith(tried, candidate); try == 0 || cost < least {
				least, tried, kept = cost, kept, tried
				c.centers.SetRow(center, candidate)
			}
		}
		copy(c.distances, kept)
	}
	return ctx.Err()
}

// costWith stores the distances that one more centre would give, and returns their sum.
func (c *clustering) costWith(distances, center []float64) (cost float64) {
	for i := range distances {
		distances[i] = min(c.distances[i], squaredDistance(c.points.RawRowView(i), center))
		cost += distances[i]
	}
	return cost
}

func (c *clustering) descend(ctx context.Context) (cost float64, err error) {
	previous := math.Inf(1)
	for range maxRounds {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		c.assign()
		c.fillEmpty()
		if cost = floats.Sum(c.distances); cost >= previous*(1-1e-6) {
			break
		}
		previous = cost
		c.recenter()
	}
	return cost, nil
}

func (c *clustering) assign() {
	clear(c.sizes)
	centers := c.centers.RawMatrix()
	for i := range c.labels {
		point := c.points.RawRowView(i)
		nearest, least := 0, math.Inf(1)
		for center := range centers.Rows {
			if d := squaredDistance(point, centers.Data[center*centers.Stride:]); d < least {
				nearest, least = center, d
			}
		}
		c.labels[i], c.distances[i] = nearest, least
		c.sizes[nearest]++
	}
}

// fillEmpty gives each empty cluster the farthest point that another can spare.
func (c *clustering) fillEmpty() {
	for empty, size := range c.sizes {
		if size > 0 {
			continue
		}
		farthest := -1
		for i, label := range c.labels {
			if c.sizes[label] > 1 && (farthest < 0 || c.distances[i] > c.distances[farthest]) {
				farthest = i
			}
		}
		c.sizes[c.labels[farthest]]--
		c.labels[farthest], c.distances[farthest], c.sizes[empty] = empty, 0, 1
	}
}

func (c *clustering) recenter() {
	c.centers.Zero()
	for i, label := range c.labels {
		floats.Add(c.centers.RawRowView(label), c.points.RawRowView(i))
	}
	for label, size := range c.sizes {
		floats.Scale(1/float64(size), c.centers.RawRowView(label))
	}
}

// squaredDistance reads len(x) entries of y.
func squaredDistance(x, y []float64) (sum float64) {
	y = y[:len(x)]
	for i := range x {
		d := x[i] - y[i]
		sum += d * d
	}
	return sum
}
