package progen

import (
	"fmt"
	"slices"
	"strings"
)

// declareType declares a type with its methods.
func (g *generator) declareType() {
	if g.modern && g.oneIn(5) {
		g.types = append(g.types, g.boxOf(g.partType()))
		return
	}
	under := g.underlyingType()
	t := *under
	t.spelling, t.under = g.globalName(pick(g, "T", "t")), under
	g.declare("type %s %s", &t, under)
	g.types = append(g.types, &t)
	if g.modern {
		g.declareStringMethod(&t)
		g.implementShape(&t)
	}
	for range g.rng.IntN(3) {
		g.declareMethod(&t)
	}
}

func (g *generator) underlyingType() *typ {
	switch g.rng.IntN(4) {
	case 0:
		return g.typeWhere(func(t *typ) bool { return t.scalar() && t.under == nil })
	case 1:
		if t := g.compositeType(); t.kind != pointerKind {
			return t
		}
	}
	declared := filter(g.types, func(t *typ) bool { return t.under != nil && t.size() <= 6 })
	if !g.modern || len(declared) == 0 || g.oneIn(3) {
		return g.structType(nil)
	}
	base := pick(g, declared...)
	name, _, _ := strings.Cut(base.spelling, "[")
	return g.structType([]field{{name: name, typ: pick(g, base, base, pointerTo(base)), embedded: true}})
}

// boxOf instantiates a generic struct.
func (g *generator) boxOf(elem *typ) *typ {
	box := g.helper("Box", `type @[E any] struct { Item E; puts int }
		func (b @[E]) Get() E { return b.Item }
		func (b *@[X]) Put(item X) (old X) { old, b.Item = b.Item, item; b.puts++; return }`)
	fields := []field{{name: "Item", typ: elem}, {name: "puts", typ: intType}}
	return &typ{
		kind: structKind, spelling: fmt.Sprintf("%s[%s]", box, elem), fields: fields,
		under: &typ{kind: structKind, spelling: fmt.Sprintf("struct{Item %s; puts int}", elem), fields: fields},
		methods: []*function{
			{name: "Get", results: []*typ{elem}, pure: true},
			{name: "Put", params: []*typ{elem}, results: []*typ{elem}, byPointer: true},
		},
	}
}

func (g *generator) declareMethod(t *typ) {
	m := g.signature(g.localName(pick(g, "M", "m")))
	m.byPointer = !m.pure
	g.defineMethod(t, m)
}

func (g *generator) defineMethod(t *typ, m *function) {
	receiver := variable{name: g.localName("self"), typ: t}
	if m.byPointer {
		receiver.typ = pointerTo(t)
	}
	g.declare("func (%s %s) %s%s", receiver.name, receiver.typ, m.name, g.define(m, receiver))
	t.methods = append(t.methods, m)
}

func (g *generator) declareStringMethod(t *typ) {
	if t.printable() && g.oneIn(2) {
		g.declare(`func (x %s%s) %s() string { return fmt.Sprint("<", %d, ">") }`,
			pick(g, "", "", "", "*"), t, pick(g, "String", "String", "Error", "GoString"), g.next())
	}
}

// implementShape gives t the method of the program's interface, unless it is promoted.
func (g *generator) implementShape(t *typ) {
	m := &function{name: "Measure", params: []*typ{intType}, results: []*typ{intType}, pure: true, leaf: true}
	if g.shape == nil {
		g.shape = &typ{kind: shapeKind, spelling: g.globalName("Shape"), methods: []*function{m}}
		g.declare("type %s interface { Measure(int) int }", g.shape)
		defer func() { g.types = append(g.types, g.shape) }()
	}
	promoted := slices.ContainsFunc(t.fields, func(f field) bool {
		return f.embedded && slices.ContainsFunc(g.shape.members, f.typ.is)
	})
	own := *m
	if !promoted || g.oneIn(3) {
		own.byPointer = g.oneIn(3)
		g.defineMethod(t, &own)
	}
	if !own.byPointer {
		g.shape.members = append(g.shape.members, t)
	}
	g.shape.members = append(g.shape.members, pointerTo(t))
}

// methodsOf returns the methods that an addressable t has, promoted ones included.
func methodsOf(t *typ) []*function {
	if t.kind == pointerKind {
		if t.elem.under == nil {
			return nil
		}
		t = t.elem
	}
	methods := slices.Clone(t.methods)
	for _, f := range t.fields {
		if f.embedded {
			methods = append(methods, filter(methodsOf(f.typ), func(promoted *function) bool {
				return !slices.ContainsFunc(t.methods, func(own *function) bool { return own.name == promoted.name })
			})...)
		}
	}
	return methods
}
