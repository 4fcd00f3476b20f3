package display_test

import (
	"fmt"

	"github.com/planted/planted/kernel/display"
)

func ExampleShow() {
	type result struct {
		method string
		errors int
	}
	display.Show([]result{{"MLE", 0}, {"k-means", 12}})
	// Output:
	//    method   errors
	// 0  MLE      0
	// 1  k-means  12
}

type fraction struct{ top, bottom int }

func (f fraction) Display() any { return display.LaTeX(fmt.Sprintf(`\frac{%d}{%d}`, f.top, f.bottom)) }

func ExampleDisplayer() {
	bundle, _ := display.Render(fraction{1, 3})
	fmt.Println(bundle.Data["text/latex"])
	// Output: $$\frac{1}{3}$$
}
