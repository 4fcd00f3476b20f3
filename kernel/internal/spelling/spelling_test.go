package spelling_test

import (
	"fmt"
	"testing"

	"github.com/planted/planted/kernel/internal/spelling"
)

func ExampleNearest() {
	fmt.Println(spelling.Nearest("centres", []string{"counts", "centers"}))
	// Output: centers
}

func TestNearest(t *testing.T) {
	names := []string{"n", "MLE", "time", "tile", "Println", "Print", "größe"}
	for word, want := range map[string]string{
		"mle": "MLE", "N": "n", "tiem": "time", "tide": "time", "Printn": "Println", "Prnt": "Print", "grösse": "größe",
		"m": "", "n": "", "": "", "zebra": "",
	} {
		if got := spelling.Nearest(word, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
