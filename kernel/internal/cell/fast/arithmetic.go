package fast

import (
	"go/token"
	"math"
	"math/bits"
	"reflect"

	"github.com/planted/planted/kernel/internal/cell/form"
)

func isInteger(t reflect.Type) bool { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Uintptr }
func isSigned(t reflect.Type) bool  { return reflect.Int <= t.Kind() && t.Kind() <= reflect.Int64 }

func isPointer(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Chan, reflect.Func, reflect.Map, reflect.Pointer, reflect.UnsafePointer:
		return true
	}
	return false
}

func bySign(t reflect.Type, signed, unsigned opcode) opcode {
	if isSigned(t) {
		return signed
	}
	return unsigned
}

// signShift returns the shift of an instruction that gives a t.
func signShift(t reflect.Type) uint8 {
	if isSigned(t) {
		return uint8(64 - t.Bits())
	}
	return 0
}

// extend makes the narrow integers among the registers fill their words.
func (a *assembler) extend(registers ...register) {
	for _, r := range registers {
		if isInteger(r.typ) && r.typ.Size() < wordSize {
			a.truncate(r, r.at)
		}
	}
}

func (a *assembler) truncate(to register, from int32) {
	if isSigned(to.typ) {
		a.compute(instruction{op: opExtend, a: to.at, b: from, shift: signShift(to.typ)})
	} else {
		a.compute(instruction{op: opAnd, a: to.at, b: from, c: a.word(1<<to.typ.Bits() - 1)})
	}
}

func (a *assembler) computation(statement form.Statement) {
	switch s := statement.(type) {
	case form.Binary:
		if form.Compares(s.Op) {
			a.truth(s)
		} else {
			a.binary(s)
		}
	case form.Unary:
		a.unary(a.locate(s.To), s.Op, a.read(s.X).at)
	case form.Convert:
		a.convert(s)
	case form.Box:
		a.box(s)
	}
}

func (a *assembler) truth(s form.Binary) {
	to, yes, no, after := a.locate(s.To).at, a.newLabel(), a.newLabel(), a.newLabel()
	a.branch(s.Expression, yes, no)
	a.place(yes)
	a.compute(instruction{op: opMove, a: to, b: a.word(1)})
	a.jump(after)
	a.place(no)
	a.compute(instruction{op: opMove, a: to, b: a.word(0)})
	a.place(after)
}

var (
	// integerOps has the signed op first.
	integerOps = map[token.Token][2]opcode{
		token.ADD: {opAdd, opAdd}, token.SUB: {opSubtract, opSubtract}, token.MUL: {opMultiply, opMultiply},
		token.QUO: {opDivide, opDivideUnsigned}, token.REM: {opRemainder, opRemainderUnsigned},
		token.AND: {opAnd, opAnd}, token.OR: {opOr, opOr}, token.XOR: {opXor, opXor}, token.AND_NOT: {opAndNot, opAndNot},
		token.SHL: {opShiftLeft, opShiftLeft}, token.SHR: {opShiftRight, opShiftRightUnsigned},
	}
	floatOps = map[token.Token]opcode{token.ADD: opAddFloat, token.SUB: opSubtractFloat, token.MUL: opMultiplyFloat, token.QUO: opDivideFloat}
)

func (a *assembler) binary(s form.Binary) {
	a.at(s.At)
	result, x, y := a.locate(s.To), a.read(s.X).at, a.read(s.Y).at
	switch to := result.at; result.typ.Kind() {
	case reflect.Float64:
		a.compute(instruction{op: floatOps[s.Op], a: to, b: x, c: y})
	case reflect.Float32:
		a.step(arithmetic[float32](s.Op, to, x, y))
	case reflect.Complex64:
		a.step(arithmetic[complex64](s.Op, to, x, y))
	case reflect.Complex128:
		a.step(arithmetic[complex128](s.Op, to, x, y))
	case reflect.String:
		a.step(func(f *frame) { *get[string](f, to) = *get[string](f, x) + *get[string](f, y) })
	default:
		ops := integerOps[s.Op]
		i := instruction{op: bySign(result.typ, ops[0], ops[1]), a: to, b: x, c: y}
		if !s.Y.IsRegister() {
			a.simplify(&i, bitsOf(s.Y.Constant))
		}
		a.compute(i)
		switch s.Op {
		case token.ADD, token.SUB, token.MUL, token.QUO, token.SHL: // the others cannot overflow
			a.extend(result)
		}
	}
}

// simplify finds a quicker way, if there is one, when an instruction's c is the constant y.
func (a *assembler) simplify(i *instruction, y uint64) {
	switch isPower, shift := bits.OnesCount64(y) == 1 && int64(y) > 0, bits.TrailingZeros64(y); {
	case i.op == opSubtract:
		i.op, i.c = opAdd, a.word(-y)
	case isPower && i.op == opDivide:
		i.op, i.c, i.shift = opHalve, a.word(y-1), uint8(shift)
	case isPower && i.op == opRemainder:
		i.op, i.c = opLowBits, a.word(y-1)
	}
}

func arithmetic[T float32 | complex64 | complex128](op token.Token, to, x, y int32) step {
	switch op {
	case token.ADD:
		return func(f *frame) { *(*T)(f.at(to)) = *(*T)(f.at(x)) + *(*T)(f.at(y)) }
	case token.SUB:
		return func(f *frame) { *(*T)(f.at(to)) = *(*T)(f.at(x)) - *(*T)(f.at(y)) }
	case token.MUL:
		return func(f *frame) { *(*T)(f.at(to)) = *(*T)(f.at(x)) * *(*T)(f.at(y)) }
	}
	return func(f *frame) { *(*T)(f.at(to)) = *(*T)(f.at(x)) / *(*T)(f.at(y)) }
}

func (a *assembler) unary(to register, op token.Token, x int32) {
	flip := func(mask uint64) { a.compute(instruction{op: opXor, a: to.at, b: x, c: a.word(mask)}) }
	switch kind := to.typ.Kind(); {
	case op == token.NOT:
		flip(1)
	case op == token.XOR:
		flip(math.MaxUint64)
	case kind == reflect.Float32:
		flip(1 << 31)
	case kind == reflect.Float64:
		flip(1 << 63)
	case kind == reflect.Complex64:
		flip(1<<31 | 1<<63)
	case kind == reflect.Complex128:
		a.step(func(f *frame) { *get[complex128](f, to.at) = -*get[complex128](f, x) })
	default:
		a.compute(instruction{op: opSubtract, a: to.at, b: a.word(0), c: x})
	}
	a.extend(to)
}

// extreme does min and max, and reports whether it has.
func (a *assembler) extreme(s form.Operate, ofIntegers, ofFloats opcode) bool {
	op, t := ofIntegers, s.Out[0].Type
	if t.Kind() == reflect.Float64 {
		op = ofFloats
	} else if !isSigned(t) {
		return false
	}
	in := a.readAll(s.In)
	best := in[0].at
	for _, r := range in[1:max(len(in)-1, 1)] {
		a.compute(instruction{op: op, a: a.spare(wordType), b: best, c: r.at})
		best = a.spare(wordType)
	}
	a.compute(instruction{op: op, a: a.locate(s.Out[0]).at, b: best, c: in[len(in)-1].at})
	return true
}
