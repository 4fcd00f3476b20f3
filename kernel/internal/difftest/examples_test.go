package difftest_test

import (
	"go/ast"
	"go/doc"
	"go/format"
	"go/parser"
	"go/token"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/planted/planted/kernel/workspace"
)

var examplePackages = []string{
	"gonum.org/v1/gonum/mat", "gonum.org/v1/gonum/stat", "gonum.org/v1/gonum/floats",
	"sort", "strings", "slices", "maps", "errors", "fmt",
}

// An example is an Example function with documented output.
type example struct {
	*doc.Example
	*testPackage
	file *ast.File
}

// A testPackage is the test files of one package.
type testPackage struct {
	positions *token.FileSet
	tested    string                // its import path
	decls     map[string][]ast.Decl // by the name that they declare; methods are with their type
}

func TestExamplesGiveTheirDocumentedOutput(t *testing.T) {
	total, right := 0, 0
	for _, tested := range examplePackages {
		for _, e := range readExamples(t, tested) {
			total++
			t.Run(path.Base(tested)+"/Example"+e.Name, func(t *testing.T) {
				if e.run(t) {
					right++
				}
			})
		}
	}
	t.Logf("%d of %d examples give their output", right, total)
	if 100*right < 95*total {
		t.Error("that is less than 95%")
	}
}

func readExamples(t *testing.T, tested string) (examples []example) {
	t.Helper()
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", tested).Output()
	if err != nil {
		t.Fatalf("locating %s: %v", tested, err)
	}
	names, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(dir)), "*_test.go"))
	tests := &testPackage{token.NewFileSet(), tested, map[string][]ast.Decl{}}
	for _, name := range names {
		file, err := parser.ParseFile(tests.positions, name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		tests.index(file)
		for _, e := range doc.Examples(file) {
			if e.Output != "" {
				examples = append(examples, example{e, tests, file})
			}
		}
	}
	if len(examples) == 0 {
		t.Fatalf("%s has no examples", tested)
	}
	return examples
}

// run reports whether the example gave its output. Only a refusal is allowed instead.
func (e example) run(t *testing.T) bool {
	w := workspace.New()
	defer w.Close()
	declarations, statements := e.cells(t)
	var failure *workspace.Error
	got := capture(t, func() {
		if failure = execute(t, w, "declarations", declarations); failure == nil {
			failure = execute(t, w, "statements", statements)
		}
	})
	// Types declared in cells belong to package main.
	want := strings.ReplaceAll(e.Output, e.file.Name.Name+".", "main.")
	switch {
	case failure != nil && failure.Name == "CompileError":
		t.Log("refused:", report(failure))
	case failure != nil:
		t.Error(report(failure))
	case !slices.Equal(e.lines(got), e.lines(want)):
		t.Errorf("got\n%s\nwant\n%s", got, want)
	default:
		return true
	}
	return false
}

func (p *testPackage) index(file *ast.File) {
	for _, decl := range file.Decls {
		for _, name := range declaredNames(decl) {
			key := file.Name.Name + "." + name.Name
			p.decls[key] = append(p.decls[key], decl)
		}
	}
}

func declaredNames(decl ast.Decl) (names []*ast.Ident) {
	if function, ok := decl.(*ast.FuncDecl); ok {
		if function.Recv != nil {
			return freeNames(function.Recv.List[0].Type)
		}
		return []*ast.Ident{function.Name}
	}
	for _, spec := range decl.(*ast.GenDecl).Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name)
		case *ast.ValueSpec:
			names = append(names, spec.Names...)
		}
	}
	return names
}

// freeNames lists the names in node that it neither declares nor selects.
func freeNames(node ast.Node) (names []*ast.Ident) {
	ast.PreorderStack(node, nil, func(n ast.Node, stack []ast.Node) bool {
		name, ok := n.(*ast.Ident)
		if !ok || name.Name == "_" {
			return true
		}
		if len(stack) > 0 {
			if selector, ok := stack[len(stack)-1].(*ast.SelectorExpr); ok && selector.Sel == name {
				return true
			}
		}
		if name.Obj == nil || name.Obj.Pos() < node.Pos() || name.Obj.Pos() >= node.End() { // enough without types
			names = append(names, name)
		}
		return true
	})
	return names
}

// cells returns the imports and declarations that the example needs, and its body.
func (e example) cells(t *testing.T) (declarations, statements string) {
	source := func(node ast.Node) string {
		var text strings.Builder
		if err := format.Node(&text, e.positions, node); err != nil {
			t.Fatal(err)
		}
		return text.String() + "\n"
	}
	needed, mentioned := []ast.Node{e.body()}, map[string]bool{}
	for i := 0; i < len(needed); i++ {
		for _, name := range freeNames(needed[i]) {
			mentioned[name.Name] = true
			for _, decl := range e.decls[e.file.Name.Name+"."+name.Name] {
				if !slices.Contains(needed, ast.Node(decl)) {
					needed, declarations = append(needed, decl), source(decl)+declarations
				}
			}
		}
	}
	for _, spec := range e.file.Imports {
		name := path.Base(strings.TrimSuffix(strings.Trim(spec.Path.Value, `"`), "/v2"))
		if mentioned[name] || spec.Name != nil {
			declarations = "import " + source(spec) + declarations
		}
	}
	if !strings.HasSuffix(e.file.Name.Name, "_test") {
		declarations = "import . " + strconv.Quote(e.tested) + "\n" + declarations
	}
	for _, statement := range e.body().List {
		statements += source(statement)
	}
	return declarations, statements
}

func (e example) body() *ast.BlockStmt {
	return e.decls[e.file.Name.Name+".Example"+e.Name][0].(*ast.FuncDecl).Body
}

func (e example) lines(output string) []string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if e.Unordered {
		slices.Sort(lines)
	}
	return lines
}
