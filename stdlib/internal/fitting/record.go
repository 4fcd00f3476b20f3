package fitting

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/fitting/em"
	"github.com/planted/planted/stdlib/internal/fitting/spread"
	"github.com/planted/planted/stdlib/internal/noise"
)

// A file of every version up to this one must keep opening; testdata in package mixture has a sample of each.
const (
	format  = "planted fit"
	version = 1
)

// record is a Result as it is stored. A matrix is a list of rows.
type record struct {
	Format  string `json:"format,omitempty"`
	Version int    `json:"version,omitempty"`

	Shape       string       `json:"shape"`
	Freedom     float64      `json:"degreesOfFreedom,omitempty"` // none for Gaussian noise
	EqualShares bool         `json:"equalShares,omitempty"`
	Tied        bool         `json:"betweenIsMultipleOfWithin,omitempty"`
	Weights     []float64    `json:"weights"`
	Centers     rows         `json:"centers"`
	Within      []rows       `json:"within"` // a covariance with one row is that diagonal
	Between     rows         `json:"between,omitempty"`
	Noise       layoutRecord `json:"noise"`
	Columns     []int        `json:"columnsUsed"`
	Rounding    []float64    `json:"roundingVariance"`
	Coarse      []int        `json:"columnsOfIntervals,omitempty"`
	Piles       []Pile       `json:"piles,omitempty"`
	Sizes       []int        `json:"fixedSizes,omitempty"`
	PerBatch    []int        `json:"sizesPerBatch,omitempty"`
	Balanced    int          `json:"balanced,omitempty"`
	Order       []float64    `json:"order,omitempty"`

	LogLikelihood       float64  `json:"logLikelihood"`
	BIC                 float64  `json:"bic"`
	ResidualCorrelation float64  `json:"residualCorrelation"`
	NoGroups            bool     `json:"noGroups,omitempty"`
	Asked               string   `json:"familyAsked,omitempty"`
	SetAside            string   `json:"setAside,omitempty"`
	Warnings            []string `json:"warnings,omitempty"`
	Disputed            []int    `json:"disputed,omitempty"`
	Labels              []int    `json:"labels"`
	Probabilities       rows     `json:"probabilities"`
	Corrected           rows     `json:"corrected"`
	Alternative         *record  `json:"alternative,omitempty"`
}

type layoutRecord struct {
	Family string        `json:"family,omitempty"`
	Theta  []float64     `json:"parameters,omitempty"`
	Batch  []int         `json:"batch,omitempty"`
	Rows   int           `json:"rows,omitempty"`
	Cols   int           `json:"cols,omitempty"`
	Sites  rows          `json:"sites,omitempty"`
	Known  *noise.Record `json:"fixed,omitempty"`
}

// rows is a matrix with null for NaN.
type rows [][]*float64

func rowsOf(m *mat.Dense) rows {
	stored := make(rows, m.RawMatrix().Rows)
	for j := range stored {
		row := m.RawRowView(j)
		stored[j] = make([]*float64, len(row))
		for i, x := range row {
			if !math.IsNaN(x) {
				stored[j][i] = &row[i]
			}
		}
	}
	return stored
}

func rowsOfSpread(c spread.Matrix) rows {
	if c.IsDiagonal() {
		return rowsOf(mat.NewDense(1, c.Order, c.Entries))
	}
	return rowsOf(mat.DenseCopyOf(c.Symmetric()))
}

// Marshal returns the result as JSON.
func (r *Result) Marshal() ([]byte, error) {
	stored, err := r.record()
	if err != nil {
		return nil, err
	}
	stored.Format, stored.Version = format, version
	return json.Marshal(stored)
}

func (r *Result) record() (s *record, err error) {
	l := r.Layout
	s = &record{
		Shape: r.Shape.String(), Freedom: r.Freedom, EqualShares: r.EqualShares, Tied: r.Tied, Weights: r.Weights, Centers: rowsOf(r.Centers),
		Noise:   layoutRecord{Family: l.Family, Theta: r.Theta, Batch: l.Batch, Rows: l.Rows, Cols: l.Cols},
		Columns: r.Columns, Rounding: r.Rounding, Coarse: r.Coarse, Piles: r.Piles, Sizes: r.Sizes, PerBatch: r.PerBatch, Balanced: r.Balanced, Order: r.Order,
		LogLikelihood: r.LogLikelihood, BIC: r.BIC, ResidualCorrelation: r.ResidualCorrelation, NoGroups: r.NoGroups,
		Asked: r.Asked, SetAside: r.SetAside, Warnings: r.Warnings, Disputed: r.Disputed,
		Labels: r.Labels, Probabilities: rowsOf(r.Probabilities), Corrected: rowsOf(r.Corrected),
	}
	for _, within := range r.Within {
		s.Within = append(s.Within, rowsOfSpread(within))
	}
	if r.Between.Order > 0 {
		s.Between = rowsOfSpread(r.Between)
	}
	if l.Sites != nil {
		s.Noise.Sites = rowsOf(mat.DenseCopyOf(l.Sites))
	}
	if l.Known != nil {
		s.Noise.Known, err = l.Known.Record()
	}
	if r.Alternative != nil && err == nil {
		s.Alternative, err = r.Alternative.record()
	}
	return s, err
}

// Unmarshal reads what Marshal wrote, and checks that its parts fit together.
func Unmarshal(ctx context.Context, data []byte) (*Result, error) {
	var heading struct {
		Format  string
		Version int
	}
	if err := json.Unmarshal(data, &heading); err != nil {
		return nil, fmt.Errorf("it is not a saved fit, or is cut short: %w", err)
	}
	if heading.Format != format || heading.Version < 1 {
		return nil, errors.New("it is JSON, but not a saved fit")
	}
	if heading.Version > version {
		return nil, fmt.Errorf("it has version %d of the format, but this release reads up to version %d; upgrade planted", heading.Version, version)
	}
	var stored record
	err := json.Unmarshal(data, &stored)
	var r *Result
	if err == nil {
		r, err = stored.result(ctx)
	}
	if err == nil && stored.Alternative != nil {
		r.Alternative, err = stored.Alternative.result(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("the saved fit is damaged: %w", err)
	}
	return r, nil
}

// reader keeps the first complaint about a record.
type reader struct{ err error }

func (d *reader) require(holds bool, field string) {
	if !holds && d.err == nil {
		d.err = fmt.Errorf("%q does not agree with the rest", field)
	}
}

// matrix returns nil after any complaint.
func (d *reader) matrix(field string, stored rows, n, p int) *mat.Dense {
	if d.require(n > 0 && p > 0 && len(stored) == n && !slices.ContainsFunc(stored, func(row []*float64) bool { return len(row) != p }), field); d.err != nil {
		return nil
	}
	m := mat.NewDense(n, p, nil)
	for j, row := range stored {
		for i, x := range row {
			if d.require(x != nil || field == "corrected", field); x == nil {
				x = new(math.NaN())
			}
			m.Set(j, i, *x)
		}
	}
	return m
}

func (d *reader) spread(field string, stored rows, p int) spread.Matrix {
	d.require(len(stored) == 1 || len(stored) == p, field)
	if m := d.matrix(field, stored, len(stored), p); m != nil {
		c := spread.Matrix{Order: p, Entries: m.RawMatrix().Data}
		d.require(slices.Min(c.Stored(true).Entries) >= 0, field)
		return c
	}
	return spread.Matrix{}
}

// areChances reports whether the numbers are those of a distribution.
func areChances(numbers []float64) bool {
	const slack = 1e-3
	return slices.Min(numbers) >= -slack && math.Abs(floats.Sum(numbers)-1) < slack
}

func allBelow(numbers []int, limit int) bool {
	return !slices.ContainsFunc(numbers, func(x int) bool { return x < 0 || x >= limit })
}

func (s *record) result(ctx context.Context) (*Result, error) {
	var d reader
	if d.require(len(s.Centers) > 1, "centers"); d.err != nil {
		return nil, d.err
	}
	n, k, p, l := len(s.Labels), len(s.Centers), len(s.Centers[0]), s.Noise
	centers := d.matrix("centers", s.Centers, k, p)
	r := &Result{
		Layout: Layout{Family: l.Family, Batch: l.Batch, Rows: l.Rows, Cols: l.Cols},
		Asked:  s.Asked, SetAside: s.SetAside, Columns: s.Columns, Rounding: s.Rounding, Coarse: s.Coarse, Piles: s.Piles, Sizes: s.Sizes, PerBatch: s.PerBatch, Balanced: s.Balanced,
		Labels: s.Labels, Probabilities: d.matrix("probabilities", s.Probabilities, n, k), Corrected: d.matrix("corrected", s.Corrected, n, p), Disputed: s.Disputed,
		LogLikelihood: s.LogLikelihood, BIC: s.BIC, ResidualCorrelation: s.ResidualCorrelation, NoGroups: s.NoGroups, Warnings: s.Warnings,
	}
	r.Form = em.Form{Shape: em.Shape(slices.Index(em.ShapeNames, s.Shape)), Student: s.Freedom > 0, EqualShares: s.EqualShares, Tied: s.Tied}
	r.Weights, r.Centers, r.Freedom, r.Theta, r.Order = s.Weights, centers, s.Freedom, l.Theta, s.Order
	for _, within := range s.Within {
		r.Within = append(r.Within, d.spread("within", within, p))
		d.require(len(within) == len(s.Within[0]), "within")
	}
	if s.Between != nil || l.Family == Batches || l.Family == CommonFactor {
		r.Between = d.spread("between", s.Between, p)
	}
	if len(l.Sites) > 0 {
		r.Layout.Sites = d.matrix("sites", l.Sites, n, len(l.Sites[0]))
	}
	d.require(s.Order == nil || len(s.Order) == map[string]int{AR1: k * k, Lattice: 1, Spatial: 1}[l.Family], "order")
	d.require(r.Shape >= 0, "shape")
	d.require(len(s.Within) == 1 || len(s.Within) == k, "within")
	d.require(len(s.Weights) == k && slices.Min(s.Weights) > 0 && areChances(s.Weights), "weights")
	for j := 0; j < n && d.err == nil; j++ {
		d.require(areChances(r.Probabilities.RawRowView(j)), "probabilities")
	}
	d.require(s.Freedom == 0 || s.Freedom >= 1, "degreesOfFreedom")
	d.require(allBelow(s.Labels, k), "labels")
	for _, pile := range s.Piles {
		d.require(allBelow([]int{pile.Column}, p) && slices.Contains([]string{code, floor, ceiling}, pile.Means), "piles")
	}
	d.require(allBelow(s.Disputed, n), "disputed")
	d.require(len(s.Columns) > 0 && allBelow(s.Columns, p) && slices.IsSorted(s.Columns) && len(slices.Compact(slices.Clone(s.Columns))) == len(s.Columns), "columnsUsed")
	d.require(len(s.Rounding) == len(s.Columns) && !slices.ContainsFunc(s.Rounding, math.Signbit), "roundingVariance")
	d.require(len(l.Theta) == len(r.Layout.ParameterNames()) && (l.Theta != nil || l.Family == Independent || l.Family == Known) && (l.Known != nil) == (l.Family == Known), "noise")
	d.require(s.Between == nil || slices.Contains([]string{Batches, CommonFactor, Known}, l.Family), "noise")
	if l.Known != nil && d.err == nil {
		r.Layout.Known, d.err = l.Known.Covariance(ctx, n, p)
	}
	return r, d.err
}
