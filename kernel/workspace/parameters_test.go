package workspace_test

import (
	"strings"
	"testing"

	"github.com/planted/planted/kernel/workspace"
)

const parametersCell = `n, name := 10, "a"
var (
	rho   = 0.5
	twice = 2 * n
	seed  uint64
)
grid, quick, limit := []float64{1}, false, time.Second
const trials = 5
const total = 2 * trials
var small int8
model := mat.NewDense(1, 1, nil)`

func TestParametersTakeTheDeclaredTypes(t *testing.T) {
	n := newNotebook(t)
	got := n.execute(t.Context(), workspace.Cell{Code: parametersCell, Parameters: map[string]string{
		"n": "20", "name": `"); os.Exit(1) //`, "rho": "1", "seed": "18446744073709551615",
		"grid": "1, 2.5,-3e2", "quick": "true", "limit": "2m", "trials": "7",
	}})
	if got.err != nil {
		t.Fatal(got.report())
	}
	n.expect(`fmt.Println(n, twice, name, rho/2, seed, grid, quick, limit, total/3)`,
		`20 40 "); os.Exit(1) // 0.5 18446744073709551615 [1 2.5 -300] true 2m0s 4`+"\n")
}

func TestBadParametersAreRefused(t *testing.T) {
	for parameter, want := range map[string]string{
		"m=1":       "there is no parameter m; the cell declares: grid, limit, model, n,",
		"n=2.5":     `parameter n has type int, and "2.5" is not a value of that type`,
		"small=200": "type int8",
		"seed=-1":   "type uint64",
		"rho=NaN":   "type float64",
		"grid=1,x":  "type []float64",
		"grid=1,,2": "type []float64",
		"model=1":   "only numbers, strings",
	} {
		name, value, _ := strings.Cut(parameter, "=")
		got := newNotebook(t).execute(t.Context(), workspace.Cell{Code: parametersCell, Parameters: map[string]string{name: value}})
		if !strings.Contains(got.report(), want) {
			t.Errorf("%s: got %q, want %q", parameter, got.report(), want)
		}
	}
}

func TestCellsPastTheLimitsAreRefused(t *testing.T) {
	n := newNotebook(t)
	for want, code := range map[string]string{
		"the limit is 1048576":      strings.Repeat("x := 1\n", 1<<18),
		"nested more than 200 deep": strings.Repeat("(", 1<<16),
	} {
		if got := n.run(code); !strings.Contains(got.report(), want) {
			t.Errorf("got %.200q, want %q", got.report(), want)
		}
	}
	n.expect("\uFEFFx := 1\r\nfmt.Print(x, `a\r\nb`)\r\n", "1a\nb")
}
