package sbm

import (
	"context"
	"errors"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/bisection"
	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/internal/semidefinite"
	"github.com/planted/planted/stdlib/network"
)

// Semidefinite splits g into two equal sides by the semidefinite relaxation of the
// minimum bisection, or of the maximum if the direction is disassortative. Each vertex
// gets a unit vector, and the sides are the halves along their principal axis. It
// is slower than [Bisect], but cliques and dense spots do not mislead it. It uses
// weights. Without [WithDirection] it solves both relaxations, and keeps the sides that save more.
func Semidefinite(ctx context.Context, g *network.Graph, rng *rand.Rand, options ...Option) (*Estimate, error) {
	s, err := begin(ctx, g, rng, options, directionOption)
	if err != nil {
		return nil, err
	}
	var best *Estimate
	v := newView(g)
	for _, direction := range []Direction{Assortative, Disassortative} {
		if direction == -s.direction {
			continue
		}
		scores, err := relaxedScores(ctx, v.Graph, v.direction(direction), rng)
		if err != nil {
			return nil, err
		}
		e := v.estimate("semidefinite relaxation", bisection.NewSplit(v.Graph, bisection.Halve(scores, rng), v.direction(direction)))
		if best == nil || e.Saving > best.Saving {
			best = e
		}
	}
	best.noteOddOrder()
	return best.confirmed(ctx, v.Graph)
}

// relaxedScores returns the vertices' places along the principal axis of the relaxation's vectors.
func relaxedScores(ctx context.Context, g *csr.Graph, sign int, rng *rand.Rand) ([]float64, error) {
	const maxSweeps, tolerance = 1000, 1e-6
	scores := make([]float64, g.Order())
	if g.Size() == 0 {
		return scores, nil
	}
	r := semidefinite.Bisection(g, sign).Relax(nil, rng)
	for sweep := 0; sweep < maxSweeps && r.Sweep() > tolerance; sweep++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	moments := mat.NewSymDense(semidefinite.Rank, nil)
	for i := range r.Vectors {
		moments.SymRankOne(moments, 1, mat.NewVecDense(semidefinite.Rank, r.Vectors[i][:]))
	}
	var eigen mat.EigenSym
	var axes mat.Dense
	if !eigen.Factorize(moments, true) {
		return nil, errors.New("sbm: the relaxation's principal axis was not found")
	}
	eigen.VectorsTo(&axes)
	axis := mat.Col(nil, semidefinite.Rank-1, &axes)
	for i := range scores {
		scores[i] = floats.Dot(axis, r.Vectors[i][:])
	}
	return scores, nil
}
