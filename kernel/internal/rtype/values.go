package rtype

import (
	"reflect"
	"unsafe"
)

// Reinterpret returns the bits of v as a t, which must have the same layout.
func Reinterpret(v reflect.Value, t reflect.Type) reflect.Value {
	if v.Type() == t {
		return v
	}
	copied := reflect.New(v.Type())
	copied.Elem().Set(v)
	return reflect.NewAt(t, copied.UnsafePointer()).Elem()
}

// Dispatch finds method number index of the non-nil, non-empty interface value
// v, exported or not. The first parameter of asFunc is an unsafe.Pointer, for receiver.
func Dispatch(v reflect.Value, index int, asFunc reflect.Type) (function, receiver reflect.Value) {
	type methodTable struct {
		_, _ *header
		_    uint32
		code [1]uintptr
	}
	copied := reflect.New(v.Type())
	copied.Elem().Set(v)
	value := (*words)(copied.UnsafePointer())
	// A function value is a pointer to the address of its code.
	entry := unsafe.Add(unsafe.Pointer(&(*methodTable)(value.typ).code), uintptr(index)*unsafe.Sizeof(uintptr(0)))
	return reflect.NewAt(asFunc, unsafe.Pointer(&entry)).Elem(), reflect.ValueOf(value.data)
}

// Implementation returns the function that reflect.MakeFunc was given to make made.
// Calling it directly saves packing and unpacking the arguments.
func Implementation(made reflect.Value) func([]reflect.Value) []reflect.Value {
	type madeFunc struct {
		_    [4]uintptr
		_    *header
		body func([]reflect.Value) []reflect.Value
	}
	return (*madeFunc)(closureOf(made)).body
}

// Goroutine returns a number that no other living goroutine has, and the bytes
// of stack that the calling one uses.
func Goroutine() (id, stackUsed uintptr)

// SameBox reports whether a and b are copies of one interface value. Unlike ==, it never panics.
func SameBox(a, b any) bool { return *(*words)(unsafe.Pointer(&a)) == *(*words)(unsafe.Pointer(&b)) }
