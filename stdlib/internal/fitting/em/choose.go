package em

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/partition"
)

// Search returns the assessed fit of least BIC that it can find, or nil if that is not below toBeat.
func (d *Data) Search(ctx context.Context, plan Plan, toBeat float64) (*Fit, error) {
	fits, err := d.finalists(ctx, plan)
	if err != nil {
		return nil, err
	}
	// The search's bound leaves out about one choice of a label in each batch, so
	// the plainest form, whose sums are exact, is worth finishing if it is that close.
	slack, chosen := 2*float64(len(d.Batches))*math.Log(float64(d.K)), []*Fit{d.choose(fits)}
	if plain := slices.IndexFunc(fits, func(f *Fit) bool { return f.Shape == Shared && !f.Student }); d.Batches != nil && !d.PerBatch && plain >= 0 && fits[plain] != chosen[0] {
		chosen = append(chosen, fits[plain])
	}
	var finished []*Fit
	for _, f := range chosen {
		if f.BIC-slack-1 > toBeat {
			continue
		}
		if f, err = d.finish(ctx, f, plan.Seed); err != nil {
			return nil, err
		}
		if f.BIC < toBeat {
			finished, toBeat = append(finished, f), f.BIC
		}
	}
	if finished == nil {
		return nil, nil
	}
	best := d.choose(ranked(finished))
	best.Disputed = make([]bool, d.N)
	for at, f := range fits {
		if f.BIC > fits[0].BIC+d.Nearly() || at == 0 && f.Form == best.Form {
			continue
		}
		if f, err = d.glance(f); err == nil {
			best.Dispute(f, f.BIC-fits[0].BIC)
		}
	}
	return best, nil
}

// closeBIC is a difference in BIC that is no strong evidence.
const closeBIC = 10

// Nearly returns the difference in BIC up to which a fit is nearly as good as another. It
// grows with the rows, since no form is quite true of real data, and more rows show that more.
func (d *Data) Nearly() float64 { return closeBIC + float64(d.N)/5 }

// Dispute keeps a rival, and marks the rows to which it gives another label, where at least one of the two is fairly sure.
func (f *Fit) Dispute(other *Fit, behind float64) {
	const fairlySure = 0.75
	f.Rivals = append(f.Rivals, Rival{other.Probabilities, max(0, behind)})
	k, own, theirs := len(f.Weights), f.Labels(), other.Labels()
	for _, j := range partition.Wrong(theirs, own) {
		if max(f.Probabilities[j*k+own[j]], other.Probabilities[j*k+theirs[j]]) > fairlySure {
			f.Disputed[j] = true
		}
	}
}

// choose returns the first fit, unless that spends a group on a row or two while another has well-parted groups without.
func (d *Data) choose(fits []*Fit) *Fit {
	if at := slices.IndexFunc(fits, func(f *Fit) bool { return !d.Lonely(f) && !f.Overlapping(1) }); d.Lonely(fits[0]) && at >= 0 && fits[at].Student {
		return fits[at]
	}
	return fits[0]
}

// Lonely reports whether a fit has a group of about two rows, or fewer.
func (d *Data) Lonely(f *Fit) bool { return floats.Min(f.Weights)*float64(d.N) < 2.5 }

// Overlapping reports whether two groups are so close that their sum has one mode, given
// by how much the other rows sharpen a row's noise. Groups of unlike spread count as apart.
func (p *Parameters) Overlapping(sharpening float64) bool {
	const twoModes = 4
	gap := make([]float64, p.Centers.RawMatrix().Cols)
	for a := range p.Weights {
		own, ok := p.WithinOf(a).Factor()
		for b := 0; ok && b < len(p.Weights); b++ {
			floats.SubTo(gap, p.Centers.RawRowView(a), p.Centers.RawRowView(b))
			if b == a || sharpening*own.Inverse.Quadratic(gap) >= twoModes {
				continue
			}
			if other, ok := p.WithinOf(b).Factor(); ok && sharpening*other.Inverse.Quadratic(gap) < twoModes && math.Abs(own.LogDet-other.LogDet) < 2 {
				return true
			}
		}
	}
	return false
}

// finish climbs to the very top, and assesses the fit there.
func (d *Data) finish(ctx context.Context, f *Fit, seed uint64) (*Fit, error) {
	const (
		tight     = 1 // a gap between the bound and the likelihood that is not worth closing
		muchDoubt = 0.15
	)
	steps, tolerance := 2000, max(1e-4, 1e-7*float64(d.N))
	if d.Batches != nil {
		steps, tolerance = 300, 100*tolerance
	}
	top, err := d.climb(ctx, f, steps, tolerance, true)
	if err != nil {
		return nil, err
	}
	assessed, err := d.Assess(ctx, top, seed)
	if err != nil || d.Batches == nil || d.K == 1 {
		return assessed, err
	}
	fits := []*Fit{assessed} // a refinement that breaks down drops out
	if assessed.LogLikelihood > top.LogLikelihood+tight {
		refined, _ := d.refine(ctx, assessed, seed)
		fits = append(fits, refined)
	}
	// The bound draws close groups together, and EM is slow to part them again, so also come from too far apart.
	if labels := assessed.Labels(); assessed.doubt() > muchDoubt && slices.Min(d.counts(labels)) > 0 {
		if parted, err := d.FromLabels(ctx, labels, f.Form); err == nil {
			refined, _ := d.refine(ctx, parted, seed)
			fits = append(fits, refined)
		}
	}
	return Best(fits...), ctx.Err()
}
