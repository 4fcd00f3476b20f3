package sbm

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/planted/planted/stdlib/internal/bisection"
	"github.com/planted/planted/stdlib/internal/csr"
	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/sbm/internal/mincut"
)

// MinBisection searches for the equal sides with the fewest edges between them,
// which is the maximum likelihood estimate if p > q. With an odd order the sides
// differ by one. Other bisections may have the same cut. In a graph with weights it
// is the cut's weight that counts, to within 10⁻⁹ of that weight if they are not whole.
//
// The estimate is Optimal only with a proof. For up to 6000 vertices that is the
// semidefinite bound, rounded up to a whole cut. Where the bound falls short, the
// search fixes the vertices that no better bisection moves and branches on the
// rest, within [WithNodeLimit]. It gives up at once if the gap is far too wide for that.
func MinBisection(ctx context.Context, g *network.Graph, rng *rand.Rand, options ...Option) (*Estimate, error) {
	return extremeBisection(ctx, g, Assortative, rng, options)
}

// MaxBisection is [MinBisection] for the most edges, the maximum likelihood estimate if p < q.
func MaxBisection(ctx context.Context, g *network.Graph, rng *rand.Rand, options ...Option) (*Estimate, error) {
	return extremeBisection(ctx, g, Disassortative, rng, options)
}

// MLE is [MinBisection] if p > q and [MaxBisection] if p < q. It fails if p = q,
// or if g does not have the model's 2n vertices or has weights.
func (m *Model) MLE(ctx context.Context, g *network.Graph, rng *rand.Rand, options ...Option) (*Estimate, error) {
	if m.p == m.q {
		return nil, errors.New("sbm: p equals q, so every bisection is equally likely")
	}
	if g != nil && g.Order() != 2*m.n {
		return nil, fmt.Errorf("sbm: g has %d vertices, want the model's 2n = %d", g.Order(), 2*m.n)
	}
	if g != nil && g.IsWeighted() {
		return nil, errWeighted
	}
	return extremeBisection(ctx, g, m.Direction(), rng, options)
}

func extremeBisection(ctx context.Context, g *network.Graph, direction Direction, rng *rand.Rand, options []Option) (*Estimate, error) {
	s, err := begin(ctx, g, rng, options, nodesOption)
	if err != nil {
		return nil, err
	}
	v := newView(g)
	even := v.Graph
	if even.Order()%2 == 1 {
		even = even.Padded()
	}
	best, err := searchBisection(ctx, even, v.direction(direction), rng)
	if err != nil {
		return nil, err
	}
	proof, err := prove(ctx, even, Direction(best.Direction), best.Sides, s.nodes)
	if err != nil {
		return nil, err
	}
	method := map[Direction]string{Assortative: "minimum bisection", Disassortative: "maximum bisection"}[direction]
	e := v.estimate(method, bisection.NewSplit(v.Graph, best.Sides[:g.Order()], best.Direction))
	e.noteOddOrder()
	if e.Optimal, e.Proof = proof != "", proof; !e.Optimal {
		e.Method = "search for the " + method
		e.note("A better bisection may exist: %s.", whyUnproved(even, s.nodes))
	}
	return e.confirmed(ctx, v.Graph)
}

func searchBisection(ctx context.Context, g *csr.Graph, direction int, rng *rand.Rand) (bisection.Split, error) {
	if g.Weighted() {
		return bisection.FindWeighted(ctx, g, direction, rng)
	}
	best, err := bisection.Find(ctx, g, direction, rng)
	if err != nil {
		return best, err
	}
	return best, mincut.Improve(ctx, g, direction, best.Sides, rng)
}

// prove returns the name of a proof that sides, which it may improve, are optimal, or "".
func prove(ctx context.Context, g *csr.Graph, direction Direction, sides []int8, nodes int) (string, error) {
	cut := bisection.NewSplit(g, sides, int(direction)).Tally(g).EdgesAcross
	if direction == Assortative && cut == 0 || direction == Disassortative && cut == g.Size() {
		return "counting: no cut can be more extreme", nil
	}
	return mincut.Prove(ctx, g, int(direction), sides, nodes)
}

func whyUnproved(g *csr.Graph, nodes int) string {
	if g.Order() > mincut.MaxCertified {
		return fmt.Sprintf("no proof is tried for more than %d vertices", mincut.MaxCertified)
	}
	why := fmt.Sprintf("a proof needs more than the limit of %d nodes, which WithNodeLimit raises", nodes)
	if g.Weighted() {
		why += ", or the cut is too light to be told from rounding in the other weights"
	}
	return why
}
