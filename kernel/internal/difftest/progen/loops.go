package progen

import "fmt"

const typicalRounds = 3

// A header is a for clause, with the statements before it and at the start of its body.
type header struct {
	before, clause, first string
	vars                  []variable
}

func (g *generator) loop() string {
	makers := []func() header{g.countingHeader, g.countingHeader, g.rangeHeader, g.rangeHeader, g.unusualRangeHeader}
	if g.modern {
		makers = append(makers, g.iteratorHeader, g.iteratorHeader, g.iteratorHeader)
	}
	h := pick(g, makers...)()
	text := g.target([]string{"break", "continue"}, func() string {
		g.weight *= typicalRounds
		return fmt.Sprintf("for %s {\n%s%s}", h.clause, h.first, g.block(h.vars...))
	})
	if h.before != "" {
		return "{\n" + h.before + "\n" + text + "\n}"
	}
	return text
}

func (g *generator) countingHeader() header {
	t := g.typeWhere((*typ).integer)
	i, limit := g.localName("i"), t.convert(pick(g, "2", "3", "("+g.below(4)+")"))
	h := header{vars: []variable{{name: i, typ: t, fixed: true}}}
	switch g.rng.IntN(6) {
	case 0:
		h.clause = fmt.Sprintf("%s := %s; %[1]s > 0; %[1]s--", i, limit)
	case 1:
		h.before, h.clause, h.first = fmt.Sprintf("var %s %s", i, t), i+" < "+limit, i+"++\n"
	case 2:
		h.before, h.first = fmt.Sprintf("var %s %s", i, t), fmt.Sprintf("if %s++; %[1]s > %s {\nbreak\n}\n", i, limit)
	case 3:
		h.clause = fmt.Sprintf("%s := %s(0); %[1]s < %[3]s; %[1]s++", i, t, limit)
	default:
		if t.parameter { // no range over a type parameter that stands for several types
			h.vars[0].typ, limit = intType, "3"
		}
		h.clause = fmt.Sprintf("%s := range %s", i, limit)
	}
	return h
}

// ranging ranges over a source of pairs, with both, one or none of the variables.
func (g *generator) ranging(source string, key, value *typ) header {
	k, v := variable{name: g.localName("k"), typ: key}, variable{name: g.localName("v"), typ: value}
	source = "range (" + source + ")"
	switch g.rng.IntN(6) {
	case 0:
		return header{clause: source}
	case 1:
		return header{clause: k.name + " := " + source, vars: []variable{k}}
	case 2:
		return header{clause: "_, " + v.name + " := " + source, vars: []variable{v}}
	}
	return header{clause: k.name + ", " + v.name + " := " + source, vars: []variable{k, v}}
}

func (g *generator) rangeHeader() header {
	if p, ok := g.placeWhere(func(p place) bool { return p.typ.of(arrayKind, sliceKind) }); ok {
		if p.typ.kind == arrayKind && p.addressable && g.oneIn(3) {
			p.text = "&" + p.text
		}
		return g.ranging(p.text, intType, p.typ.elem)
	}
	elem := g.partType()
	return g.ranging(g.value(sliceOf(elem), 1), intType, elem)
}

func (g *generator) unusualRangeHeader() header {
	v := variable{name: g.localName("v"), typ: g.partType()}
	switch g.rng.IntN(3) {
	case 0:
		channel := g.localName("ch")
		fill := fmt.Sprintf("%s := make(chan %s, 2)\n%[1]s <- %[3]s\n%[1]s <- %[4]s\nclose(%[1]s)", channel, v.typ, g.loose(v.typ, 1), g.loose(v.typ, 0))
		return header{before: fill, clause: v.name + " := range " + channel, vars: []variable{v}}
	case 1:
		if target, ok := g.placeWhere(isWritable); ok {
			return header{clause: fmt.Sprintf("_, %s = range (%s)", target.text, g.literal(sliceOf(target.typ), 0))}
		}
	}
	return g.ranging(g.short(g.value(stringType, 1)), intType, runeType)
}

func (g *generator) iteratorHeader() header {
	elem := g.partType()
	iterator := pick(g, "slices.All", "slices.Backward", "", "")
	if iterator == "" {
		iterator = g.helper("each", `func @[E any](list []E) iter.Seq2[int, E] {
			return func(yield func(int, E) bool) {
				defer fmt.Println("iterator done")
				for i, e := range list {
					if !yield(i*10, e) { fmt.Println("iterator stopped at", i); return }
				}
			}
		}`)
	}
	return g.ranging(iterator+"("+g.value(sliceOf(elem), 1)+")", intType, elem)
}
