package workspace_test

import (
	"context"
	"fmt"
	"log"

	"github.com/planted/planted/kernel/workspace"
)

// Survey is a type of the embedding program.
type Survey struct {
	Title   string
	Heights []float64
}

func (s *Survey) Add(height float64) { s.Heights = append(s.Heights, height) }

// A Go program gives cells its own values and functions, runs them, and reads the results.
func Example() {
	w := workspace.New()
	defer w.Close()

	survey := &Survey{Title: "pilot", Heights: []float64{170}}
	for name, value := range map[string]any{"survey": survey, "inches": func(n float64) float64 { return 2.54 * n }} {
		if err := w.Define(name, value); err != nil {
			log.Fatal(err)
		}
	}
	for _, code := range []string{
		`survey.Add(inches(75))`,
		`mean := stat.Mean(survey.Heights, nil)`,
		`strings.ToUpper(survey.Title)`,
		`survey.Heigts = nil`,
	} {
		result, err := w.Execute(context.Background(), workspace.Cell{Code: code})
		fmt.Println(result.Values, err)
	}
	mean, _ := w.Value("mean")
	fmt.Println(survey.Heights, mean)
	// Output:
	// [] <nil>
	// [] <nil>
	// [PILOT] <nil>
	// [] cell:1:8: survey.Heigts undefined (type *workspace_test.Survey has no field or method Heigts); did you mean Heights?
	// [170 190.5] 180.25
}
