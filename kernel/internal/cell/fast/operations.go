package fast

import (
	"reflect"
	"unsafe"

	"github.com/planted/planted/kernel/internal/cell/form"
	"github.com/planted/planted/kernel/internal/cell/rtype"
	"github.com/planted/planted/kernel/internal/cell/run"
)

// trap is an operation of package run, with its registers.
type trap struct {
	number    int
	operation run.Operation
	in, out   []register
}

func (a *assembler) newTrap(operation run.Operation, in, out []register) *trap {
	a.fn.traps++
	return &trap{a.fn.traps - 1, operation, in, out}
}

func (a *assembler) trap(t *trap) { a.emit(instruction{op: opTrap, data: unsafe.Pointer(t)}) }

func (t *trap) run(f *frame) {
	if f.operands == nil {
		f.operands = make([][]reflect.Value, f.bucket.traps)
	}
	operands := f.operands[t.number]
	if operands == nil {
		operands = append(f.values(t.in), f.values(t.out)...)
		f.operands[t.number] = operands
	}
	t.operation(operands[:len(t.in):len(t.in)], operands[len(t.in):])
}

func (a *assembler) operate(s form.Operate) {
	a.at(s.At)
	switch meaning := s.Meaning.(type) {
	case form.Builtin:
		if meaning.Name == "min" && a.extreme(s, opMin, opMinFloat) || meaning.Name == "max" && a.extreme(s, opMax, opMaxFloat) {
			return
		}
		a.flushAll()
	case form.Call, form.CallCompiled, form.CallValue, form.Invoke: // these read all before they write
	default:
		a.flushAll()
	}
	general := a.newTrap(s.Operation, a.readAll(s.In), nil)
	for _, result := range s.Out {
		general.out = append(general.out, a.locate(result))
	}
	if a.shortcut(s.Meaning, general) {
		return
	}
	if !a.call(s.Meaning, general) {
		a.trap(general)
	}
	a.extend(general.out...)
}

// shortcut does the usual cases of an operation without reflection, and reports whether it has.
func (a *assembler) shortcut(meaning form.Meaning, general *trap) bool {
	in, out := general.in, general.out
	switch meaning := meaning.(type) {
	case form.AppendElements:
		a.appendElements(out[0], in[0], in[1:])
	case form.Pack:
		a.pack(out[0], in)
	case form.MakeSlice:
		a.step(makeSlice(general))
	case form.MakeMap:
		a.step(makeMap(general))
	case form.RemakeMap:
		a.step(remakeMap(general))
	case form.Range:
		a.step(beginRange(general))
	case form.NextEntry:
		a.step(nextEntry(general))
		a.extend(out...)
	case form.NextRune:
		a.step(nextRune(general))
	case form.MakeClosure:
		a.step(makeClosure(meaning.Literal, out[0].at, in))
	case form.Slice:
		a.step(a.reslice(general, meaning.Given))
	case form.Assert:
		if out[0].typ.Kind() == reflect.Interface {
			a.step(interfaceAssertion(general))
		} else {
			a.step(assertion(general))
		}
		a.extend(out[0])
	case form.Builtin:
		return a.builtin(meaning.Name, general)
	default:
		return false
	}
	return true
}

func (a *assembler) builtin(name string, general *trap) bool {
	in, out := general.in, general.out
	move := func(to, from int32) { a.emit(instruction{op: opMove, a: to, b: from}) }
	switch {
	case name == "copy":
		a.step(copySlice(out[0], in[0], in[1]))
	case name == "append":
		a.step(appendSlice(out[0], in[0], in[1]))
	case name == "clear" && in[0].typ.Kind() == reflect.Slice && !rtype.HasPointers(in[0].typ.Elem()):
		a.step(clearNumbers(in[0]))
	case name == "delete":
		t, m, key := rtype.MapOf(in[0].typ), in[0].at, in[1].at
		a.step(func(f *frame) { t.Delete(*f.pointer(m), f.at(key)) })
	case name == "real" && in[0].typ.Kind() == reflect.Complex128:
		move(out[0].at, in[0].at)
	case name == "imag" && in[0].typ.Kind() == reflect.Complex128:
		move(out[0].at, in[0].at+wordSize)
	case name == "complex" && out[0].typ.Kind() == reflect.Complex128:
		move(out[0].at, in[0].at)
		move(out[0].at+wordSize, in[1].at)
	default:
		return false
	}
	return true
}
