package run

import (
	"reflect"
	"unsafe"
)

// maxAllocation is the size past which Go's make panics.
const maxAllocation = 1 << 48

// MakeSlice returns the operation (length, capacity).
func MakeSlice(t reflect.Type) Operation {
	most := maxAllocation / max(int(t.Elem().Size()), 1)
	return func(in []reflect.Value) []reflect.Value {
		length, capacity := integer(in[0]), integer(in[1])
		if length < 0 || length > most {
			panic(faultf("makeslice: len out of range"))
		}
		if capacity < length || capacity > most {
			panic(faultf("makeslice: cap out of range"))
		}
		return one(reflect.MakeSlice(t, length, capacity))
	}
}

// OutOfRange fails an index expression.
func OutOfRange(index, length int) {
	if index < 0 {
		panic(faultf("index out of range [%d]", index))
	}
	panic(faultf("index out of range [%d] with length %d", index, length))
}

// Bounds says which parts a slice expression has.
type Bounds struct{ Low, High, Max bool }

// Slice returns the operation (operand, the bounds that are given...).
func Slice(given Bounds) Operation {
	return func(in []reflect.Value) []reflect.Value {
		x, measure := in[0], "length"
		if x.Kind() == reflect.Pointer {
			x = pointee(x)
		}
		size := x.Len()
		if x.Kind() == reflect.Slice {
			size, measure = x.Cap(), "capacity"
		}
		bounds, in := [3]int{0, x.Len(), size}, in[1:]
		for i, present := range [3]bool{given.Low, given.High, given.Max} {
			if present {
				bounds[i], in = integer(in[0]), in[1:]
			}
		}
		if given.Max {
			checkBound(bounds[2], size, "[::%d]", "[::%d] with "+measure+" %d")
			checkBound(bounds[1], bounds[2], "[:%d:]", "[:%d:%d]")
			checkBound(bounds[0], bounds[1], "[%d::]", "[%d:%d:]")
			return one(x.Slice3(bounds[0], bounds[1], bounds[2]))
		}
		checkBound(bounds[1], size, "[:%d]", "[:%d] with "+measure+" %d")
		checkBound(bounds[0], bounds[1], "[%d:]", "[%d:%d]")
		return one(x.Slice(bounds[0], bounds[1]))
	}
}

func checkBound(bound, most int, negative, tooLarge string) {
	if bound < 0 {
		panic(faultf("slice bounds out of range "+negative, bound))
	}
	if bound > most {
		panic(faultf("slice bounds out of range "+tooLarge, bound, most))
	}
}

func pointee(pointer reflect.Value) reflect.Value {
	if pointer.IsNil() {
		panic(errNilPointer)
	}
	return pointer.Elem()
}

// ElementAddress is the operation (slice or pointer to an array, index within range).
func ElementAddress(in []reflect.Value) []reflect.Value {
	x := in[0]
	if x.Kind() == reflect.Pointer {
		x = pointee(x)
	}
	return one(x.Index(integer(in[1])).Addr())
}

// FieldAddress returns the operation (pointer to a struct) for a field of type t.
func FieldAddress(offset uintptr, t reflect.Type) Operation {
	return func(in []reflect.Value) []reflect.Value {
		return one(reflect.NewAt(t, unsafe.Add(pointee(in[0]).Addr().UnsafePointer(), offset)))
	}
}

// ArrayPointer returns the operation (slice) that converts to t, a pointer to an array.
func ArrayPointer(t reflect.Type) Operation {
	return func(in []reflect.Value) []reflect.Value {
		if have, want := in[0].Len(), t.Elem().Len(); have < want {
			panic(faultf("cannot convert slice with length %d to array or pointer to array with length %d", have, want))
		}
		return one(in[0].Convert(t))
	}
}

// Append is the operation (slice, slice or string).
func Append(in []reflect.Value) []reflect.Value {
	more := in[1]
	if more.Kind() == reflect.String {
		more = more.Convert(in[0].Type())
	}
	return one(reflect.AppendSlice(in[0], more))
}

// AppendElements is the operation (slice, elements...).
func AppendElements(in []reflect.Value) []reflect.Value { return one(reflect.Append(in[0], in[1:]...)) }

// Pack returns the operation (elements...) that makes the variadic argument of type t.
func Pack(t reflect.Type) Operation {
	return func(in []reflect.Value) []reflect.Value {
		packed := reflect.MakeSlice(t, len(in), len(in))
		for i, element := range in {
			packed.Index(i).Set(element)
		}
		return one(packed)
	}
}

// Copy is the operation (slice, slice or string).
func Copy(in []reflect.Value) []reflect.Value {
	return one(reflect.ValueOf(reflect.Copy(in[0], in[1])))
}

// Clear is the operation (slice or map).
func Clear(in []reflect.Value) []reflect.Value {
	in[0].Clear()
	return nil
}
