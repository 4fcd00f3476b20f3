package dataset_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/planted/planted/stdlib/dataset"
)

// dialect is one way of saving a table.
type dialect struct {
	delimiter, decimal, title, filler string
	header, text, rowNames            bool
}

func drawDialect(t *rapid.T) dialect {
	d := dialect{
		delimiter: rapid.SampledFrom([]string{",", ", ", ";", "\t", " ", "   "}).Draw(t, "delimiter"),
		decimal:   rapid.SampledFrom([]string{".", ","}).Draw(t, "decimal"),
		title:     rapid.SampledFrom([]string{"", "Results\n", "Our results, spring 2020\n\n", "# by us; today\n"}).Draw(t, "title"),
		filler:    rapid.SampledFrom([]string{"", "\n", "# note\n"}).Draw(t, "filler"),
		header:    rapid.Bool().Draw(t, "header"),
		text:      rapid.Bool().Draw(t, "text"),
	}
	if d.delimiter[0] == ',' {
		d.decimal = "."
	}
	if !d.header && strings.Contains(d.title, " ") {
		d.title = "" // several words over bare numbers are a header
	}
	d.rowNames = d.header && rapid.Bool().Draw(t, "row names")
	return d
}

// save returns the file, and the names of the columns of m.
func (d dialect) save(m *mat.Dense) (file string, names []string) {
	rows, cols := m.Dims()
	for j := range cols {
		names = append(names, "V"+strconv.Itoa(j+1))
	}
	line := func(cells []string, text string) string {
		if d.text {
			cells = append(cells[:len(cells):len(cells)], text)
		}
		return strings.Join(cells, d.delimiter) + "\n"
	}
	file = d.title
	if d.header {
		file += line(names, "site")
	}
	for i := range rows {
		var cells []string
		if d.rowNames {
			cells = append(cells, `"`+strconv.Itoa(i+1)+`"`)
		}
		for _, x := range m.RawRowView(i) {
			cells = append(cells, strings.Replace(strconv.FormatFloat(x, 'f', -1, 64), ".", d.decimal, 1))
		}
		file += line(cells, `"North field"`) + d.filler
	}
	return file, names
}

func TestEveryDialectIsReadRightOrNamesAnOption(t *testing.T) {
	path := filepath.Join(t.TempDir(), "table.txt")
	value := rapid.Map(rapid.IntRange(-2000, 2000), func(i int) float64 { return float64(i) / 8 })
	rapid.Check(t, func(t *rapid.T) {
		rows, cols := rapid.IntRange(2, 6).Draw(t, "rows"), rapid.IntRange(2, 4).Draw(t, "cols")
		want := mat.NewDense(rows, cols, rapid.SliceOfN(value, rows*cols, rows*cols).Draw(t, "data"))
		file, names := drawDialect(t).save(want)
		if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
			t.Fatal(err)
		}
		var got *mat.Dense
		table, err := dataset.ReadTable(path)
		if err == nil {
			got, err = table.Matrix(names...)
		}
		if (err == nil && !mat.Equal(got, want)) || (err != nil && !strings.Contains(err.Error(), "dataset.With")) {
			t.Fatalf("%s\nread as %v, %v", file, table, err)
		}
	})
}
