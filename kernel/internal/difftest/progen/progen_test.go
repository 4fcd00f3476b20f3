package progen

import (
	"flag"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var count = flag.Uint64("count", 60, "programs of each dialect to type-check")

func ExampleGenerate() {
	fmt.Println(reflect.DeepEqual(Generate(Modern, 1), Generate(Modern, 1)))
	fmt.Println(reflect.DeepEqual(Generate(Modern, 1), Generate(Everyday, 1)))
	// Output:
	// true
	// false
}

func TestProgramsAreWellTyped(t *testing.T) {
	config := types.Config{Importer: importer.Default()}
	for _, dialect := range []Dialect{Everyday, Modern} {
		for seed := range *count {
			source := "package main\n" + Imports + "\n"
			for _, cell := range Generate(dialect, seed).Cells {
				source += cell.Declarations + "func _() {\n" + cell.Statements + "}\n"
			}
			positions := token.NewFileSet()
			file, err := parser.ParseFile(positions, "", source, parser.SkipObjectResolution)
			if err == nil {
				_, err = config.Check("main", positions, []*ast.File{file}, nil)
			}
			if err != nil {
				t.Errorf("%s seed %d: %v", dialect, seed, err)
			}
		}
	}
}

func TestEveryIdiomOccurs(t *testing.T) {
	missing := slices.Concat(everydayIdioms, modernIdioms, riskyIdioms)
	for seed := uint64(0); len(missing) > 0; seed++ {
		if seed == 2000 {
			t.Fatalf("never generated: %q", missing)
		}
		for _, cell := range Generate(Modern, seed).Cells {
			missing = slices.DeleteFunc(missing, func(idiom string) bool {
				title, _, _ := strings.Cut(idiom, "\n")
				return strings.Contains(cell.Code, title+"\n")
			})
		}
	}
}
