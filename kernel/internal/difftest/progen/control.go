package progen

import (
	"fmt"
	"slices"
	"strings"
)

func (g *generator) condition() string { return "(" + g.value(boolType, 1+g.rng.IntN(2)) + ")" }

// exit leaves by a jump or a return, if a condition holds.
func (g *generator) exit() string {
	switch {
	case len(g.jumps) > 0 && !g.oneIn(4):
		j := pick(g, g.jumps...)
		j.used = true
		return fmt.Sprintf("if %s {\n%s\n}", g.condition(), j.text)
	case g.canReturn:
		return fmt.Sprintf("if %s {\n%s\n}", g.condition(), g.returnStatement())
	}
	return ""
}

// target generates a statement that the keywords can jump out of, labelled if that is needed.
func (g *generator) target(keywords []string, generate func() string) string {
	return g.within(func() string {
		label := g.localName("L")
		var labelled []*jump
		for _, keyword := range keywords {
			labelled = append(labelled, &jump{text: keyword + " " + label})
			g.jumps = append(g.jumps, &jump{text: keyword}, labelled[len(labelled)-1])
		}
		text := generate()
		if slices.ContainsFunc(labelled, func(j *jump) bool { return j.used }) {
			return label + ":\n" + text
		}
		return text
	})
}

func (g *generator) ifStatement() string {
	return g.within(func() string {
		text := "if "
		if g.oneIn(3) {
			v := variable{name: g.localName("v"), typ: g.typeWhere((*typ).ordered)}
			text += fmt.Sprintf("%s := (%s); %[1]s >= (%[3]s) || ", v.name, g.expr(v.typ, 1), g.expr(v.typ, 0))
			g.variables = append(g.variables, v)
		}
		text += g.condition() + " {\n" + g.block() + "}"
		if g.oneIn(4) {
			text += " else if " + g.condition() + " {\n" + g.block() + "}"
		}
		if g.oneIn(2) {
			text += " else {\n" + g.block() + "}"
		}
		return text
	})
}

func (g *generator) switchStatement() string {
	tag, cases := "", []string{g.condition(), g.condition() + ", " + g.condition()}
	switch t := g.typeWhere((*typ).comparable); g.rng.IntN(3) {
	case 0:
		tag, cases = g.below(5), []string{"0, 3", "1", "2"}
	case 1:
		tag, cases = g.value(t, 1), []string{g.value(t, 0), g.value(t, 1) + ", " + g.value(t, 0)}
	}
	if tag != "" {
		tag = "(" + tag + ")"
	}
	clauses := g.withDefault(cases)
	return g.target([]string{"break"}, func() (text string) {
		for i, clause := range clauses {
			text += clause + "\n" + g.smallBlock()
			if i < len(clauses)-1 && g.oneIn(4) {
				text += "fallthrough\n"
			}
		}
		return fmt.Sprintf("switch %s {\n%s}", tag, text)
	})
}

func (g *generator) withDefault(cases []string) (clauses []string) {
	for _, c := range cases {
		clauses = append(clauses, "case "+c+":")
	}
	if g.oneIn(3) {
		return clauses
	}
	return slices.Insert(clauses, g.rng.IntN(len(clauses)+1), "default:")
}

func (g *generator) smallBlock(vars ...variable) string {
	return g.within(func() string {
		g.nesting = max(g.nesting, maxNesting-1-g.rng.IntN(2))
		return g.block(vars...)
	})
}

func (g *generator) typeSwitch() string {
	if !g.modern {
		return ""
	}
	static := emptyType
	if slices.Contains(g.types, g.shape) && g.oneIn(2) {
		static = g.shape
	}
	subject, name := g.value(static, 1), g.localName("v")
	return g.target([]string{"break"}, func() (text string) {
		var seen []*typ
		for range 3 {
			if t := g.dynamicType(static, 1); t.closed() && !slices.ContainsFunc(seen, t.is) {
				seen = append(seen, t)
				text += fmt.Sprintf("case %s:\n%s", t, g.smallBlock(variable{name: name, typ: t}))
			}
		}
		other := pick(g, "default", "case nil, fmt.Stringer, error")
		return fmt.Sprintf("switch %s := (%s).(type) {\n%s%s:\n%s}", name, subject, text, other, g.show(name, static))
	})
}

// selectStatement has exactly one case that is ready.
func (g *generator) selectStatement() string {
	received, channel := variable{name: g.localName("v"), typ: g.anyType()}, g.localName("ch")
	setup := fmt.Sprintf("%s := make(chan %s, 1)\nif %s {\n%[1]s <- %[4]s\n}\n", channel, received.typ, g.condition(), g.loose(received.typ, 1))
	return "{\n" + setup + g.target([]string{"break"}, func() string {
		other := pick(g, "default", fmt.Sprintf("case %s <- %s", channel, g.loose(received.typ, 1)))
		return fmt.Sprintf("select {\ncase %s := <-%s:\n%s%s:\n%s}", received.name, channel, g.smallBlock(received), other, g.smallBlock())
	}) + "\n}"
}

func (g *generator) forwardGoto() string {
	return g.within(func() string {
		label := g.localName("L")
		g.jumps = append(g.jumps, &jump{text: "goto " + label})
		return fmt.Sprintf("if %s {\ngoto %s\n}\n{\n%s}\n%[2]s:\nfmt.Println(%[2]q)", g.condition(), label, g.block())
	})
}

// literalCall calls a function literal at once, deferred, or in a goroutine that it waits for.
func (g *generator) literalCall() string {
	param := variable{name: g.localName("p"), typ: g.anyType()}
	argument := g.loose(param.typ, 1)
	return g.within(func() string {
		g.seal()
		g.results, g.canReturn = nil, true
		keyword, prologue := pick(g, "", "", "defer ", "go "), ""
		if keyword == "go " {
			g.guarded, prologue = false, "defer close(done)\n"
		}
		if keyword == "" || g.oneIn(3) {
			prologue += g.recovery()
			prologue += pick(g, "", "defer func() {\n"+g.risk()+"\n}()\n", g.risk()+"\n")
		}
		call := fmt.Sprintf("%sfunc(%s %s) {\n%s%s}(%s)", keyword, param.name, param.typ, prologue, g.block(param), argument)
		if keyword == "go " {
			return strings.Join([]string{"{", "done := make(chan struct{})", call, "<-done", "}"}, "\n")
		}
		return call
	})
}
