package spreadsheet_test

import (
	"fmt"
	"testing"

	"github.com/planted/planted/internal/spreadsheet"
)

func ExampleText() {
	fmt.Println(spreadsheet.Text("=1+1"), spreadsheet.Text("-1.5"))
	// Output: '=1+1 -1.5
}

func TestTextIsReversible(t *testing.T) {
	for text, want := range map[string]string{
		"": "", "-": "-", "a=b": "a=b", "'tis": "'tis", "+3": "+3", "-2,5": "-2,5", "-1e-3": "-1e-3",
		"@SUM(A1)": "'@SUM(A1)", "-1+2": "'-1+2", "\t=A1": "'\t=A1", "'=A1": "''=A1", "-Inf": "'-Inf",
	} {
		got := spreadsheet.Text(text)
		if back := spreadsheet.Unguard(got); got != want || back != text {
			t.Errorf("Text(%q) = %q, want %q; read back as %q", text, got, want, back)
		}
	}
}
