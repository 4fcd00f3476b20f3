package progen

import (
	"fmt"
	"slices"
	"strings"
)

type kind int

const (
	boolKind kind = iota
	intKind
	floatKind
	complexKind
	stringKind
	arrayKind
	sliceKind
	mapKind
	structKind
	pointerKind
	funcKind
	anyKind    // holds plain values only
	shapeKind  // the program's interface type
	opaqueKind // a type parameter with no operators
)

// A typ is identified by its spelling.
type typ struct {
	kind      kind
	spelling  string
	bits      int
	unsigned  bool
	length    int
	key, elem *typ // a function's parameter and result too
	fields    []field
	under     *typ // of a declared type
	methods   []*function
	members   []*typ // the types that implement an interface
	parameter bool
}

type field struct {
	name     string
	typ      *typ
	embedded bool
}

var (
	boolType    = &typ{kind: boolKind, spelling: "bool"}
	stringType  = &typ{kind: stringKind, spelling: "string"}
	emptyType   = &typ{kind: anyKind, spelling: "any"}
	intType     = &typ{kind: intKind, spelling: "int", bits: 64}
	byteType    = &typ{kind: intKind, spelling: "uint8", bits: 8, unsigned: true}
	runeType    = &typ{kind: intKind, spelling: "int32", bits: 32}
	float32Type = &typ{kind: floatKind, spelling: "float32", bits: 32}
	float64Type = &typ{kind: floatKind, spelling: "float64", bits: 64}

	commonTypes = []*typ{boolType, intType, float64Type, stringType}
	rareTypes   = []*typ{
		byteType, runeType, float32Type, emptyType,
		{kind: intKind, spelling: "int8", bits: 8},
		{kind: intKind, spelling: "int16", bits: 16},
		{kind: intKind, spelling: "int64", bits: 64},
		{kind: intKind, spelling: "uint", bits: 64, unsigned: true},
		{kind: intKind, spelling: "uint16", bits: 16, unsigned: true},
		{kind: intKind, spelling: "uint32", bits: 32, unsigned: true},
		{kind: intKind, spelling: "uint64", bits: 64, unsigned: true},
		{kind: intKind, spelling: "uintptr", bits: 64, unsigned: true},
		{kind: complexKind, spelling: "complex64", bits: 64},
		{kind: complexKind, spelling: "complex128", bits: 128},
	}
)

func (t *typ) String() string        { return t.spelling }
func (t *typ) is(other *typ) bool    { return t.spelling == other.spelling }
func (t *typ) of(kinds ...kind) bool { return slices.Contains(kinds, t.kind) }
func (t *typ) scalar() bool          { return t.kind <= stringKind }
func (t *typ) integer() bool         { return t.kind == intKind }
func (t *typ) float() bool           { return t.kind == floatKind }
func (t *typ) number() bool          { return t.of(intKind, floatKind) }
func (t *typ) ordered() bool         { return t.of(intKind, floatKind, stringKind) }

// parts returns the types of the values inside a t.
func (t *typ) parts() []*typ {
	parts := filter([]*typ{t.key, t.elem}, func(part *typ) bool { return part != nil })
	for _, f := range t.fields {
		parts = append(parts, f.typ)
	}
	return parts
}

// contains reports whether match accepts t or a type that it is made of.
func (t *typ) contains(match func(*typ) bool) bool {
	return match(t) || slices.ContainsFunc(t.parts(), func(part *typ) bool { return part.contains(match) })
}

func (t *typ) lacks(kinds ...kind) bool {
	return !t.contains(func(part *typ) bool { return part.of(kinds...) })
}

// printable types show no address when printed.
func (t *typ) printable() bool { return t.lacks(pointerKind, funcKind, shapeKind) }

func (t *typ) comparable() bool { return t.lacks(sliceKind, mapKind, funcKind, shapeKind, opaqueKind) }

// plain types are printable and comparable, and their zero value is safe to use.
func (t *typ) plain() bool { return t.comparable() && t.lacks(pointerKind, anyKind) }

// keyable types have no value that differs from itself.
func (t *typ) keyable() bool { return t.plain() && t.lacks(floatKind, complexKind) }

func (t *typ) closed() bool { return !t.contains(func(part *typ) bool { return part.parameter }) }

// size is about the number of scalars in a literal.
func (t *typ) size() int {
	size := 0
	for _, part := range t.parts() {
		size += part.size()
	}
	return max(1, size*max(1, t.length))
}

func (t *typ) convert(value string) string {
	if t.under == nil && t.of(pointerKind, funcKind, sliceKind, arrayKind, mapKind) {
		return fmt.Sprintf("(%s)(%s)", t, value)
	}
	return fmt.Sprintf("%s(%s)", t, value)
}

func sliceOf(elem *typ) *typ {
	return &typ{kind: sliceKind, spelling: "[]" + elem.spelling, elem: elem, length: 2}
}

func pointerTo(elem *typ) *typ {
	return &typ{kind: pointerKind, spelling: "*" + elem.spelling, elem: elem}
}

func (g *generator) anyType() *typ {
	if g.oneIn(5) {
		return g.compositeType()
	}
	return g.typeWhere(func(*typ) bool { return true })
}

// typeWhere prefers the types of variables. One of commonTypes must satisfy keep.
func (g *generator) typeWhere(keep func(*typ) bool) *typ {
	pool := slices.Clone(g.types)
	for _, v := range g.variables {
		pool = append(append(pool, v.typ), v.typ.parts()...)
	}
	return pick(g, filter(pool, keep)...)
}

func (g *generator) partType() *typ {
	return g.typeWhere(func(t *typ) bool { return t.size() <= 3 })
}

func (g *generator) compositeType() *typ {
	elem := g.partType()
	switch g.rng.IntN(8) {
	case 0, 1:
		return sliceOf(elem)
	case 2, 3:
		n := 1 + g.rng.IntN(3)
		return &typ{kind: arrayKind, spelling: fmt.Sprintf("[%d]%s", n, elem), elem: elem, length: n}
	case 4:
		key := g.typeWhere((*typ).keyable)
		return &typ{kind: mapKind, spelling: fmt.Sprintf("map[%s]%s", key, elem), key: key, elem: elem}
	case 5:
		return pointerTo(g.typeWhere(func(t *typ) bool { return t.size() <= 8 }))
	case 6:
		key := g.partType()
		return &typ{kind: funcKind, spelling: fmt.Sprintf("func(%s) %s", key, elem), key: key, elem: elem}
	}
	return g.structType(nil)
}

func (g *generator) structType(fields []field) *typ {
	for range 1 + g.rng.IntN(3) {
		fields = append(fields, field{name: g.localName(pick(g, "F", "F", "f")), typ: g.partType()})
	}
	body := join(fields, "; ", func(f field) string {
		if f.embedded {
			return f.typ.spelling
		}
		text := f.name + " " + f.typ.spelling
		if g.modern && g.oneIn(4) {
			text += fmt.Sprintf(" `json:%q`", pick(g, "-", ",omitempty", ",omitzero", ",string", strings.ToLower(f.name)))
		}
		return text
	})
	return &typ{kind: structKind, spelling: "struct{" + body + "}", fields: fields}
}
