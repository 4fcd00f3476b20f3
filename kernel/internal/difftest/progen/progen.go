// Package progen generates random Go programs whose output the language
// specification fixes, each both as a notebook and as source for the compiler.
//
// Three rules keep a program deterministic and finite:
//
//   - An expression neither panics nor writes to a variable, so only the order
//     of its calls can be seen. Writes and panics are statements of their own.
//   - No generated value holds nil or an empty slice, so every path into one is
//     safe. Such values appear in the idioms, which are templates with holes.
//   - A function that can be called dynamically calls no generated function,
//     and any other calls only earlier ones.
package progen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Dialect is the part of Go that a program uses.
type Dialect string

const (
	// Everyday is Go without generics, iterators or declared interfaces.
	Everyday Dialect = "everyday"
	// Modern adds those, embedding, and whatever reveals a type's identity.
	Modern Dialect = "modern"
)

// Imports starts the compiler's form of any programs: it imports and uses every package that they may need.
const Imports = `import (
	"bytes"; "cmp"; "container/heap"; "context"; "encoding/json"; "errors"; "fmt"; "io"; "iter"; "maps"; "math"
	"math/bits"; "reflect"; "runtime"; "slices"; "sort"; "strconv"; "strings"; "sync"; "sync/atomic"; "time"; "unicode/utf8"
)
var _ = []any{
	bytes.Cut, cmp.Less[int], heap.Pop, context.TODO, json.Valid, errors.New, io.EOF, iter.Pull[int], maps.Clone[map[int]int], math.Pi,
	bits.Len, reflect.Int, runtime.GC, slices.Clip[[]int], sort.Ints, strconv.Itoa, strings.Cut, sync.NewCond, atomic.AddInt32, time.Now, utf8.Valid,
}`

// Program is one program in both of its forms.
type Program struct {
	Seed  uint64
	Cells []Cell
}

// Cell is one step of a program. Its package-level names end in the program's
// seed, so that many programs fit in one package.
type Cell struct {
	Code         string // what the notebook runs
	Declarations string // the compiler's form: what lies at package level,
	Statements   string // and the body of a function
}

// Generate returns the program that the dialect and seed determine.
func Generate(dialect Dialect, seed uint64) Program {
	g := &generator{seed: seed, modern: dialect == Modern, helpers: map[string]string{}}
	g.rng = rand.New(rand.NewPCG(seed, uint64(len(dialect))))
	g.context = context{weight: 1}
	g.endCell(g.basicsCell)
	g.endCell(g.declarationsCell)
	for range 4 {
		g.endCell(pick(g, g.statementsCell, g.statementsCell, g.idiomCell, g.declarationsCell))
	}
	g.endCell(g.statementsCell)
	g.endCell(func() { g.run(g.showAll(g.variables)) })
	return Program{Seed: seed, Cells: g.cells}
}

type generator struct {
	context
	rng     *rand.Rand
	seed    uint64
	modern  bool
	serial  int
	cost    int               // statements that the code so far may execute
	helpers map[string]string // declared names, by what they were declared for
	shape   *typ              // the program's interface type, once it has one
	cell    Cell
	cells   []Cell
}

func (g *generator) endCell(fill func()) {
	fill()
	g.cells, g.cell = append(g.cells, g.cell), Cell{}
}

// declare adds a package-level declaration to the cell.
func (g *generator) declare(format string, args ...any) {
	text := fmt.Sprintf(format, args...) + "\n"
	g.cell.Code += text
	g.cell.Declarations += text
}

// run adds top-level statements to the cell.
func (g *generator) run(text string) {
	g.cell.Code += text + "\n"
	g.cell.Statements += text + "\n"
}

// basicsCell keeps to a few basic types, so that expressions find variables of their type.
func (g *generator) basicsCell() {
	g.types = append(slices.Clone(commonTypes), pick(g, rareTypes...), pick(g, rareTypes...), pick(g, rareTypes...))
	for _, t := range g.types {
		g.declareGlobal(t, g.literal(t, -1))
	}
}

func (g *generator) declarationsCell() {
	g.redefineFunction()
	for range 1 + g.rng.IntN(2) {
		g.declareType()
		g.declareAnyGlobal()
	}
	g.declareAnyGlobal()
	pick(g, g.declareFunction, g.declareFunction, g.declareGenericFunction)()
}

func (g *generator) statementsCell() {
	g.redefineFunction()
	for range 2 + g.rng.IntN(2) {
		if g.oneIn(5) {
			g.declareAnyGlobal()
		}
		g.run(g.statement())
	}
	if g.oneIn(6) {
		g.run(g.expand(pick(g, riskyIdioms...)))
	}
}

// idiomCell leaves an idiom's variables at the top level, where later idioms redefine them.
func (g *generator) idiomCell() { g.run(g.expand(g.chooseIdiom())) }

func (g *generator) declareAnyGlobal() {
	t := g.anyType()
	if g.oneIn(2) {
		t = pick(g, g.types[len(g.types)-1], g.compositeType())
	}
	g.declareGlobal(t, g.expr(t, 2))
}

func (g *generator) declareGlobal(t *typ, value string) {
	name := g.globalName("g")
	g.cell.Code += fmt.Sprintf(pick(g, "%[1]s := %[3]s\n", "var %[1]s = %[3]s\n", "var %s %s = %s\n"), name, t, value)
	g.cell.Declarations += fmt.Sprintf("var %s %s\n", name, t)
	g.cell.Statements += fmt.Sprintf("%s = %s\n", name, value)
	g.variables = append(g.variables, variable{name: name, typ: t})
}

func (g *generator) next() int {
	g.serial++
	return g.serial
}

func (g *generator) localName(prefix string) string { return fmt.Sprint(prefix, g.next()) }

func (g *generator) globalName(prefix string) string {
	return fmt.Sprintf("%s%d_%d", prefix, g.next(), g.seed)
}

// helper declares source once, with a fresh name in the place of each @, and returns the name.
func (g *generator) helper(prefix, source string) string {
	if g.helpers[source] == "" {
		g.helpers[source] = g.globalName(prefix)
		g.declare("%s", strings.ReplaceAll(source, "@", g.helpers[source]))
	}
	return g.helpers[source]
}

func (g *generator) oneIn(n int) bool { return g.rng.IntN(n) == 0 }

func pick[T any](g *generator, choices ...T) T { return choices[g.rng.IntN(len(choices))] }

// attempt calls random makers until one gives text. One of them must always be able to.
func (g *generator) attempt(makers ...func() string) string {
	for {
		if text := pick(g, makers...)(); text != "" {
			return text
		}
	}
}

func filter[T any](all []T, keep func(T) bool) (kept []T) {
	for _, item := range all {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func join[T any](items []T, separator string, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, separator)
}
