package em

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/internal/fastblas"
	"github.com/planted/planted/stdlib/internal/fitting/counts"
	"github.com/planted/planted/stdlib/internal/fitting/seeds"
	"github.com/planted/planted/stdlib/internal/fitting/spread"
	"github.com/planted/planted/stdlib/internal/labeling"
)

// Given is rows, and what is known about them.
type Given struct {
	X *mat.Dense // roughly centred, and NaN where an entry is missing
	K int
	// Rounding holds the variance of each column's rounding error.
	Rounding []float64
	// Gauges has one for each column, unless every value is exact.
	Gauges []Gauge
	// Floor is added to each variance, so that a group with no spread has a finite likelihood.
	Floor []float64
	// OneVariance gives all groups the same variance if they are Spherical.
	OneVariance bool
	Batches     [][]int32 // nil for independent rows

	// Each of these is unknown if it is nil or zero.
	Labels  []int // −1 where unknown
	Centers *mat.Dense
	Within  *spread.Matrix // with batches, that of a row's noise and effect together
	Rho     *float64       // the effect's share of that
	Freedom float64
	// Sizes fix the groups' shares. If they are PerBatch, they also bind the labels of each batch.
	Sizes    []int
	PerBatch bool
}

// Data is a Given that is ready to be fitted.
type Data struct {
	Given
	N, R int

	guessed bool      // that the sizes are per batch
	chunks  [][]int32 // the batches, or else stretches of rows that fit in the cache
	pattern []int32   // for each row, its entry in gaps
	gaps    [][]int   // sets of columns that are hidden: missing, or known only by an interval; the first is empty
	scatter func() spread.Matrix
	tame    func() (*mat.Dense, bool)
}

// New prepares what is given, which it keeps.
func New(given Given) *Data {
	const chunkRows = 256
	d := &Data{Given: given, chunks: given.Batches, gaps: [][]int{nil}}
	d.N, d.R = d.X.Dims()
	d.pattern = make([]int32, d.N)
	numbers, all := map[string]int32{}, make([]int32, d.N)
	for j := range d.N {
		all[j] = int32(j)
		var missing []int
		for i, x := range d.X.RawRowView(j) {
			if math.IsNaN(x) || d.Gauges != nil && d.Gauges[i].hides(x) {
				missing = append(missing, i)
			}
		}
		if missing == nil {
			continue
		}
		key := fmt.Sprint(missing)
		if numbers[key] == 0 {
			numbers[key], d.gaps = int32(len(d.gaps)), append(d.gaps, missing)
		}
		d.pattern[j] = numbers[key]
	}
	if d.Batches == nil {
		d.chunks = slices.Collect(slices.Chunk(all, chunkRows))
	}
	d.scatter = sync.OnceValue(func() spread.Matrix { return spread.Of(fastblas.Gram(d.X)) })
	d.tame = sync.OnceValues(func() (*mat.Dense, bool) { return seeds.Tame(d.X) })
	return d
}

// with returns the data with other known labels, which need not keep to the sizes.
func (d *Data) with(labels []int) *Data {
	other := *d
	other.Labels, other.PerBatch = labels, false
	return &other
}

// Ungrouped returns the same rows as one group.
func (d *Data) Ungrouped() *Data {
	one := d.with(nil)
	one.K, one.Centers, one.Sizes = 1, nil, nil
	return one
}

// Unbatched returns the same rows as independent ones.
func (d *Data) Unbatched() *Data {
	if d.Batches == nil {
		return d
	}
	given := d.Given
	given.Batches, given.Rho = nil, nil
	return New(given)
}

// Without returns the data with no values in some rows.
func (d *Data) Without(rows []int) *Data {
	given := d.Given
	given.X = mat.DenseCopyOf(d.X)
	for _, j := range rows {
		given.X.SetRow(j, slices.Repeat([]float64{math.NaN()}, d.R))
	}
	return New(given)
}

// Balanced returns the data with every label equally often in each batch, at the price of
// one parameter. It returns nil unless the batches would lack few rows to be full,
// and what is known of the labels allows it.
func (d *Data) Balanced() *Data {
	const leastFilled = 0.8
	longest := len(slices.MaxFunc(d.Batches, func(a, b []int32) int { return len(a) - len(b) }))
	quota := labeling.Quota{Batches: d.Batches, Sizes: slices.Repeat([]int{(longest + d.K - 1) / d.K}, d.K)}
	if d.K == 1 || d.Sizes != nil || float64(d.N) < leastFilled*float64(quota.Full()*len(d.Batches)) || d.Labels != nil && quota.Check("", d.Labels) != nil {
		return nil
	}
	blocks := *d
	blocks.Sizes, blocks.PerBatch, blocks.guessed = quota.Sizes, true, true
	return &blocks
}

// Allows reports whether a row may have a label.
func (d *Data) Allows(j, a int) bool { return d.Labels == nil || d.Labels[j] < 0 || d.Labels[j] == a }

func (d *Data) deck() counts.Deck { return d.Sizes }

// dealtInFull reports whether the counts of a batch's labels are known.
func (d *Data) dealtInFull(rows []int32) bool {
	left := len(rows)
	for _, size := range d.Sizes {
		left -= size
	}
	return d.PerBatch && left == 0
}
