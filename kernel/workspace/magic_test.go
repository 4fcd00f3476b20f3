package workspace_test

import (
	"context"
	"errors"
	"io"
	"iter"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/kernel/workspace"
)

func TestTheTourRuns(t *testing.T) {
	n := newNotebook(t)
	help := n.run("%help").stdout
	examples := regexp.MustCompile(`(?m)(^    .*\n)+`).FindAllString(help, -1)
	if len(examples) < 3 {
		t.Fatalf("too few examples in %s", help)
	}
	for _, name := range regexp.MustCompile(`\b(dataset|mixture|sbm|display)\.\w+`).FindAllString(help, -1) {
		examples = append(examples, "?"+name)
	}
	for _, code := range examples {
		if got := n.run(code); got.err != nil {
			t.Errorf("%s\n%s", code, got.report())
		}
	}
}

func TestTimeCoversItsStatementOrTheRestOfTheCell(t *testing.T) {
	const report = `wall time [\d.]+[nµm]?s, CPU time [\d.]+[nµm]?s\n`
	n := newNotebook(t)
	for code, want := range map[string]string{
		"%time fmt.Println(1)\nfmt.Println(2)\n7":                  "1\n" + report + "2\n",
		"%time\nfmt.Println(1)\nfmt.Println(2)\n7":                 "1\n2\n" + report,
		"%time for i := range 2 {\nfmt.Println(i)\n}\n%time 3 + 4": "0\n1\n" + report + report,
	} {
		if got := n.run(code); !regexp.MustCompile("^"+want+"$").MatchString(got.stdout) || got.shown != "7" {
			t.Errorf("%s\nprinted %q and showed %q\n%s", code, got.stdout, got.shown, got.report())
		}
	}
}

func TestVersionNamesTheToolchainAndPlatform(t *testing.T) {
	got := newNotebook(t).run("%version").stdout
	for _, want := range []string{"planted", runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH} {
		if !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestAnInterruptEndsACommandAndKeepsTheVariables(t *testing.T) {
	t.Chdir(t.TempDir())
	n := newNotebook(t)
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		for _, err := os.Stat("started"); err != nil && ctx.Err() == nil; _, err = os.Stat("started") {
			time.Sleep(time.Millisecond)
		}
		interrupt()
	}()
	got := n.execute(ctx, workspace.Cell{Code: "x := 1\n!touch started; sleep 60\nx = 2"})
	if got.err == nil || got.err.Name != "Interrupted" {
		t.Errorf("got %s", got.report())
	}
	n.expect("fmt.Print(x)", "1")
}

func TestParametersReachACellWithCommands(t *testing.T) {
	n := newNotebook(t)
	given := map[string]string{"size": "5"}
	if got := n.execute(t.Context(), workspace.Cell{Code: "!exit 0\nsize := 1\n!exit 0\nsize", Parameters: given}); got.shown != "5" {
		t.Errorf("showed %q\n%s", got.shown, got.report())
	}
	if got := n.execute(t.Context(), workspace.Cell{Code: "!exit 0", Parameters: given}); got.err == nil {
		t.Error("the parameter was ignored")
	}
}

type (
	level   int
	scaler  interface{ Scale(float64) float64 }
	Station struct {
		Survey
		Level  level
		Next   *Station
		Data   *mat.Dense
		Log    io.Writer
		Events chan<- [2]string
		Counts map[string]level
		secret struct{ n int }
	}
)

func (l level) Scale(x float64) float64      { return float64(l) * x }
func (s Station) Each() iter.Seq[float64]    { return slices.Values(s.Heights) }
func (s Station) Join(with ...string) string { return strings.Join(with, s.Title) }

func TestDefine(t *testing.T) {
	n := newNotebook(t)
	station := &Station{Survey: Survey{Title: "-"}, Level: 2, secret: struct{ n int }{1}, Data: mat.NewDense(1, 2, []float64{3, 4})}
	err := errors.Join(n.Define("station", station), n.Define("limit", 3), n.Define("apply", func(s scaler) float64 { return s.Scale(10) }))
	if err != nil {
		t.Fatal(err)
	}
	n.expect(`station.Add(5); station.Next = station; limit++; station.Log = os.Stdout
		for h := range station.Next.Each() { fmt.Fprint(station.Log, h, " ") }
		type half struct{}
		func (half) Scale(x float64) float64 { return x / 2 }
		fmt.Printf("%v %v %v %v %T %v", apply(station.Level), apply(half{}), mat.Sum(station.Data), station.Join("a", "b"), station.Counts, limit)`,
		"5 20 5 7 a-b map[string]workspace_test.level 4")
	if got := n.run("station.secret"); got.err == nil {
		t.Error("a cell read an unexported field")
	}
	n.expect("%reset\nfmt.Print(limit, station.Heights)", "3 [5]")
	if _, found := n.Value("half"); found || n.Define("a b", 1) == nil || n.Define("x", nil) == nil {
		t.Error("bad input was accepted")
	}
}
