package progen

import "slices"

const (
	maxNesting = 3   // of blocks
	maxCost    = 120 // statements that one call site may execute in all
)

// context is what code at the current place can see and may do.
type context struct {
	types     []*typ
	variables []variable
	functions []*function
	jumps     []*jump
	results   []variable // of the enclosing function; their names may be empty
	canReturn bool
	scope     int // variables from this index on belong to the innermost block
	owned     int // pure code writes only to variables from this index on
	pure      bool
	leaf      bool // calls nothing but helpers
	guarded   bool // a panic here is recovered
	nesting   int
	weight    int // how often this place may be reached
}

type variable struct {
	name  string
	typ   *typ
	fixed bool // never written or shadowed
}

// A jump is a break, continue or goto statement that is legal here.
type jump struct {
	text string
	used bool
}

// within generates code in a nested context and then returns to the current one.
func (g *generator) within(generate func() string) string {
	outer := g.context
	defer func() { g.context = outer }()
	g.types, g.variables = slices.Clip(g.types), slices.Clip(g.variables)
	g.functions, g.jumps = slices.Clip(g.functions), slices.Clip(g.jumps)
	return generate()
}

// seal forbids leaving the code that follows by a jump or a return.
func (g *generator) seal() { g.jumps, g.canReturn = nil, false }

// visible returns the indices of the variables that are not shadowed.
func (g *generator) visible() (indices []int) {
	for i, v := range g.variables {
		if !slices.ContainsFunc(g.variables[i+1:], func(later variable) bool { return later.name == v.name }) {
			indices = append(indices, i)
		}
	}
	return indices
}

// newVariable brings a variable into scope, at times under the name of an outer one.
func (g *generator) newVariable(t *typ) string {
	name := g.localName("v")
	outer := filter(g.visible(), func(i int) bool {
		v := g.variables[i]
		return i < g.scope && !v.fixed && v.name[0] != resultPrefix[0]
	})
	if len(outer) > 0 && g.oneIn(5) {
		name = g.variables[pick(g, outer...)].name
	}
	g.variables = append(g.variables, variable{name: name, typ: t})
	return name
}

// block returns statements in a scope of their own that holds vars. It ends by
// printing the scope's variables, which also makes them used.
func (g *generator) block(vars ...variable) string {
	return g.within(func() string {
		g.openScope(vars)
		return g.statements()
	})
}

func (g *generator) openScope(vars []variable) {
	g.nesting++
	g.scope = len(g.variables)
	g.variables = append(g.variables, vars...)
}

func (g *generator) statements() (text string) {
	for range 1 + g.rng.IntN(max(1, maxNesting+1-g.nesting)) {
		if g.oneIn(4) {
			text += g.declaration() + "\n"
		} else {
			text += g.statement() + "\n"
		}
	}
	return text + g.showAll(g.variables[g.scope:])
}
