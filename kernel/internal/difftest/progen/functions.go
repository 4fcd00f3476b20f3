package progen

import (
	"fmt"
	"slices"
	"strings"
)

// resultPrefix marks named results, which a bare return forbids to shadow.
const resultPrefix = "r"

type function struct {
	name            string
	params, results []*typ
	variadic        bool
	pure, leaf      bool
	panics          bool
	local           bool // a closure or method value, which is as pure as the code around it
	byPointer       bool
	redefinable     bool
	accepts         func(*typ) bool // the type arguments of a generic function
	cost            int
}

func (g *generator) signature(name string) *function {
	f := &function{name: name, pure: g.oneIn(2)}
	for range g.rng.IntN(3) {
		f.params = append(f.params, g.anyType())
	}
	if f.variadic = g.oneIn(6); f.variadic {
		f.params = append(f.params, sliceOf(g.partType()))
	}
	count := 1
	if !f.pure {
		count, f.panics = g.rng.IntN(4), g.oneIn(4)
	}
	for range count {
		f.results = append(f.results, g.anyType())
	}
	return f
}

func (g *generator) declareFunction() {
	f := g.signature(g.globalName("f"))
	if f.redefinable = f.pure && g.oneIn(2); f.redefinable {
		f.leaf = true
		g.defineRedefinable(f, true)
	} else {
		g.declare("func %s%s", f.name, g.define(f))
	}
	g.functions = append(g.functions, f)
}

func (g *generator) redefineFunction() {
	candidates := filter(g.functions, func(f *function) bool { return f.redefinable })
	if len(candidates) > 0 && g.oneIn(3) {
		g.defineRedefinable(pick(g, candidates...), false)
	}
}

// defineRedefinable gives the compiler a variable for a function that the notebook may define again.
func (g *generator) defineRedefinable(f *function, first bool) {
	rest := g.define(f)
	g.cell.Code += fmt.Sprintf("func %s%s\n", f.name, rest)
	g.cell.Statements = fmt.Sprintf("%s = func%s\n", f.name, rest) + g.cell.Statements
	if first {
		g.cell.Declarations += fmt.Sprintf("var %s func(%s) %s\n", f.name, strings.Join(f.parameterTypes(), ", "), f.results[0])
	}
}

var constraints = []struct {
	text    string
	like    typ
	accepts func(*typ) bool
}{
	{"any", typ{kind: opaqueKind}, (*typ).printable},
	{"~float32 | ~float64", typ{kind: floatKind, bits: 32}, (*typ).float},
	{"~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr",
		typ{kind: intKind, bits: 7, unsigned: true}, (*typ).integer},
}

// declareGenericFunction declares a func[P](P, []P) P.
func (g *generator) declareGenericFunction() {
	if !g.modern {
		g.declareFunction()
		return
	}
	constraint := pick(g, constraints...)
	p := &constraint.like
	p.spelling, p.parameter = "P", true
	f := &function{name: g.globalName("f"), pure: true, accepts: constraint.accepts}
	f.params, f.results = []*typ{p, sliceOf(p)}, []*typ{p}
	rest := g.within(func() string {
		g.types = append(g.types, p, p, p)
		return g.define(f)
	})
	g.declare("func %s[P %s]%s", f.name, constraint.text, rest)
	g.functions = append(g.functions, f)
}

func (f *function) parameterTypes() (spellings []string) {
	for _, t := range f.params {
		spellings = append(spellings, t.spelling)
	}
	if last := len(f.params) - 1; f.variadic {
		spellings[last] = "..." + f.params[last].elem.spelling
	}
	return spellings
}

// define returns the signature and body of f, and notes its cost.
func (g *generator) define(f *function, vars ...variable) string {
	before := g.cost
	defer func() { f.cost, g.cost = g.cost-before, before }()
	return g.within(func() string {
		g.enter(f)
		params := f.parameterTypes()
		for i, t := range f.params {
			// Code can make a value of an opaque type only from a variable.
			vars = append(vars, variable{name: g.localName("p"), typ: t, fixed: t.kind == opaqueKind})
			params[i] = vars[len(vars)-1].name + " " + params[i]
		}
		g.openScope(vars)
		prologue := g.startResults(f) + g.deferredRecover(f)
		results := join(g.results, ", ", func(r variable) string { return r.name + " " + r.typ.spelling })
		if g.nesting <= maxNesting {
			prologue += g.statements()
		}
		return fmt.Sprintf("(%s) (%s) {\n%s%s\n}", strings.Join(params, ", "), results, prologue, g.returnStatement())
	})
}

func (g *generator) enter(f *function) {
	g.jumps, g.results, g.canReturn = nil, nil, true
	g.weight, g.guarded = 1, f.panics
	if !f.local {
		g.pure, g.owned = f.pure, len(g.variables)
	}
	if f.leaf {
		g.leaf, g.nesting = true, max(g.nesting, maxNesting-1)
	}
}

// startResults returns the statements that give named results a safe value.
func (g *generator) startResults(f *function) (text string) {
	named := g.nesting <= maxNesting && g.oneIn(2)
	for _, t := range f.results {
		result := variable{typ: t}
		if named {
			result.name = g.localName(resultPrefix)
			if !t.plain() {
				text += fmt.Sprintf("%s = %s\n", result.name, g.loose(t, 0))
			}
			g.variables = append(g.variables, result)
		}
		g.results = append(g.results, result)
	}
	return text
}

func (g *generator) deferredRecover(f *function) string {
	unsafeZero := slices.ContainsFunc(g.results, func(r variable) bool { return r.name == "" && !r.typ.plain() })
	if f.leaf || unsafeZero || !g.oneIn(4) {
		return ""
	}
	return g.recovery()
}

// recovery returns a defer statement that guards the rest of the function.
func (g *generator) recovery() string {
	handler := g.within(func() string {
		g.seal()
		g.nesting = max(g.nesting, maxNesting-1)
		return g.block()
	})
	g.guarded = true
	return fmt.Sprintf(`defer func() {
		if r := recover(); r != nil {
			_, isRuntime := r.(runtime.Error)
			fmt.Println("#%d recovered", r, isRuntime)
			%s}
		}()
		`, g.next(), handler)
}

func (g *generator) returnStatement() string {
	if len(g.results) > 0 && g.results[0].name != "" && g.oneIn(3) {
		return "return"
	}
	depth := min(2, maxNesting+1-g.nesting)
	return "return " + join(g.results, ", ", func(r variable) string { return g.loose(r.typ, depth) })
}

// closure declares a function literal or a method value, and calls it.
func (g *generator) closure() string {
	f, value := g.methodValue()
	if f == nil {
		f = g.signature("")
		f.pure, f.panics, f.local = false, f.panics && g.guarded, true
		value = "func" + g.define(f)
	}
	f.name = g.localName("c")
	g.functions = append(g.functions, f)
	return fmt.Sprintf("%s := %s\n%s", f.name, value, g.assignResults(f, g.call(f.name, f, 1)))
}

func (g *generator) methodValue() (*function, string) {
	receiver, m := g.method(func(*function) bool { return true })
	if m == nil || g.oneIn(2) {
		return nil, ""
	}
	bound := *m
	return &bound, receiver.text + "." + m.name
}
