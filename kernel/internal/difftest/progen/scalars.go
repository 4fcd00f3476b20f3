package progen

import (
	"fmt"
	"strconv"
)

// constant returns an untyped constant that fits in a t.
func (g *generator) constant(t *typ) string {
	switch t.kind {
	case boolKind:
		return pick(g, "true", "false", "(1 < 2)")
	case intKind:
		return g.intConstant(t)
	case floatKind:
		if t.bits == 64 && g.oneIn(6) {
			return pick(g, "1e308", "5e-324", "math.MaxFloat64", "(1<<53 + 1)", "0x1p-1022")
		}
		return pick(g, "0", "1", "(-1)", "0.1", "2.5", "(-0.75)", "(7 / 2)", "(7 / 2.0)", "(1.0 / 3)", "1e-7", "3e38", "16777217", "math.Pi", "'a'", "(0.1 + 0.2)")
	case complexKind:
		return pick(g, "0", "1i", "2.5", "(1 - 2i)", "(0.1 + 0.3i)", "(1i * 1i)", "complex(1e30, -1)")
	}
	return strconv.Quote(pick(g, "", "a", "b", "ab", "go pher", "é", "世界", "a\xffb", "x\ty\n", `"q"`, "%d", "𝛑<&>"))
}

func (g *generator) intConstant(t *typ) string {
	switch g.rng.IntN(8) {
	case 0:
		return pick(g, "'a'", "1e2", "(7 / 2)", "(1 << 70 >> 66)", "0x7f", "0b101", "0o17", "2.0", "(9 % 5)")
	case 1:
		if t.unsigned {
			return fmt.Sprintf("(1<<%d - %d)", t.bits-g.rng.IntN(2), 1+g.rng.IntN(2))
		}
		return fmt.Sprintf(pick(g, "(1<<%d - 1)", "(-1 << %d)"), t.bits-1)
	case 2:
		return fmt.Sprint(g.rng.Uint64() >> (65 - t.bits))
	case 3:
		if !t.unsigned {
			return fmt.Sprintf("(-%d)", 1+g.rng.IntN(9))
		}
	}
	return fmt.Sprint(g.rng.IntN(10))
}

// binary has a constant on at most one side.
func (g *generator) binary(t *typ, depth int, operators ...string) string {
	left, right := g.value(t, depth), g.expr(t, depth)
	if t.scalar() && g.oneIn(4) {
		right = g.constant(t)
	}
	if g.oneIn(3) {
		left, right = right, left
	}
	return fmt.Sprintf("(%s %s %s)", left, pick(g, operators...), right)
}

func (g *generator) extreme(t *typ, depth int) string {
	return fmt.Sprintf("%s(%s, %s%s)", pick(g, "min", "max"), g.value(t, depth), g.loose(t, depth), pick(g, "", ", "+g.constant(t)))
}

func (g *generator) boolOperation(t *typ, depth int) string {
	switch g.rng.IntN(6) {
	case 0:
		return "(!" + g.value(t, depth) + ")"
	case 1, 2:
		return g.binary(t, depth, "&&", "||")
	case 3:
		return t.convert(g.binary(g.typeWhere((*typ).comparable), depth, "==", "!="))
	}
	return t.convert(g.binary(g.typeWhere((*typ).ordered), depth, "<", "<=", ">", ">=", "==", "!="))
}

func (g *generator) divisor(t *typ, depth int) string {
	if g.oneIn(3) {
		return pick(g, "1", "2", "3", "8", "10")
	}
	if t.integer() {
		return "(" + g.value(t, depth) + " | 1)"
	}
	return g.value(t, depth)
}

func (g *generator) shiftCount(depth int) string {
	if g.oneIn(2) {
		return pick(g, "0", "1", "3", "7", "8", "31", "32", "63", "64")
	}
	return fmt.Sprintf("(%s & %s)", g.value(g.typeWhere((*typ).integer), depth), pick(g, "3", "15", "127"))
}

func (g *generator) intOperation(t *typ, depth int) string {
	switch g.rng.IntN(12) {
	case 0:
		return fmt.Sprintf("(%s%s)", pick(g, "-", "^", "+"), g.value(t, depth))
	case 1, 2:
		return fmt.Sprintf("(%s %s %s)", g.value(t, depth), pick(g, "/", "%"), g.divisor(t, depth))
	case 3, 4:
		return fmt.Sprintf("(%s %s %s)", g.value(t, depth), pick(g, "<<", ">>"), g.shiftCount(depth))
	case 5:
		return g.extreme(t, depth)
	case 6, 7:
		return t.convert(g.someInteger(depth))
	}
	return g.binary(t, depth, "+", "+", "-", "-", "*", "*", "&", "|", "^", "&^")
}

// someInteger returns a number that every integer type can be converted from.
func (g *generator) someInteger(depth int) string {
	switch g.rng.IntN(6) {
	case 0:
		small := g.helper("small", "func @(x float64) float64 { if x-x != 0 { return 7.5 }; return math.Mod(math.Abs(x), 100) }")
		return fmt.Sprintf("%s(float64(%s))", small, g.value(g.typeWhere((*typ).float), depth))
	case 1:
		return "len(" + g.value(g.typeWhere(func(t *typ) bool { return t.of(stringKind, sliceKind, mapKind) }), depth) + ")"
	case 2:
		return fmt.Sprintf(pick(g, `(%s + "z")[0]`, `[]rune(%s + "z")[0]`, "utf8.RuneCountInString(%s)"), g.value(stringType, depth))
	}
	return g.value(g.typeWhere((*typ).integer), depth)
}

func (g *generator) floatOperation(t *typ, depth int) string {
	switch g.rng.IntN(12) {
	case 0:
		return "(-" + g.value(t, depth) + ")"
	case 1:
		return fmt.Sprintf("(%s / %s)", g.value(t, depth), g.divisor(t, depth))
	case 2:
		return g.extreme(t, depth)
	case 3, 4:
		return t.convert(g.value(g.typeWhere((*typ).number), depth))
	case 5:
		return t.convert(pick(g, "math.NaN()", "math.Inf(-1)", "math.Copysign(0, -1)", "math.Copysign(0, -1)"))
	case 6:
		return t.convert(fmt.Sprintf("math.%s(%s)", pick(g, "Abs", "Sqrt", "Floor", "Round", "Trunc"), g.loose(float64Type, depth)))
	case 7:
		if z, ok := g.placeWhere(func(p place) bool { return p.typ.kind == complexKind }); ok {
			return t.convert(fmt.Sprintf("%s(%s)", pick(g, "real", "imag"), z.text))
		}
	}
	// The conversion keeps a product from being fused with a sum.
	return pick(g, g.binary(t, depth, "+", "-"), t.convert(g.binary(t, depth, "*")))
}

func (g *generator) complexOperation(t *typ, depth int) string {
	switch g.rng.IntN(6) {
	case 0:
		return "(-" + g.value(t, depth) + ")"
	case 1:
		return fmt.Sprintf("(%s / %s)", g.value(t, depth), g.divisor(t, depth))
	case 2, 3:
		part := pick(g, float32Type, float64Type)
		return t.convert(fmt.Sprintf("complex(%s, %s)", g.value(part, depth), g.loose(part, depth)))
	}
	return g.binary(t, depth, "+", "-", "*")
}

// short keeps a string from growing without bound, and may cut a rune in two.
func (g *generator) short(text string) string {
	return g.helper("short", "func @(s string) string { return s[max(0, len(s)-6):] }") + "(" + text + ")"
}

func (g *generator) stringOperation(t *typ, depth int) string {
	switch g.rng.IntN(8) {
	case 0:
		return g.extreme(t, depth)
	case 1:
		return t.convert("rune(" + g.value(g.typeWhere((*typ).integer), depth) + ")")
	case 2:
		return t.convert(pick(g, "[]byte(", "[]rune(") + g.value(t, depth) + ")")
	case 3:
		return t.convert(g.short("fmt.Sprint(" + g.expr(g.typeWhere((*typ).printable), depth) + ")"))
	case 4:
		return fmt.Sprintf(`(%s + "yz")[%s]`, g.value(t, depth), pick(g, "2:", ":2", "1:2"))
	}
	return t.convert(g.short("string" + g.binary(t, depth, "+")))
}
