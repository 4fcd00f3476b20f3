// Package placement finds positions in the plane for the vertices of a graph.
package placement

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r2"
)

const (
	rounds = 250
	// pairsPerRound bounds the work of repulsion, of which larger graphs get a sample.
	pairsPerRound = 150_000
)

// ByForces places n vertices by the method of Fruchterman and Reingold: edges
// attract, all pairs repel, and the steps shrink. The result is fixed by the arguments.
func ByForces(n int, edges [][2]int) []r2.Vec {
	rng := rand.New(rand.NewPCG(1, 1))
	at, force, degrees := make([]r2.Vec, n), make([]r2.Vec, n), make([]float64, n)
	side := math.Sqrt(float64(n))
	for v := range at {
		at[v] = r2.Vec{X: side * (rng.Float64() - 0.5), Y: side * (rng.Float64() - 0.5)}
	}
	for _, e := range edges {
		degrees[e[0]]++
		degrees[e[1]]++
	}
	for round := range rounds {
		repel(force, at, rng.Perm(n))
		for _, e := range edges {
			// Weaker edges between hubs keep a dense core from shrinking to a dot.
			apart := r2.Sub(at[e[1]], at[e[0]])
			pull := r2.Scale(math.Sqrt(r2.Norm2(apart))/min(degrees[e[0]], degrees[e[1]]), apart)
			force[e[0]], force[e[1]] = r2.Add(force[e[0]], pull), r2.Sub(force[e[1]], pull)
		}
		left := 1 - float64(round)/rounds
		step := side / 4 * left * left
		for v := range at {
			total := r2.Sub(force[v], r2.Scale(0.3, at[v])) // gravity keeps the components together
			at[v] = r2.Add(at[v], r2.Scale(min(0.2, step/math.Sqrt(r2.Norm2(total))), total))
		}
	}
	return at
}

// repel sets the force on each vertex from those of its batch, scaled up to stand for all.
func repel(force, at []r2.Vec, order []int) {
	clear(force)
	n := len(order)
	batches := 1 + n*n/(2*pairsPerRound)
	for b := range batches {
		batch := order[b*n/batches : (b+1)*n/batches]
		for i, u := range batch {
			for _, v := range batch[:i] {
				apart := r2.Sub(at[u], at[v])
				push := r2.Scale(float64(batches)/(r2.Norm2(apart)+0.01*float64(batches)), apart)
				force[u], force[v] = r2.Add(force[u], push), r2.Sub(force[v], push)
			}
		}
	}
}

// ByGroup fills a disc for each group, and sets the discs on a ring. Groups are numbered from 0.
func ByGroup(groups, sizes []int, rng *rand.Rand) []r2.Vec {
	radii := make([]float64, len(sizes))
	var around float64
	for c, size := range sizes {
		radii[c] = math.Sqrt(float64(size))
		around += 2 * radii[c]
	}
	centers := make([]r2.Vec, len(sizes))
	var along float64
	for c, radius := range radii {
		centers[c] = polar(around/math.Pi, 2*math.Pi*(along+radius-radii[0])/around+math.Pi)
		along += 2 * radius
	}
	// Turning by the golden angle spreads points evenly, as on a sunflower.
	golden := math.Pi * (3 - math.Sqrt(5))
	at, placed := make([]r2.Vec, len(groups)), make([]float64, len(sizes))
	for _, v := range rng.Perm(len(groups)) {
		c := groups[v]
		at[v] = r2.Add(centers[c], polar(math.Sqrt(placed[c]+0.5), golden*placed[c]))
		placed[c]++
	}
	return at
}

func polar(radius, angle float64) r2.Vec {
	return r2.Vec{X: radius * math.Cos(angle), Y: radius * math.Sin(angle)}
}
