package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/planted/planted/stdlib/report"
)

// Family is a study for each value of a second parameter.
type Family struct {
	Axis   string    // the second parameter's name
	Values []float64 // its values
	// At returns the study at the value y. Its threshold is a point of the
	// diagram's boundary.
	At func(y float64) Study
}

// Diagram is a phase diagram: the result over a grid of two parameters.
type Diagram struct {
	Name         string
	XAxis, YAxis string
	X, Y         []float64 // the sweep's grid and the family's values
	// Rows[j].Points[i] is the result at X[i] and Y[j]. The rows' thresholds
	// trace the theory's boundary.
	Rows []*Curve
}

// Phase runs each study of the family over the grid, all on the same random
// streams. It stops as [Sweep.Run] does; see [PartialDiagram].
func (s Sweep) Phase(ctx context.Context, family Family) (*Diagram, error) {
	family.Axis = cmp.Or(family.Axis, "y")
	d, err := family.design(ctx, s)
	if err != nil {
		return nil, notStarted(ctx, &partialDiagram, err)
	}
	results, err := s.execute(ctx, d)
	if results == nil {
		return nil, notStarted(ctx, &partialDiagram, err)
	}
	rows := results.curves()
	diagram := &Diagram{Name: s.Name, XAxis: rows[0].axis(), YAxis: family.Axis, X: results.Grid, Y: d.rows, Rows: rows}
	if err != nil {
		partialDiagram.Store(diagram)
		return diagram, results.stopped(err, "PartialDiagram")
	}
	return diagram, nil
}

func (f Family) design(ctx context.Context, s Sweep) (design, error) {
	if f.At == nil {
		return design{}, errors.New("experiment: the family has no At function")
	}
	if err := checkGrid("Values", f.Values); err != nil {
		return design{}, err
	}
	if err := s.check(len(f.Values)); err != nil {
		return design{}, err
	}
	d := design{rows: slices.Clone(f.Values), studies: make([]Study, len(f.Values))}
	for j, y := range d.rows {
		name := fmt.Sprintf("%s = %s", f.Axis, report.Format(y))
		if err := guard(ctx, func() error { d.studies[j] = f.At(y); return nil }); err != nil {
			return design{}, fmt.Errorf("experiment: preparing the study for %s: %w", name, err)
		}
		d.studies[j].Name = name
	}
	return d, nil
}

// Summary returns the rates of exact recovery, a row for each value of the second parameter.
func (d *Diagram) Summary() report.Table {
	table := report.Table{
		Title:   cmp.Or(d.Name, "Rate of exact recovery"),
		Columns: []string{d.YAxis + ` \ ` + d.XAxis},
		Notes:   caveats(d.Rows...),
	}
	for _, x := range d.X {
		table.Columns = append(table.Columns, report.Format(x))
	}
	for j, curve := range d.Rows {
		row := []any{d.Y[j]}
		for _, p := range curve.Points {
			row = append(row, rounded(p.Rate, 3))
		}
		table.Add(row...)
	}
	return table
}

// String returns the summary as text.
func (d *Diagram) String() string { return d.Summary().String() }
