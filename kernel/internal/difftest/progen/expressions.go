package progen

import (
	"fmt"
	"strings"
)

// loose returns an expression that can be assigned to a t, perhaps by an implicit conversion.
func (g *generator) loose(t *typ, depth int) string {
	switch {
	case t.scalar() && g.oneIn(4):
		return g.constant(t)
	case t.of(anyKind, shapeKind) && g.oneIn(2):
		return g.expr(g.dynamicType(t, depth), depth-1)
	}
	return g.expr(t, depth)
}

// expr returns an expression of exactly the type t.
func (g *generator) expr(t *typ, depth int) string {
	if t.scalar() && g.oneIn(6) {
		return g.literal(t, depth)
	}
	return g.value(t, depth)
}

// value is expr that is never a constant, which could overflow or divide by zero at compile time.
func (g *generator) value(t *typ, depth int) string {
	if depth <= 0 {
		if p := g.placeOf(t); p.text != "" && (t.kind == opaqueKind || !g.oneIn(8)) {
			return p.text
		}
		if t.scalar() {
			return g.traced(t, g.constant(t))
		}
		return g.literal(t, depth)
	}
	build := func() string { return g.operation(t, depth-1) }
	return g.attempt(
		build, build, build, build,
		func() string { return g.value(t, 0) },
		func() string { return g.pureCall(t, depth-1) },
		func() string { return g.pureCall(t, depth-1) },
		func() string { return g.dynamicCall(t, depth-1) },
		func() string { return g.roundabout(t, depth-1) },
	)
}

// roundabout gives a value back through some construct.
func (g *generator) roundabout(t *typ, depth int) string {
	switch g.rng.IntN(5) {
	case 0:
		// The compiler fails on comparing such a conversion if it holds an interface.
		if t.under != nil && t.lacks(anyKind) {
			return t.convert(g.value(t.under, depth))
		}
	case 1:
		if !t.of(anyKind, shapeKind) {
			return fmt.Sprintf("any(%s).(%s)", g.expr(t, depth), t)
		}
	case 2:
		return fmt.Sprintf("[]%s{%s, %s}[%s]", t, g.loose(t, depth), g.loose(t, 0), g.below(2))
	}
	return g.traced(t, g.loose(t, depth))
}

func (g *generator) dynamicCall(t *typ, depth int) string {
	if g.leaf {
		return ""
	}
	f, ok := g.placeWhere(func(p place) bool { return p.typ.kind == funcKind && p.typ.elem.is(t) })
	if !ok {
		return ""
	}
	return fmt.Sprintf("%s(%s)", f.text, g.loose(f.typ.key, depth))
}

// below returns an int from 0 to n-1 that is not a constant.
func (g *generator) below(n int) string {
	return fmt.Sprintf("int(uint(%s) %% %d)", g.value(g.typeWhere((*typ).integer), 0), n)
}

func (g *generator) operation(t *typ, depth int) string {
	switch t.kind {
	case boolKind:
		return g.boolOperation(t, depth)
	case intKind:
		return g.intOperation(t, depth)
	case floatKind:
		return g.floatOperation(t, depth)
	case complexKind:
		return g.complexOperation(t, depth)
	case stringKind:
		return g.stringOperation(t, depth)
	case sliceKind:
		return g.sliceOperation(t, depth)
	case opaqueKind:
		return ""
	}
	return g.literal(t, depth)
}

// sliceOperation never lets the growth of a slice decide what it shares.
func (g *generator) sliceOperation(t *typ, depth int) string {
	switch g.rng.IntN(6) {
	case 0:
		return fmt.Sprintf("append(%s[:1:1], %s)", g.value(t, depth), g.loose(t.elem, depth))
	case 1:
		return fmt.Sprintf("append(%s{%s}, %s[:1]...)", t, g.loose(t.elem, depth), g.value(t, depth))
	case 2:
		if p := g.placeOf(t); p.text != "" {
			return fmt.Sprintf("%s[len(%[1]s)/2:]", p.text)
		}
	case 3:
		array, ok := g.placeWhere(func(p place) bool { return p.addressable && p.typ.kind == arrayKind && p.typ.elem.is(t.elem) })
		if ok {
			return t.convert(array.text + "[:]")
		}
	}
	return g.literal(t, depth)
}

// literal builds a t. Below depth 0 it is made of constants, as far as it can be.
func (g *generator) literal(t *typ, depth int) string {
	part := func(t *typ) string {
		if depth < 0 && t.scalar() {
			return g.constant(t)
		} else if depth < 0 && t.plain() {
			return g.literal(t, depth)
		}
		return g.loose(t, depth-1)
	}
	switch t.kind {
	case arrayKind, sliceKind:
		return g.listLiteral(t, part)
	case mapKind:
		return g.mapLiteral(t, part)
	case structKind:
		return g.structLiteral(t, part)
	case pointerKind:
		return g.pointer(t, depth)
	case funcKind:
		return g.funcLiteral(t, depth)
	case anyKind, shapeKind:
		return t.convert(g.expr(g.dynamicType(t, depth), depth-1))
	}
	return t.convert(g.constant(t))
}

func (g *generator) dynamicType(t *typ, depth int) *typ {
	switch {
	case t.kind == anyKind:
		return g.typeWhere((*typ).plain)
	case depth < 0:
		return t.members[0] // older than t, so it holds no t
	}
	return pick(g, t.members...)
}

func (g *generator) listLiteral(t *typ, part func(*typ) string) string {
	if t.elem.plain() && g.oneIn(5) {
		return fmt.Sprintf("%s{%d: %s}", t, t.length-1, part(t.elem))
	}
	n := t.length
	if t.kind == sliceKind {
		n = 1 + g.rng.IntN(3)
	}
	return fmt.Sprintf("%s{%s}", t, join(make([]int, n), ", ", func(int) string { return elide(t.elem, part(t.elem)) }))
}

// elide drops the type from an element that is a composite literal.
func elide(t *typ, element string) string {
	rest, isLiteral := strings.CutPrefix(element, t.spelling+"{")
	if isLiteral && t.of(structKind, mapKind) && strings.HasSuffix(rest, "}") {
		return "{" + rest
	}
	return element
}

func (g *generator) mapLiteral(t *typ, part func(*typ) string) string {
	keys := commonKeys(t.key)
	if keys == nil {
		keys = []string{g.key(t.key)}
	}
	entries := join(keys[:g.rng.IntN(len(keys)+1)], ", ", func(key string) string { return key + ": " + elide(t.elem, part(t.elem)) })
	return fmt.Sprintf("%s{%s}", t, entries)
}

func (g *generator) structLiteral(t *typ, part func(*typ) string) string {
	if g.oneIn(2) {
		return fmt.Sprintf("%s{%s}", t, join(t.fields, ", ", func(f field) string { return part(f.typ) }))
	}
	given := filter(t.fields, func(f field) bool { return !f.typ.plain() || !g.oneIn(3) })
	g.rng.Shuffle(len(given), func(i, j int) { given[i], given[j] = given[j], given[i] })
	return fmt.Sprintf("%s{%s}", t, join(given, ", ", func(f field) string { return f.name + ": " + part(f.typ) }))
}

func (g *generator) pointer(t *typ, depth int) string {
	switch p := g.placeOf(t.elem); {
	case p.addressable && !g.oneIn(4):
		return "(&" + p.text + ")"
	case t.elem.of(structKind, arrayKind, mapKind):
		return "(&" + g.literal(t.elem, depth) + ")"
	case t.elem.plain() && g.oneIn(3):
		return fmt.Sprintf("new(%s)", t.elem)
	case g.modern:
		return fmt.Sprintf("new(%s)", g.expr(t.elem, depth-1))
	}
	return fmt.Sprintf("(&[]%s{%s}[0])", t.elem, g.loose(t.elem, depth-1))
}

func (g *generator) funcLiteral(t *typ, depth int) string {
	return g.within(func() string {
		if depth < 0 {
			g.nesting = max(g.nesting, maxNesting)
		}
		return t.convert("func" + g.define(&function{params: []*typ{t.key}, results: []*typ{t.elem}, pure: true, leaf: true}))
	})
}
