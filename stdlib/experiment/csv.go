package experiment

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/planted/planted/internal/atomicfile"
	"github.com/planted/planted/internal/spreadsheet"
)

var csvColumns = []string{
	"x_axis", "x", "seed", "trials", "exact", "failed", "undecided", "rate", "rate_low", "rate_high", "forecast", "threshold",
	"errors", "errors_low", "errors_high", "error_share", "error_share_low", "error_share_high", "seconds", "seconds_low", "seconds_high",
}

// WriteCSV writes a row for each point. What was not measured is left empty,
// and names that a spreadsheet would run as formulas get a leading apostrophe.
// In a shard's task it does nothing: the merge writes the file.
func (c *Curve) WriteCSV(path string) error {
	return (&Comparison{Curves: []*Curve{c}}).WriteCSV(path)
}

// WriteCSV writes a row for each study and point, as [Curve.WriteCSV] does.
func (c *Comparison) WriteCSV(path string) error {
	rows := [][]string{slices.Concat([]string{"study"}, csvColumns)}
	for _, curve := range c.Curves {
		rows = append(rows, curve.csvRows(spreadsheet.Text(curve.Name))...)
	}
	return writeCSV(path, rows)
}

// WriteCSV writes a row for each cell, as [Curve.WriteCSV] does.
func (d *Diagram) WriteCSV(path string) error {
	rows := [][]string{slices.Concat([]string{"study", "y_axis", "y"}, csvColumns)}
	for j, curve := range d.Rows {
		rows = append(rows, curve.csvRows(spreadsheet.Text(d.Name), spreadsheet.Text(d.YAxis), csvNumber(d.Y[j]))...)
	}
	return writeCSV(path, rows)
}

func (c *Curve) csvRows(leading ...string) [][]string {
	threshold := math.NaN()
	if c.Threshold != nil {
		threshold = c.Threshold.X
	}
	rows := make([][]string, len(c.Points))
	for i, p := range c.Points {
		row := slices.Concat(leading, []string{spreadsheet.Text(c.axis()), csvNumber(p.X), strconv.FormatUint(c.Seed, 10)})
		for _, count := range []int{p.Trials, p.Exact, p.Failed(), p.Undecided} {
			row = append(row, strconv.Itoa(count))
		}
		for _, x := range []float64{p.Rate, p.Low, p.High, p.Forecast, threshold} {
			row = append(row, csvNumber(x))
		}
		for _, mean := range []Mean{p.Errors, p.ErrorShare, p.Seconds} {
			row = append(row, csvNumber(mean.Value), csvNumber(mean.Low), csvNumber(mean.High))
		}
		rows[i] = row
	}
	return rows
}

func csvNumber(x float64) string {
	if !finite(x) {
		return ""
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func writeCSV(path string, rows [][]string) error {
	if InShard() {
		return nil
	}
	return atomicfile.Write(path, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) })
}
