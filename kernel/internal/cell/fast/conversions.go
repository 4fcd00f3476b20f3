package fast

import (
	"reflect"
	"unicode/utf8"
	"unsafe"

	"github.com/planted/planted/kernel/internal/cell/form"
	"github.com/planted/planted/kernel/internal/cell/rtype"
)

// apply returns the step that sets a register to a function of another.
func apply[X, Y any](to, from int32, function func(X) Y) step {
	return func(f *frame) { *(*Y)(f.at(to)) = function(*(*X)(f.at(from))) }
}

func (a *assembler) convert(s form.Convert) {
	to, from := a.locate(s.To), a.read(s.From)
	switch target, source := to.typ.Kind(), from.typ.Kind(); {
	case target == reflect.UnsafePointer || source == reflect.UnsafePointer:
		panic(declined{})
	case target == source || isInteger(to.typ) && isInteger(from.typ) && to.typ.Size() == wordSize:
		a.move(s.To, from.at)
	case target == reflect.String || source == reflect.String:
		a.step(textConversion(to, from))
	case target == reflect.Complex64:
		a.step(apply(to.at, from.at, func(z complex128) complex64 { return complex64(z) }))
	case target == reflect.Complex128:
		a.step(apply(to.at, from.at, func(z complex64) complex128 { return complex128(z) }))
	case isInteger(from.typ):
		a.fromInteger(to, from)
	case source == reflect.Float32:
		a.step(apply(to.at, from.at, func(x float32) float64 { return float64(x) }))
		a.fromFloat(to, to.at)
	default:
		a.fromFloat(to, from.at)
	}
}

func (a *assembler) fromInteger(to, from register) {
	fitsInt64 := isSigned(from.typ) || from.typ.Size() < wordSize
	switch target := to.typ.Kind(); {
	case isInteger(to.typ):
		a.truncate(to, from.at)
	case target == reflect.Float64 && fitsInt64:
		a.compute(instruction{op: opToFloat, a: to.at, b: from.at})
	case target == reflect.Float64:
		a.step(apply(to.at, from.at, func(x uint64) float64 { return float64(x) }))
	case fitsInt64:
		a.step(apply(to.at, from.at, func(x int64) float32 { return float32(x) }))
	default:
		a.step(apply(to.at, from.at, func(x uint64) float32 { return float32(x) }))
	}
}

func (a *assembler) fromFloat(to register, from int32) {
	switch {
	case to.typ.Kind() == reflect.Float64:
	case to.typ.Kind() == reflect.Float32:
		a.step(apply(to.at, from, func(x float64) float32 { return float32(x) }))
	case !isSigned(to.typ):
		a.step(apply(to.at, from, func(x float64) uint64 { return uint64(x) }))
	case to.typ.Size() < wordSize: // processors have an instruction of this width, with its own overflow
		a.step(apply(to.at, from, func(x float64) int64 { return int64(int32(x)) }))
	default:
		a.compute(instruction{op: opToInt, a: to.at, b: from})
	}
	a.extend(to)
}

func textConversion(to, from register) step {
	ofBytes := func(r register) bool { return r.typ.Kind() == reflect.Slice && r.typ.Elem().Kind() == reflect.Uint8 }
	switch {
	case isInteger(from.typ):
		return apply(to.at, from.at, func(code uint64) string { return string(rune(min(code, utf8.MaxRune+1))) })
	case ofBytes(from):
		return apply(to.at, from.at, func(text []byte) string { return string(text) })
	case ofBytes(to):
		return apply(to.at, from.at, func(text string) []byte { return []byte(text) })
	case to.typ.Kind() == reflect.String:
		return apply(to.at, from.at, func(text []rune) string { return string(text) })
	}
	return apply(to.at, from.at, func(text string) []rune { return []rune(text) })
}

// box puts a value into an interface. The first word of that never changes, so reflection is asked for it once.
func (a *assembler) box(s form.Box) {
	to, from := a.locate(s.To), a.read(s.From)
	if from.typ.Kind() == reflect.Interface {
		a.step(interfaceAssertion(a.newTrap(func(in, out []reflect.Value) { out[0].Set(in[0]) }, []register{from}, []register{to})))
		return
	}
	boxed := reflect.New(to.typ).Elem()
	if !s.From.IsRegister() && !s.From.Movable {
		boxed.Set(s.From.Constant)
		a.copy(inFrame(to), inFrame(a.locate(form.Constant(boxed))))
		return
	}
	boxed.Set(reflect.Zero(from.typ))
	t, first := rtype.Of(from.typ), *(*unsafe.Pointer)(boxed.Addr().UnsafePointer())
	word := isWord(from.typ)
	a.step(func(f *frame) {
		var second unsafe.Pointer
		switch {
		case t.IsDirect():
			second = *f.pointer(from.at)
		case word: // Go allocates nothing for a small one
			var value any = *f.uint(from.at)
			second = (*[2]unsafe.Pointer)(unsafe.Pointer(&value))[1]
		default:
			second = t.New()
			t.Copy(second, f.at(from.at))
		}
		*f.pointer(to.at), *f.pointer(to.at + wordSize) = first, second
	})
}

// assertion returns the step that asserts a concrete type.
func assertion(general *trap) step {
	from, to, t := general.in[0].at, general.out[0].at, rtype.Of(general.out[0].typ)
	hasMethods, mayFail := general.in[0].typ.NumMethod() > 0, len(general.out) > 1
	return func(f *frame) {
		held := rtype.Held(*f.pointer(from), hasMethods)
		holds := held == t
		switch {
		case holds && t.IsDirect():
			*f.pointer(to) = *f.pointer(from + wordSize)
		case holds:
			t.Copy(f.at(to), *f.pointer(from + wordSize))
		case mayFail && !t.MayBe(held):
			t.Clear(f.at(to))
		default:
			general.run(f)
		}
		if mayFail {
			*get[bool](f, general.out[1].at) = holds
		}
	}
}

// interfaceAssertion returns the step that asserts an interface type, or converts to one.
func interfaceAssertion(general *trap) step {
	from, to, t := general.in[0].at, general.out[0].at, rtype.Of(general.out[0].typ)
	hasMethods, needsMethods, mayFail := general.in[0].typ.NumMethod() > 0, general.out[0].typ.NumMethod() > 0, len(general.out) > 1
	return func(f *frame) {
		held := rtype.Held(*f.pointer(from), hasMethods)
		first := t.FirstWord(held, needsMethods)
		switch {
		case first != nil:
			*f.pointer(to), *f.pointer(to + wordSize) = first, *f.pointer(from + wordSize)
		case mayFail && !t.MayBe(held):
			*get[any](f, to) = nil
		default:
			general.run(f)
		}
		if mayFail {
			*get[bool](f, general.out[1].at) = first != nil
		}
	}
}
