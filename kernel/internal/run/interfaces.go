package run

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/planted/planted/kernel/internal/rtype"
)

// Invoke returns the operation (interface value, arguments...) that calls a method of the interface type t.
func Invoke(t reflect.Type, name, pkgPath string) Operation {
	var method reflect.Method
	for method = range t.Methods() {
		if method.Name == name && method.PkgPath == pkgPath {
			break
		}
	}
	asFunc := rtype.WithReceiver(reflect.TypeFor[unsafe.Pointer](), method.Type)
	return func(in []reflect.Value) []reflect.Value {
		if in[0].IsNil() {
			panic(errNilPointer)
		}
		function, receiver := rtype.Dispatch(in[0], method.Index, asFunc)
		in[0] = receiver
		for i, arg := range in {
			in[i] = rtype.Reinterpret(arg, asFunc.In(i))
		}
		return apply(function, in)
	}
}

// NilPointer fails as a nil dereference does.
func NilPointer() { panic(errNilPointer) }

// Assert returns the operation (interface value) of a type assertion to t. With
// commaOK it also gives whether the assertion held, and does not panic.
func (m *Machine) Assert(t reflect.Type, commaOK bool) Operation {
	holds := func(dynamic reflect.Type) bool {
		return dynamic == t || t.Kind() == reflect.Interface && dynamic.Implements(t)
	}
	return func(in []reflect.Value) []reflect.Value {
		value := in[0].Elem()
		ok := value.IsValid() && holds(value.Type())
		if !ok && value.IsValid() {
			value = rtype.Reinterpret(value, m.Renew(value.Type()))
			ok = holds(value.Type())
		}
		switch {
		case commaOK && ok:
			return []reflect.Value{value, reflect.ValueOf(true)}
		case commaOK:
			return []reflect.Value{reflect.Zero(t), reflect.ValueOf(false)}
		case !ok:
			panic(runtimeError("interface conversion: " + mismatch(in[0].Type(), value, t)))
		}
		return one(value)
	}
}

// mismatch words a failed assertion as Go does.
func mismatch(static reflect.Type, value reflect.Value, asserted reflect.Type) string {
	toInterface := asserted.Kind() == reflect.Interface
	switch {
	case !value.IsValid() && toInterface:
		return fmt.Sprintf("interface is nil, not %v", asserted)
	case !value.IsValid():
		return fmt.Sprintf("%v is nil, not %v", static, asserted)
	case toInterface:
		return fmt.Sprintf("%v is not %v: missing method %s", value.Type(), asserted, missingMethod(value, asserted))
	case value.Type().String() == asserted.String():
		return fmt.Sprintf("%v is %v, not %v (types from different scopes)", static, value.Type(), asserted)
	}
	return fmt.Sprintf("%v is %v, not %v", static, value.Type(), asserted)
}

func missingMethod(value reflect.Value, asserted reflect.Type) (name string) {
	for want := range asserted.Methods() {
		name = want.Name
		if have := value.MethodByName(name); !have.IsValid() || have.Type() != want.Type {
			break
		}
	}
	return name
}

// Relabel returns the operation (value) that converts to a type t of the same layout.
func Relabel(t reflect.Type) Operation {
	return func(in []reflect.Value) []reflect.Value { return one(rtype.Reinterpret(in[0], t)) }
}

// NonNilReceiver is the operation (pointer, type name, method name) that guards
// a call of a value's method through a pointer.
func NonNilReceiver(in []reflect.Value) []reflect.Value {
	if in[0].IsNil() {
		t := in[0].Type().Elem()
		panic(runtimeError(fmt.Sprintf("value method %v.%s called using nil *%s pointer", t, in[2], t.Name())))
	}
	return in[:1]
}
