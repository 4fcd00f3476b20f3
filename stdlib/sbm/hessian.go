package sbm

import (
	"context"
	"math/rand/v2"

	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/sbm/internal/blockfit"
	"github.com/planted/planted/stdlib/sbm/internal/embedding"
)

// BetheHessian divides g into k groups by k-means on the lowest eigenvectors of
// (r² − 1)I − rA + D (Saade, Krzakala and Zdeborová), which find the groups of a
// sparse graph down to the threshold of detection. r² is the mean number of
// further edges at the end of an edge, and −r finds groups that link to each other.
// It takes [WithDirection]. Weights and components are treated as in [Communities].
func BetheHessian(ctx context.Context, g *network.Graph, k int, rng *rand.Rand, options ...Option) (*Estimate, error) {
	s, err := begin(ctx, g, rng, options, directionOption)
	if err != nil {
		return nil, err
	}
	converged := true
	e, _, err := divide(ctx, g, k, s.direction, rng, "Bethe Hessian", func(core *blockfit.Graph, k int) (blockfit.Fit, error) {
		ends, err := embedding.BetheHessian(ctx, core.Graph, k, int(s.direction), rng)
		if err != nil {
			return blockfit.Fit{}, err
		}
		converged = ends.Converged
		labels, err := embedding.Cluster(ctx, ends.Vectors(k, int(s.direction)), k, rng)
		if err != nil {
			return blockfit.Fit{}, err
		}
		return core.Confirm(ctx, labels)
	})
	if err == nil && !converged {
		e.note("The eigenvectors are approximate: their eigenvalues lie close together.")
	}
	return e, err
}
