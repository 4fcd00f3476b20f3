package fast

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/planted/planted/kernel/internal/cell/form"
	"github.com/planted/planted/kernel/internal/cell/rtype"
)

// register is a place in a frame.
type register struct {
	at  int32
	typ reflect.Type
}

// layout describes a function's frames. After the head come the parameters, the
// results and the captured variables, so a caller finds them by their types alone.
type layout struct {
	typ        rtype.Type
	references []int32 // the pointers that a return clears
	scalars    []scalar
	constants  []constant
	addresses  []address
	callees    []int32
	owner      int32 // the register form.Frame, if it is used
}

type scalar struct {
	at   int32
	bits uint64
}

type constant struct {
	register
	value reflect.Value
}

// address is a register with the present address of a top-level variable.
type address struct {
	at      int32
	present *unsafe.Pointer
}

func (l *layout) newFrame() *frame {
	f := (*frame)(l.typ.New())
	f.self = f
	for _, s := range l.scalars {
		*f.uint(s.at) = s.bits
	}
	for _, c := range l.constants {
		f.value(c.register).Set(c.value)
	}
	l.refresh(f)
	return f
}

// refresh sets the registers that depend on the notebook's definitions.
// A variable may be declared again meanwhile, which is signalled afterwards.
//
//go:norace
func (l *layout) refresh(f *frame) {
	for _, at := range l.callees {
		*get[callee](f, at) = callee{frame: &noFrame}
	}
	for _, a := range l.addresses {
		*f.pointer(a.at) = *a.present
	}
}

// narrow returns an offset or a length as an instruction holds it.
func narrow[N int | uintptr](n N) int32 {
	if n > math.MaxInt32/4 {
		panic(declined{})
	}
	return int32(n)
}

// room returns the bytes that a register of type t takes.
func room(t reflect.Type) int32 { return (narrow(t.Size()) + wordSize - 1) &^ (wordSize - 1) }

// allocator makes a layout.
type allocator struct {
	*layout
	fields    []reflect.Type
	size      int32
	plain     int32 // the bytes since the last field, which hold no pointers
	registers map[int]register
	known     map[any]int32 // constants, by bits, type or address
}

func newAllocator(l *layout) allocator {
	return allocator{
		layout: l, fields: []reflect.Type{reflect.TypeFor[frame]()}, size: headSize,
		registers: map[int]register{}, known: map[any]int32{},
	}
}

// reserve returns a register that keeps its value between calls.
func (a *allocator) reserve(t reflect.Type) register {
	r := register{a.size, t}
	a.size = narrow(int(a.size + room(t)))
	if rtype.HasPointers(t) {
		a.endPlainRun()
		a.fields = append(a.fields, t)
	} else {
		a.plain += room(t)
	}
	return r
}

func (a *allocator) endPlainRun() {
	if a.plain > 0 {
		a.fields, a.plain = append(a.fields, reflect.ArrayOf(int(a.plain/wordSize), reflect.TypeFor[uint64]())), 0
	}
}

func (a *allocator) fresh(t reflect.Type) register {
	r := a.reserve(t)
	for _, offset := range rtype.PointerOffsets(t, uintptr(r.at)) {
		a.references = append(a.references, int32(offset))
	}
	return r
}

func (a *allocator) callee() int32 {
	at := a.reserve(reflect.TypeFor[callee]()).at
	a.callees = append(a.callees, at)
	return at
}

func (a *allocator) finish() {
	a.plain += wordSize // a call reads a whole word for a narrow field
	a.endPlainRun()
	a.typ = rtype.Of(rtype.Layout(a.fields))
}

// locate returns the register of an operand.
func (a *allocator) locate(o form.Operand) register {
	switch kind := o.Type.Kind(); {
	case o.Is(form.Frame):
		return a.once(form.Frame.Register, o.Type, func(at int32) { a.owner = at })
	case o.IsRegister():
		if a.registers[o.Register].typ == nil {
			a.registers[o.Register] = a.fresh(o.Type)
		}
		return a.registers[o.Register]
	case o.Movable:
		present := (*unsafe.Pointer)(o.Constant.UnsafePointer())
		return a.once(present, o.Type, func(at int32) { a.addresses = append(a.addresses, address{at, present}) })
	case kind <= reflect.Float64:
		return register{a.word(bitsOf(o.Constant)), o.Type}
	case o.IsZero():
		return a.once(o.Type, o.Type, func(int32) {})
	}
	r := a.reserve(o.Type)
	a.constants = append(a.constants, constant{r, o.Constant})
	return r
}

// word returns a constant.
func (a *allocator) word(bits uint64) int32 {
	return a.once(bits, reflect.TypeFor[uint64](), func(at int32) { a.scalars = append(a.scalars, scalar{at, bits}) }).at
}

func (a *allocator) once(key any, t reflect.Type, set func(at int32)) register {
	if a.known[key] == 0 {
		a.known[key] = a.reserve(t).at
		set(a.known[key])
	}
	return register{a.known[key], t}
}

func bitsOf(v reflect.Value) uint64 {
	switch {
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint():
		return v.Uint()
	case v.Kind() == reflect.Float32:
		return uint64(math.Float32bits(float32(v.Float())))
	case v.Kind() == reflect.Float64:
		return math.Float64bits(v.Float())
	case v.Bool():
		return 1
	}
	return 0
}
