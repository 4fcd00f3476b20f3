package magic_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planted/planted/kernel/internal/magic"
)

func split(cell string) []magic.Step {
	return magic.Split(cell, func(code string) bool { return strings.HasSuffix(code, "!ok") })
}

func ExampleSplit() {
	for _, step := range magic.Split("!ls -l\n%time fit()", func(string) bool { return false }) {
		fmt.Printf("%q %q\n", step.Name, step.Argument)
	}
	// Output:
	// "" "ls -l"
	// "time" " fit()"
}

func TestSplit(t *testing.T) {
	for cell, want := range map[string]string{
		"":                               "",
		"// note\n  %who \r\n":           "%who()",
		"%%time\na\nb\n!ls":              "%time(a\nb) !(ls)",
		"%time for {\n}\nb":              "%time(for {\n}) go(b)",
		"%time // all\na\nb":             "%time(// all\na\nb)",
		"%timeit f()":                    "%timeit(f())",
		"x := 1\n!echo `a \"\ny := 2":    "go(x := 1) !(echo `a \") go(y := 2)",
		"!echo a \\\n b\nx":              "!(echo a \\\n b) go(x)",
		"!echo \\":                       "!(echo \\)",
		"?mat.Dense\nmath/rand?\n?? x":   "?(mat.Dense) ?(math/rand) ?(x)",
		"ok := true\n!ok":                "go(ok := true\n!ok)",
		"x := a &&\n!b":                  "go(x := a &&\n!b)",
		"f(\n!b,\n)":                     "go(f(\n!b,\n))",
		"s := `\n%who\n!ls\n`":           "go(s := `\n%who\n!ls\n`)",
		"/*\n%who\n*/ x // really?\ny %": "go(/*\n%who\n*/ x // really?\ny %)",
		"/* open":                        "go(/* open)",
	} {
		var got []string
		for _, step := range split(cell) {
			sign := [...]string{magic.Go: "go", magic.Magic: "%", magic.Shell: "!", magic.Question: "?"}[step.Kind]
			got = append(got, fmt.Sprintf("%s%s(%s)", sign, step.Name, strings.TrimSpace(step.Argument)))
		}
		if text := strings.Join(got, " "); text != want {
			t.Errorf("Split(%q) = %q, want %q", cell, text, want)
		}
	}
}

func TestCodeKeepsItsPlace(t *testing.T) {
	cell := "!é\n%time f()\ng()"
	steps := split(cell)
	if got, want := magic.Blank(cell, steps), "   \n      f()\ng()"; got != want {
		t.Errorf("Blank gives %q, want %q", got, want)
	}
	for i, want := range map[int]string{1: "\n      f()\n", 2: "\n\ng()"} {
		if got := steps[i].Code(cell); got != want {
			t.Errorf("step %d has the code %q, want %q", i, got, want)
		}
	}
}
