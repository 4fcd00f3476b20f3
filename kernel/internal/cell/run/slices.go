package run

import (
	"math"
	"reflect"
	"unsafe"
)

// maxAllocation is the size past which Go's make panics.
const maxAllocation = 1 << 48

// MakeSlice is the operation (length, capacity).
func MakeSlice(in, out []reflect.Value) {
	length, capacity, t := Integer(in[0]), Integer(in[1]), out[0].Type()
	most := math.MaxInt
	if size := int(t.Elem().Size()); size > 0 {
		most = maxAllocation / size
	}
	if length < 0 || length > most {
		panic(faultf("makeslice: len out of range"))
	}
	if capacity < length || capacity > most {
		panic(faultf("makeslice: cap out of range"))
	}
	out[0].Set(reflect.MakeSlice(t, length, capacity))
}

// Bounds says which parts a slice expression has.
type Bounds struct{ Low, High, Max bool }

// Slice returns the operation (operand, the bounds that are given...).
func Slice(given Bounds) Operation {
	return func(in, out []reflect.Value) {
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
				bounds[i], in = Integer(in[0]), in[1:]
			}
		}
		if given.Max {
			checkBound(bounds[2], size, "[::%d]", "[::%d] with "+measure+" %d")
			checkBound(bounds[1], bounds[2], "[:%d:]", "[:%d:%d]")
			checkBound(bounds[0], bounds[1], "[%d::]", "[%d:%d:]")
			out[0].Set(x.Slice3(bounds[0], bounds[1], bounds[2]))
			return
		}
		checkBound(bounds[1], size, "[:%d]", "[:%d] with "+measure+" %d")
		checkBound(bounds[0], bounds[1], "[%d:]", "[%d:%d]")
		out[0].Set(x.Slice(bounds[0], bounds[1]))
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

// InRange reports whether an index of any integer type lies within length.
func InRange(index reflect.Value, length int) bool { return uint(Integer(index)) < uint(length) }

// IndexFault returns the fault of an index that does not.
func IndexFault(index reflect.Value, length int) error {
	if i := Integer(index); i < 0 {
		return faultf("index out of range [%d]", i)
	}
	return faultf("index out of range [%d] with length %d", index.Interface(), length)
}

func pointee(pointer reflect.Value) reflect.Value {
	if pointer.IsNil() {
		panic(ErrNilPointer)
	}
	return pointer.Elem()
}

// ElementAddress is the operation (slice or pointer to an array, index).
func ElementAddress(in, out []reflect.Value) {
	x := in[0]
	if x.Kind() == reflect.Pointer {
		x = pointee(x)
	}
	if !InRange(in[1], x.Len()) {
		panic(IndexFault(in[1], x.Len()))
	}
	out[0].Set(x.Index(Integer(in[1])).Addr())
}

// FieldAddress returns the operation (pointer to a struct).
func FieldAddress(offset uintptr) Operation {
	return func(in, out []reflect.Value) {
		if in[0].IsNil() {
			panic(ErrNilPointer)
		}
		setPointer(out[0], unsafe.Add(in[0].UnsafePointer(), offset))
	}
}

func address(register reflect.Value) unsafe.Pointer { return unsafe.Pointer(register.UnsafeAddr()) }

func setPointer(register reflect.Value, to unsafe.Pointer) {
	*(*unsafe.Pointer)(address(register)) = to
}

// ArrayPointer is the operation (slice) that converts to a pointer to an array.
func ArrayPointer(in, out []reflect.Value) {
	if have, want := in[0].Len(), out[0].Type().Elem().Len(); have < want {
		panic(faultf("cannot convert slice with length %d to array or pointer to array with length %d", have, want))
	}
	setPointer(out[0], in[0].UnsafePointer())
}

// Append is the operation (slice, slice or string).
func Append(in, out []reflect.Value) {
	more := in[1]
	if more.Kind() == reflect.String {
		more = more.Convert(in[0].Type())
	}
	checkRoom(in[0], more.Len())
	out[0].Set(reflect.AppendSlice(in[0], more))
}

func checkRoom(slice reflect.Value, more int) {
	if more > math.MaxInt-slice.Len() {
		panic(faultf("growslice: len out of range"))
	}
}

// AppendElements is the operation (slice, elements...).
func AppendElements(in, out []reflect.Value) {
	slice, length, elements := out[0], in[0].Len(), in[1:]
	checkRoom(in[0], len(elements))
	slice.Set(in[0])
	slice.Grow(len(elements))
	slice.SetLen(length + len(elements))
	for i, element := range elements {
		slice.Index(length + i).Set(element)
	}
}

// Pack is the operation (elements...) that makes a variadic argument.
func Pack(in, out []reflect.Value) {
	out[0].Set(reflect.MakeSlice(out[0].Type(), len(in), len(in)))
	for i, element := range in {
		out[0].Index(i).Set(element)
	}
}

// Copy is the operation (slice, slice or string).
func Copy(in, out []reflect.Value) { out[0].SetInt(int64(reflect.Copy(in[0], in[1]))) }

// Clear is the operation (slice or map).
func Clear(in, _ []reflect.Value) { in[0].Clear() }
