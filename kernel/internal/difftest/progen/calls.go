package progen

import (
	"fmt"
	"strings"
)

func (g *generator) mayCall(f *function) bool {
	return !g.leaf && (f.pure || f.local || !g.pure) && (g.guarded || !f.panics) && g.weight*f.cost <= maxCost
}

func (g *generator) call(callee string, f *function, depth int, leading ...string) string {
	g.cost += g.weight * f.cost
	arguments := leading
	for i, t := range f.params {
		switch {
		case !f.variadic || i < len(f.params)-1:
			arguments = append(arguments, g.loose(t, depth))
		case g.oneIn(2):
			arguments = append(arguments, g.expr(t, depth)+"...")
		default:
			arguments = append(arguments, g.loose(t.elem, depth), g.loose(t.elem, 0))
		}
	}
	return fmt.Sprintf("%s(%s)", callee, strings.Join(arguments, ", "))
}

// method finds a receiver with a method that keep accepts, or gives a nil method.
func (g *generator) method(keep func(*function) bool) (place, *function) {
	for range 4 {
		receiver := g.somePlace()
		if receiver.typ == nil {
			break
		}
		methods := filter(methodsOf(receiver.typ), func(m *function) bool {
			return keep(m) && g.mayCall(m) && (!m.byPointer || receiver.addressable || receiver.typ.kind == pointerKind)
		})
		if len(methods) > 0 {
			return receiver, pick(g, methods...)
		}
	}
	return place{}, nil
}

// someCall calls a function or method that keep accepts, or gives a nil function.
func (g *generator) someCall(depth int, keep func(*function) bool) (string, *function) {
	functions := filter(g.functions, func(f *function) bool { return f.accepts == nil && keep(f) && g.mayCall(f) })
	if len(functions) > 0 && g.oneIn(2) {
		f := pick(g, functions...)
		return g.call(f.name, f, depth), f
	}
	receiver, m := g.method(keep)
	switch {
	case m == nil:
		return "", nil
	case !g.oneIn(4):
		return g.call(receiver.text+"."+m.name, m, depth), m
	case m.byPointer && receiver.typ.kind != pointerKind:
		return g.call(fmt.Sprintf("(*%s).%s", receiver.typ, m.name), m, depth, "&"+receiver.text), m
	}
	return g.call(fmt.Sprintf("(%s).%s", receiver.typ, m.name), m, depth, receiver.text), m
}

func (g *generator) pureCall(t *typ, depth int) string {
	generic := filter(g.functions, func(f *function) bool { return f.accepts != nil && f.accepts(t) && g.mayCall(f) })
	if len(generic) > 0 && g.oneIn(2) {
		f := pick(g, generic...)
		g.cost += g.weight * f.cost
		return fmt.Sprintf("%s%s(%s, %s)", f.name, pick(g, "", "["+t.spelling+"]"), g.expr(t, depth), g.expr(sliceOf(t), depth))
	}
	text, _ := g.someCall(depth, func(f *function) bool { return f.pure && f.results[0].is(t) })
	return text
}

func (g *generator) callStatement() string {
	text, f := g.someCall(1, func(*function) bool { return true })
	switch {
	case f == nil:
		return ""
	case g.oneIn(6):
		return "defer " + text
	}
	return g.assignResults(f, text)
}

// assignResults stores what a call gives in variables, new or old, and prints them.
func (g *generator) assignResults(f *function, call string) string {
	if len(f.results) == 0 {
		return call
	}
	var targets []variable
	declarations := ""
	for _, t := range f.results {
		old := filter(g.visible(), func(i int) bool { return g.variables[i].typ.is(t) && g.root(i).writable })
		if len(old) > 0 && g.oneIn(2) {
			targets = append(targets, g.variables[pick(g, old...)])
			continue
		}
		targets = append(targets, variable{name: g.localName("v"), typ: t})
		declarations += fmt.Sprintf("var %s %s\n", targets[len(targets)-1].name, t)
	}
	names := join(targets, ", ", func(v variable) string { return v.name })
	return fmt.Sprintf("{\n%s%s = %s\n%s}", declarations, names, call, g.showAll(targets))
}

// traced passes value through a call that prints, so that the order of calls shows.
func (g *generator) traced(t *typ, value string) string {
	const body = "{ fmt.Print(id, \" \"); return v }"
	if g.modern {
		return fmt.Sprintf("%s[%s](%d, %s)", g.helper("trace", "func @[V any](id int, v V) V "+body), t, g.next(), value)
	}
	return fmt.Sprintf("%s(%d, %s)", g.helper("trace", fmt.Sprintf("func @(id int, v %s) %[1]s %s", t, body)), g.next(), value)
}
