// Package reflect stands in for the generic functions of the standard package reflect.
package reflect

import "reflect"

// TypeFor returns the Type of T.
func TypeFor[T any]() reflect.Type { return reflect.TypeOf(new(T)).Elem() }

// TypeAssert returns the value in v if it is a T.
func TypeAssert[T any](v reflect.Value) (T, bool) {
	if !v.IsValid() {
		panic(&reflect.ValueError{Method: "reflect.TypeAssert", Kind: reflect.Invalid})
	}
	if !v.CanInterface() {
		panic("reflect.TypeAssert: cannot return value obtained from unexported field or method")
	}
	value, ok := v.Interface().(T)
	return value, ok
}
