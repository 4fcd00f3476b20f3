package progen

import (
	"fmt"
	"strings"
)

// statement returns statements that leave no new name in scope.
func (g *generator) statement() string {
	g.cost += g.weight
	makers := []func() string{
		g.assignment, g.assignment, g.operatorAssignment, g.operatorAssignment, g.tupleAssignment,
		g.print, g.callStatement, g.callStatement, g.builtinStatement, g.exit, g.exit, g.risk,
	}
	if g.nesting < maxNesting && !g.leaf {
		makers = append(makers, g.ifStatement, g.loop, g.loop, g.loop, g.switchStatement, g.typeSwitch,
			g.selectStatement, g.forwardGoto, g.literalCall, g.idiomBlock, g.idiomBlock, g.commaOK)
	}
	return g.attempt(makers...)
}

func (g *generator) declaration() string {
	t := g.anyType()
	switch g.rng.IntN(6) {
	case 0:
		if t.plain() {
			return fmt.Sprintf("var %s %s", g.newVariable(t), t)
		}
	case 1:
		value := g.loose(t, 2)
		return fmt.Sprintf("var %s %s = %s", g.newVariable(t), t, value)
	case 2:
		other := g.anyType()
		values := g.expr(t, 1) + ", " + g.expr(other, 1)
		return fmt.Sprintf("%s, %s := %s", g.newVariable(t), g.newVariable(other), values)
	case 3:
		if g.nesting < maxNesting && !g.leaf {
			return g.closure()
		}
	}
	value := g.expr(t, 2)
	return fmt.Sprintf("%s := %s", g.newVariable(t), value)
}

func isWritable(p place) bool { return p.writable }

func (g *generator) assignment() string {
	p, ok := g.placeWhere(isWritable)
	if !ok {
		return ""
	}
	return fmt.Sprintf("%s = %s", p.text, g.loose(p.typ, 2))
}

func (g *generator) operatorAssignment() string {
	p, ok := g.placeWhere(func(p place) bool { return p.writable && p.typ.scalar() && p.typ.kind != boolKind })
	if !ok {
		return ""
	}
	operators := []string{"+", "-", "*", "/", "++", "--"}
	if p.typ.integer() {
		operators = append(operators, "%", "&", "|", "^", "&^", "<<", ">>")
	}
	switch operator := pick(g, operators...); {
	case p.typ.kind == stringKind:
		return fmt.Sprintf("%s += %s", p.text, g.constant(p.typ))
	case operator == "++" || operator == "--":
		return p.text + operator
	case operator == "/" || operator == "%":
		return fmt.Sprintf("%s %s= %s", p.text, operator, g.divisor(p.typ, 1))
	case operator == "<<" || operator == ">>":
		return fmt.Sprintf("%s %s= %s", p.text, operator, g.shiftCount(1))
	default:
		return fmt.Sprintf("%s %s= %s", p.text, operator, g.loose(p.typ, 2))
	}
}

func (g *generator) tupleAssignment() string {
	first, ok := g.placeWhere(isWritable)
	if !ok {
		return ""
	}
	if twin := g.placeOf(first.typ); twin.writable && g.oneIn(2) {
		return fmt.Sprintf("%s, %s = %[2]s, %[1]s", first.text, twin.text)
	}
	targets, values := first.text, g.loose(first.typ, 1)
	for range 1 + g.rng.IntN(2) {
		if p, ok := g.placeWhere(isWritable); ok {
			targets, values = targets+", "+p.text, values+", "+g.loose(p.typ, 1)
		} else {
			targets, values = targets+", _", values+", "+g.expr(g.anyType(), 1)
		}
	}
	return targets + " = " + values
}

func (g *generator) builtinStatement() string {
	p, ok := g.placeWhere(func(p place) bool { return p.typ.of(sliceKind, mapKind) })
	switch {
	case !ok || g.pure:
		return ""
	case g.oneIn(5) && (p.typ.kind == mapKind || p.typ.elem.plain()):
		return pick(g, "", "", "defer ") + "clear(" + p.text + ")"
	case p.typ.kind == sliceKind:
		return fmt.Sprintf("copy(%s, %s)", p.text, g.value(p.typ, 1))
	case g.oneIn(3):
		return fmt.Sprintf("%sdelete(%s, %s)", pick(g, "", "", "defer "), p.text, g.key(p.typ.key))
	}
	return fmt.Sprintf("%s[%s] = %s", p.text, g.loose(p.typ.key, 1), g.loose(p.typ.elem, 1))
}

// commaOK looks in a map or an interface.
func (g *generator) commaOK() string {
	p, ok := g.placeWhere(func(p place) bool { return p.typ.of(mapKind, anyKind, shapeKind) })
	if !ok {
		return ""
	}
	found := variable{name: g.localName("v"), typ: p.typ.elem}
	if p.typ.kind == mapKind {
		p.text += "[" + g.key(p.typ.key) + "]"
	} else {
		found.typ = g.dynamicType(p.typ, 1)
		p.text += ".(" + found.typ.spelling + ")"
	}
	condition := "ok"
	if found.typ.plain() {
		condition = pick(g, "ok", "!ok")
	}
	return fmt.Sprintf("if %s, ok := %s; %s {\n%s}", found.name, p.text, condition, g.block(found))
}

func (g *generator) risk() string {
	if !g.guarded {
		return ""
	}
	return "{\n" + g.expand(pick(g, riskyIdioms...)) + "}"
}

func (g *generator) print() string {
	t := g.anyType()
	if !t.printable() {
		name := g.localName("v")
		return fmt.Sprintf("{\n%s := %s\n%s}", name, g.expr(t, 2), g.show(name, t))
	}
	value := g.expr(t, 3-min(1, g.nesting))
	verbs := strings.Fields("%v %v %v %6v %d %x %q %s %8.3f %e %t %08b %c %U %+d")
	if g.modern {
		if g.oneIn(5) {
			encode := g.helper("encode", "func @(v any) string { text, err := json.Marshal(v); return fmt.Sprint(string(text), err) }")
			return fmt.Sprintf(`fmt.Println("#%d", %s(%s))`, g.next(), encode, value)
		}
		verbs = append(verbs, strings.Fields("%+v %+v %+v %#v %#v %#v %T %T %T")...)
	} else if !t.scalar() || t.under != nil {
		verbs = verbs[:4] // a verb that does not fit prints the type's name
	}
	return fmt.Sprintf(`%sfmt.Printf("#%d %s\n", %s)`, pick(g, "", "", "", "", "defer "), g.next(), pick(g, verbs...), value)
}

func (g *generator) showAll(vars []variable) string {
	return join(vars, "", func(v variable) string { return g.show(v.name, v.typ) })
}

// show returns a statement that prints what can be seen of a value.
func (g *generator) show(value string, t *typ) string {
	return fmt.Sprintf("fmt.Println(\"#%d\", %s)\n", g.next(), g.views(value, t))
}

func (g *generator) views(value string, t *typ) string {
	switch {
	case t.printable():
		return value
	case t.kind == pointerKind:
		return g.views("(*"+value+")", t.elem)
	case t.kind == structKind:
		return join(t.fields, ", ", func(f field) string { return g.views(value+"."+f.name, f.typ) })
	case t.of(arrayKind, sliceKind):
		return fmt.Sprintf("len(%s), %s", value, g.views(fmt.Sprintf("%s[len(%[1]s)-1]", value), t.elem))
	case t.kind == mapKind:
		return "len(" + value + ")"
	case g.leaf:
		return value + " == nil"
	case t.kind == shapeKind:
		return fmt.Sprintf("reflect.TypeOf(%s), %[1]s.Measure(1)", value)
	case t.key.scalar():
		return g.views(fmt.Sprintf("%s(%s)", value, g.constant(t.key)), t.elem)
	}
	return value + " != nil"
}
