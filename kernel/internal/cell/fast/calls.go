package fast

import (
	"math"
	"reflect"
	"slices"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/kernel/internal/cell/form"
	"github.com/planted/planted/kernel/internal/cell/rtype"
	"github.com/planted/planted/kernel/internal/cell/run"
)

// newCallSite prepares the call i. It returns nil if the values are so large that reflection costs little beside copying them.
func (a *assembler) newCallSite(i *instruction, general *trap, arguments []register) *callSite {
	const largest = 512
	if slices.ContainsFunc(slices.Concat(arguments, general.out), func(r register) bool { return r.typ.Size() > largest }) {
		return nil
	}
	var in, out []rtype.Variable
	var words []int32
	for _, r := range arguments {
		for offset := int32(0); offset < room(r.typ); offset += wordSize {
			words = append(words, r.at+offset)
		}
		in = append(in, rtype.Variable{Offset: r.at, Type: r.typ})
	}
	at := headSize + padded(int32(len(words))*wordSize)
	groups := make([]group, (at-headSize)/groupSize)
	for i, word := range words {
		groups[i/len(group{})][i%len(group{})] = word
	}
	c := &callSite{general: general, rest: groups[1:]}
	for _, r := range general.out {
		c.results.add(r.typ, r.at, at)
		at, out = at+room(r.typ), append(out, rtype.Variable{Offset: r.at, Type: r.typ})
	}
	c.capturedAt, c.compiled = at, rtype.NewCall(in, out)
	if i.data, i.group, i.wide, i.a = unsafe.Pointer(c), groups[0], len(c.rest) > 0, a.unused(); len(out) > 0 {
		i.a = out[0].Offset
	}
	return c
}

// call emits a call that needs no reflection, and reports whether it has.
func (a *assembler) call(meaning form.Meaning, general *trap) bool {
	var c *callSite
	var i instruction
	switch meaning := meaning.(type) {
	case form.Call:
		if c = a.newCallSite(&i, general, general.in); c != nil {
			c.slot, i.op, i.d = meaning.Slot, opCall, a.callee()
		}
	case form.CallCompiled:
		return a.callFloat(meaning.Function, general) || a.callCompiled(meaning.Function, general)
	case form.CallValue:
		if c = a.newCallSite(&i, general, general.in[1:]); c != nil {
			c.shape, i.op, i.b, i.d = run.ShapeOf(general.in[0].typ), opCallValue, general.in[0].at, a.callee()
		}
	case form.Invoke:
		receiver := register{general.in[0].at + wordSize, pointerType}
		if c = a.newCallSite(&i, general, append([]register{receiver}, general.in[1:]...)); c != nil {
			c.method, i.op, i.b, i.d = meaning.Method, opInvoke, general.in[0].at, a.callee()
			c.shape = run.ShapeOf(rtype.WithReceiver(pointerType, general.in[0].typ.Method(c.method).Type))
		}
	}
	if c != nil {
		a.emit(i)
	}
	return c != nil
}

func (a *assembler) callCompiled(function reflect.Value, general *trap) bool {
	i := instruction{op: opCallCompiled}
	c := a.newCallSite(&i, general, general.in)
	if c == nil || c.compiled == nil {
		return false
	}
	if c.function = rtype.FuncValue(function); c.compiled.Short {
		a.shorten(&i, general.out)
	}
	switch in := general.in; function.Pointer() { // the call remains, to panic
	case denseAt:
		a.emit(instruction{op: opLoadEntry, a: general.out[0].at, b: in[0].at, c: in[1].at, d: in[2].at})
	case denseSet:
		a.emit(instruction{op: opStoreEntry, a: in[3].at, b: in[0].at, c: in[1].at, d: in[2].at})
	}
	a.emit(i)
	return true
}

// A mat.Dense begins with its blas64.General.
var (
	denseAt  = rtype.CompiledMethod(reflect.TypeFor[*mat.Dense](), "At").Pointer()
	denseSet = rtype.CompiledMethod(reflect.TypeFor[*mat.Dense](), "Set").Pointer()
)

// shorten makes i an opCallShort, which sets an integer and a float whatever the function returns.
func (a *assembler) shorten(i *instruction, results []register) {
	i.op, i.a, i.b = opCallShort, a.spare(wordType), a.spare(wordType)
	for _, r := range results {
		if r.typ.Kind() == reflect.Float32 || r.typ.Kind() == reflect.Float64 {
			i.b = r.at
		} else {
			i.a = r.at
		}
	}
}

// callFloat emits the call of a function from a number to a number, and reports whether it is one.
func (a *assembler) callFloat(function reflect.Value, general *trap) bool {
	if function.Type() != reflect.TypeOf(math.Exp) {
		return false
	}
	i := instruction{op: opCallFloat, a: general.out[0].at, b: general.in[0].at, data: rtype.FuncValue(function)}
	switch function.Pointer() {
	case reflect.ValueOf(math.Sqrt).Pointer():
		i.op = opSqrt
	case reflect.ValueOf(math.Abs).Pointer():
		i.op, i.c = opAndNot, a.word(1<<63)
	}
	a.compute(i)
	return true
}

func makeClosure(literal *run.Literal, to int32, variables []register) step {
	return func(f *frame) {
		function, captured := literal.New()
		for i, variable := range variables {
			captured[i] = *f.pointer(variable.at)
		}
		*f.pointer(to) = function
	}
}
