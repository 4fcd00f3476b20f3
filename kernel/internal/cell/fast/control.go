package fast

import (
	"go/token"
	"reflect"

	"github.com/planted/planted/kernel/internal/cell/form"
	"github.com/planted/planted/kernel/internal/cell/rtype"
)

// label is a block's number or, if it is negative, a place within a block.
// Branches hold labels until resolve has run.
type label = int32

func (a *assembler) newLabel() label {
	a.made--
	return a.made
}

func (a *assembler) place(l label) {
	a.flushAll()
	a.labels[l] = len(a.code)
}

func (a *assembler) jump(to label) { a.emit(instruction{op: opLoop, d: to}) }

func (a *assembler) control(statement form.Statement) {
	switch s := statement.(type) {
	case form.Label:
		a.place(label(s.Block))
	case form.Jump:
		if s.Backwards {
			a.at(s.At)
		}
		a.jump(label(s.Block))
	case form.If:
		then, after := a.newLabel(), a.newLabel()
		a.branch(s.Expression, then, after)
		a.place(then)
		a.statements(s.Then)
		a.place(after)
	case form.Return:
		a.emit(instruction{op: opReturn})
	case form.Poll:
		a.at(s.At)
		a.emit(instruction{op: opPoll})
	}
}

// branch goes to yes if the comparison holds, and otherwise to no.
func (a *assembler) branch(e form.Expression, yes, no label) {
	if e.At.Line > 0 {
		a.at(e.At)
	}
	t, x, y := e.X.Type, a.read(e.X).at, a.read(e.Y).at
	test := func(op opcode) { a.emit(instruction{op: op, b: x, c: y, d: yes, e: no}) }
	switch e.Op { // which leaves ==, < and <=
	case token.NEQ:
		e.Op, yes, no = token.EQL, no, yes
	case token.GTR:
		e.Op, x, y = token.LSS, y, x
	case token.GEQ:
		e.Op, x, y = token.LEQ, y, x
	}
	switch kind := t.Kind(); {
	case kind == reflect.Bool && e.Y.IsZero():
		yes, no = no, yes
		test(opIfTrue)
	case kind == reflect.Float64:
		test(map[token.Token]opcode{token.EQL: opIfEqualFloat, token.LSS: opIfLessFloat, token.LEQ: opIfAtMostFloat}[e.Op])
	case e.Op == token.EQL && (isInteger(t) || isPointer(t) || e.Y.IsZero() && (kind == reflect.Slice || kind == reflect.Interface)):
		test(opIfEqual) // of the first words
	case isInteger(t):
		if e.Op == token.LEQ {
			x, y, yes, no = y, x, no, yes
		}
		test(bySign(t, opIfLess, opIfLessUnsigned))
	default:
		truth := a.spare(wordType)
		a.step(comparison(t, e.Op, truth, x, y))
		x = truth
		test(opIfTrue)
	}
}

func comparison(t reflect.Type, op token.Token, to, x, y int32) step {
	switch t.Kind() {
	case reflect.String:
		return compare[string](op, to, x, y)
	case reflect.Float32:
		return compare[float32](op, to, x, y)
	}
	typ := rtype.Of(t)
	return func(f *frame) { *get[bool](f, to) = typ.Equal(f.at(x), f.at(y)) }
}

func compare[T string | float32](op token.Token, to, x, y int32) step {
	switch op {
	case token.EQL:
		return func(f *frame) { *(*bool)(f.at(to)) = *(*T)(f.at(x)) == *(*T)(f.at(y)) }
	case token.LSS:
		return func(f *frame) { *(*bool)(f.at(to)) = *(*T)(f.at(x)) < *(*T)(f.at(y)) }
	}
	return func(f *frame) { *(*bool)(f.at(to)) = *(*T)(f.at(x)) <= *(*T)(f.at(y)) }
}
