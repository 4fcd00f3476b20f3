package symbols_test

import (
	"fmt"
	"log"

	"github.com/planted/planted/kernel/internal/symbols"
	"github.com/planted/planted/kernel/internal/symbols/std"
)

func Example() {
	library := symbols.NewLibrary(std.Packages)
	pkg, err := library.Import(library.Preloaded("math").Path)
	if err != nil {
		log.Fatal(err)
	}
	hypot := pkg.Scope().Lookup("Hypot")
	fmt.Println(hypot, library.Value(hypot).Interface().(func(float64, float64) float64)(3, 4))
	// Output: func math.Hypot(p float64, q float64) float64 5
}
