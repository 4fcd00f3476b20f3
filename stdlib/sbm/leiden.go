package sbm

import (
	"context"
	"math/rand/v2"

	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/partition"
	"github.com/planted/planted/stdlib/sbm/internal/leiden"
)

// Leiden seeks the groups of greatest modularity, and chooses their number itself,
// by the method of Traag, Waltman and van Eck. It uses weights, and suits large
// graphs with many groups, where it starts from small balls instead of single vertices. Each group is connected, and an isolated vertex is one of its own.
// Modularity finds groups in any graph: the estimate says if they are no better than none.
func Leiden(ctx context.Context, g *network.Graph, rng *rand.Rand) (*Estimate, error) {
	if _, err := begin(ctx, g, rng, nil); err != nil {
		return nil, err
	}
	passes := min(max(3, 4_000_000/(g.Size()+1)), 20) // later ones gain little
	labels, err := leiden.Find(ctx, (*csr.Graph)(g), 1, passes, rng)
	if err != nil {
		return nil, err
	}
	return scoredEstimate(ctx, g, "Leiden", partition.Canonical(labels))
}
