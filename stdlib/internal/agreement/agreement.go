// Package agreement minimises the total weight of the pairs of vertices that
// share a label. That is the MLE of the pairwise signal in uncorrelated noise.
package agreement

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/partition"
)

// starts is the most random labelings that Solve descends from.
const starts = 24

// Problem is to label N vertices from 0 to K−1 at least cost.
type Problem struct {
	N, K    int
	Weights []float64 // N×N, symmetric, with a zero diagonal
	Sizes   []int     // of the groups, or nil if they are free
}

// Cost returns the sum of the weights of the pairs i < j with equal labels.
func (p *Problem) Cost(labels []int) float64 {
	sum := 0.0
	for i, a := range labels {
		for j, w := range p.row(i)[:i] {
			if labels[j] == a {
				sum += w
			}
		}
	}
	return sum
}

// Solve descends from start, unless that is nil, and from random labelings. It
// returns the best labels, and a proved bound on how far their cost is above the least.
func (p *Problem) Solve(ctx context.Context, start []int) (best []int, gap float64, err error) {
	rng := rand.New(rand.NewPCG(0, 0)) // the same weights always give the same labels
	sizes := p.Sizes
	if sizes == nil {
		sizes = partition.BalancedSizes(p.N, p.K)
	}
	least := math.Inf(1)
	for attempt := range starts {
		labels := partition.OfSizes(sizes, rng)
		if attempt == 0 {
			copy(labels, start)
		}
		if err := p.descend(ctx, labels); err != nil {
			return nil, 0, err
		}
		if cost := p.Cost(labels); cost < least-p.tolerance() {
			best, least = labels, cost
			if gap, err = p.gap(ctx, best); err != nil || gap == 0 {
				break
			}
		}
	}
	return best, gap, err
}

func (p *Problem) row(i int) []float64 { return p.Weights[i*p.N : (i+1)*p.N] }

// tolerance is the gain that cannot be told from rounding.
func (p *Problem) tolerance() float64 { return 1e-13 * floats.Norm(p.Weights, 1) / float64(p.N) }

// descent is a labeling with, for each label, each vertex's weight to that group.
type descent struct {
	*Problem
	labels []int
	pull   [][]float64
	least  float64 // the smallest gain worth a step
}

// descend changes labels until no move, or no swap if sizes are fixed, lowers the cost.
func (p *Problem) descend(ctx context.Context, labels []int) error {
	d := descent{Problem: p, labels: labels, least: p.tolerance()}
	d.pull = slices.Collect(slices.Chunk(make([]float64, p.K*p.N), p.N))
	for i, a := range labels {
		floats.Add(d.pull[a], p.row(i))
	}
	step := d.tryMove
	if p.Sizes != nil {
		step = d.trySwap
	}
	for improved := true; improved && ctx.Err() == nil; {
		improved = false
		for i := range labels {
			improved = step(i) || improved
		}
	}
	return ctx.Err()
}

func (d *descent) tryMove(i int) bool {
	best := d.labels[i]
	for b := range d.pull {
		if d.pull[b][i] < d.pull[best][i]-d.least {
			best = b
		}
	}
	return d.move(i, best)
}

func (d *descent) trySwap(i int) bool {
	a, partner, best := d.labels[i], i, -d.least
	for j, w := range d.row(i) {
		b := d.labels[j]
		if change := d.pull[b][i] - d.pull[a][i] + d.pull[a][j] - d.pull[b][j] - 2*w; a != b && change < best {
			partner, best = j, change
		}
	}
	return d.move(i, d.labels[partner]) && d.move(partner, a)
}

func (d *descent) move(i, to int) bool {
	if d.labels[i] == to {
		return false
	}
	floats.Sub(d.pull[d.labels[i]], d.row(i))
	floats.Add(d.pull[to], d.row(i))
	d.labels[i] = to
	return true
}
