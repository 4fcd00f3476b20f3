package progen

import (
	"fmt"
	"slices"
)

// A place is a variable or a path into one.
type place struct {
	text        string
	typ         *typ
	addressable bool
	writable    bool
}

func (g *generator) root(index int) place {
	v := g.variables[index]
	return place{text: v.name, typ: v.typ, addressable: !v.fixed, writable: !v.fixed && (!g.pure || index >= g.owned)}
}

// somePlace has a nil type if there are no variables.
func (g *generator) somePlace() place {
	if len(g.variables) == 0 {
		return place{}
	}
	p := g.root(pick(g, g.visible()...))
	for len(g.steps(p.typ)) > 0 && !g.oneIn(3) {
		p = g.step(p, pick(g, g.steps(p.typ)...))
	}
	return p
}

// placeWhere searches briefly for a place that keep accepts.
func (g *generator) placeWhere(keep func(place) bool) (place, bool) {
	for range 6 {
		if p := g.somePlace(); p.typ != nil && keep(p) {
			return p, true
		}
	}
	return place{}, false
}

// placeOf has no text if no variable holds a t.
func (g *generator) placeOf(t *typ) place {
	roots := filter(g.visible(), func(i int) bool { return g.reaches(g.variables[i].typ, t) })
	if len(roots) == 0 {
		return place{}
	}
	p := g.root(pick(g, roots...))
	for !p.typ.is(t) {
		p = g.step(p, pick(g, filter(g.steps(p.typ), func(f field) bool { return g.reaches(f.typ, t) })...))
	}
	return p
}

func (g *generator) reaches(from, to *typ) bool {
	return from.is(to) || slices.ContainsFunc(g.steps(from), func(f field) bool { return g.reaches(f.typ, to) })
}

// steps returns the parts of a t that are safe to read. Only fields have names.
func (g *generator) steps(t *typ) []field {
	switch {
	case t.kind == structKind:
		return fieldsOf(t)
	case t.kind == pointerKind:
		return append(fieldsOf(t.elem), field{typ: t.elem})
	case t.of(arrayKind, sliceKind), t.kind == mapKind && t.elem.plain():
		return []field{{typ: t.elem}}
	}
	return nil
}

// fieldsOf includes the promoted fields.
func fieldsOf(t *typ) []field {
	fields := slices.Clone(t.fields)
	for _, f := range t.fields {
		if f.embedded && f.typ.kind == structKind {
			fields = append(fields, fieldsOf(f.typ)...)
		}
	}
	return fields
}

func (g *generator) step(p place, to field) place {
	next := place{typ: to.typ, addressable: p.addressable, writable: p.writable && p.addressable}
	if p.typ.of(pointerKind, sliceKind, mapKind) {
		next.addressable, next.writable = p.typ.kind != mapKind, !g.pure
	}
	switch {
	case to.name != "":
		next.text = p.text + "." + to.name
	case p.typ.kind == pointerKind:
		next.text = "(*" + p.text + ")"
	case p.typ.kind == mapKind:
		next.text = fmt.Sprintf("%s[%s]", p.text, g.key(p.typ.key))
	default:
		next.text = fmt.Sprintf("%s[%s]", p.text, g.index(p))
	}
	return next
}

// key is often one of those in map literals.
func (g *generator) key(t *typ) string {
	if t.scalar() && !g.oneIn(3) {
		return pick(g, commonKeys(t)...)
	}
	return g.literal(t, -1)
}

func commonKeys(t *typ) []string {
	return map[kind][]string{boolKind: {"true", "false"}, intKind: {"1", "2", "0"}, stringKind: {`"a"`, `""`, `"é"`}}[t.kind]
}

func (g *generator) index(p place) string {
	counters := filter(g.visible(), func(i int) bool { return g.variables[i].typ.integer() })
	switch {
	case len(counters) > 0 && len(p.text) < 30 && g.oneIn(2):
		return fmt.Sprintf("uint(%s)%%uint(len(%s))", g.variables[pick(g, counters...)].name, p.text)
	case g.oneIn(4):
		return g.traced(intType, "0")
	case p.typ.kind == arrayKind:
		return fmt.Sprint(g.rng.IntN(p.typ.length))
	}
	return pick(g, "0", "len("+p.text+")-1")
}
