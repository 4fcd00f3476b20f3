package report_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/planted/planted/stdlib/report"
)

func ExampleTable() {
	table := report.Table{Title: "Errors", Columns: []string{"method", "mean"}, Notes: []string{"From 30 draws."}}
	table.Add("MLE", 1.0/3)
	table.Add("k-means", 12.0)
	fmt.Println(table)
	// Output:
	// Errors
	// method   mean
	// MLE      0.333333
	// k-means  12
	// From 30 draws.
}

func TestFormatNeverPassesAFractionOffAsWhole(t *testing.T) {
	for x, want := range map[float64]string{
		0: "0", 2e6: "2000000", -1234567.84: "-1234567.8", 0.99999999: "0.99999999", 2000.0004: "2000.0004",
		math.Nextafter(3, 4): "3", math.Nextafter(0.3, 1): "0.3", math.Pi: "3.14159", 1.5e-9: "1.5e-09", 1e14 + 0.5: "100000000000000.5",
		1e300: "1e+300", math.Inf(-1): "-Inf", math.NaN(): "NaN", 5e-324: "4.94066e-324",
	} {
		if got := report.Format(x); got != want {
			t.Errorf("Format(%v) = %s, want %s", x, got, want)
		}
	}
}

func TestControlCharactersCannotBreakTheLayout(t *testing.T) {
	table := report.Table{Columns: []string{"a\tb", "c"}, Rows: [][]any{{"x\n\x1b[m", []float64{1.0 / 3}}}}
	if got, want := table.String(), "a b    c\nx  [m  [0.333333]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
