package run

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/planted/planted/kernel/internal/cell/rtype"
)

// Literal makes the function values of one slot and type.
type Literal struct {
	slot     *Slot
	typ      reflect.Type
	captures []reflect.Type
	shape    Shape
	made     unsafe.Pointer // by reflect.MakeFunc, if the shape has no entry of its own
}

// Literal returns the maker of function values of type t that run the slot's
// code, and capture pointers of the given types.
func (s *Slot) Literal(t reflect.Type, captures ...reflect.Type) *Literal {
	l := &Literal{slot: s, typ: t, captures: captures, shape: ShapeOf(t)}
	if l.shape == reflected {
		l.made = rtype.FuncValue(reflect.MakeFunc(t, nil))
	}
	return l
}

// FewCaptured is as many variables as most closures capture.
const FewCaptured = 4

// Closure is what lies behind a function value that a cell has made.
type Closure struct {
	entry    rtype.MethodValue
	literal  *Literal
	Slot     *Slot
	Captured []unsafe.Pointer
	Few      [FewCaptured]unsafe.Pointer // holds them if it can, which saves an allocation
}

// New returns a function value, and the list in which to set what it captures.
func (l *Literal) New() (function unsafe.Pointer, captured []unsafe.Pointer) {
	c := &Closure{literal: l, Slot: l.slot}
	c.Captured = slices.Grow(c.Few[:0], len(l.captures))[:len(l.captures)]
	c.entry = rtype.MethodValue{Code: uintptr(l.shape), Receiver: unsafe.Pointer(c)}
	if l.made != nil {
		return rtype.Remake(l.made, &c.entry), c.Captured
	}
	return unsafe.Pointer(&c.entry), c.Captured
}

// MakeClosure is the operation (pointers to the captured variables...).
func (l *Literal) MakeClosure(in, out []reflect.Value) {
	function, captured := l.New()
	for i, pointer := range in {
		captured[i] = pointer.UnsafePointer()
	}
	setPointer(out[0], function)
}

// Func returns the slot's function, which captures nothing, as a value of type t.
func (s *Slot) Func(t reflect.Type) reflect.Value {
	function := reflect.New(t).Elem()
	s.Literal(t).MakeClosure(nil, []reflect.Value{function})
	return reflect.ValueOf(function.Interface())
}

// Inspect returns the slot of a function value that a cell made, and pointers to
// the variables that it captures. For any other function the slot is nil.
func Inspect(function reflect.Value) (slot *Slot, captured []reflect.Value) {
	c := ShapeOf(function.Type()).Closure(rtype.FuncValue(function))
	if c == nil {
		return nil, nil
	}
	for i, variable := range c.Captured {
		captured = append(captured, reflect.NewAt(c.literal.captures[i].Elem(), variable))
	}
	return c.Slot, captured
}

// CallValue returns the operation (function, arguments...) for functions of type t.
func CallValue(t reflect.Type) Operation {
	shape := ShapeOf(t)
	return func(in, out []reflect.Value) {
		if in[0].IsNil() {
			panic(ErrNilPointer)
		}
		if c := shape.Closure(rtype.FuncValue(in[0])); c == nil {
			callCompiled(in[0], in[1:], out)
		} else if u := c.Slot.callWith(c.Captured, in[1:], out); u != nil {
			panic(u)
		}
	}
}

// reflected is how compiled code enters a closure of no common shape.
func (c *Closure) reflected(in []reflect.Value) []reflect.Value {
	out := make([]reflect.Value, c.literal.typ.NumOut())
	for i := range out {
		out[i] = reflect.New(c.literal.typ.Out(i)).Elem()
	}
	if u := c.Slot.callWith(c.Captured, in, out); u != nil {
		c.Slot.machine.escape(u)
	}
	return out
}
