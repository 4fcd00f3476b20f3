package run

import (
	"fmt"
	"os"
	"reflect"
	"unsafe"
)

// conversion is yaegi's hook for conversions. It does those between numbers with
// no allocation and a single rounding, and those to and from unsafe.Pointer.
func conversion(from, to reflect.Type) func(src, dest reflect.Value) {
	source := reflect.Zero(from)
	switch {
	case to.Kind() == reflect.UnsafePointer:
		return func(src, dest reflect.Value) { dest.SetPointer(src.UnsafePointer()) }
	case from.Kind() == reflect.UnsafePointer:
		return func(src, dest reflect.Value) {
			*(*unsafe.Pointer)(unsafe.Pointer(dest.UnsafeAddr())) = src.UnsafePointer()
		}
	case source.CanInt():
		return numberConversion(reflect.Value.Int, to)
	case source.CanUint():
		return numberConversion(reflect.Value.Uint, to)
	case source.CanFloat():
		return numberConversion(reflect.Value.Float, to)
	}
	return nil
}

func numberConversion[N int64 | uint64 | float64](read func(reflect.Value) N, to reflect.Type) func(src, dest reflect.Value) {
	switch target := reflect.Zero(to); {
	case to.Kind() == reflect.Float32:
		return func(src, dest reflect.Value) { dest.SetFloat(float64(float32(read(src)))) }
	case to.Kind() == reflect.Float64:
		return func(src, dest reflect.Value) { dest.SetFloat(float64(read(src))) }
	case target.CanInt() && to.Size() <= 4: // processors have an instruction of this width, with its own overflow
		return func(src, dest reflect.Value) { dest.SetInt(int64(int32(read(src)))) }
	case target.CanInt():
		return func(src, dest reflect.Value) { dest.SetInt(int64(read(src))) }
	case target.CanUint():
		return func(src, dest reflect.Value) { dest.SetUint(uint64(read(src))) }
	}
	return nil
}

// NegativeShift fails a shift.
func NegativeShift() { panic(faultf("negative shift amount")) }

// Extreme returns the built-in function max or min as an operation.
func Extreme(greatest bool) Operation {
	return func(in []reflect.Value) []reflect.Value {
		best := reflect.New(in[0].Type()).Elem()
		best.Set(in[0])
		for _, v := range in[1:] {
			switch {
			case v.CanInt():
				best.SetInt(extreme(greatest, best.Int(), v.Int()))
			case v.CanUint():
				best.SetUint(extreme(greatest, best.Uint(), v.Uint()))
			case v.CanFloat():
				best.SetFloat(extreme(greatest, best.Float(), v.Float()))
			default:
				best.SetString(extreme(greatest, best.String(), v.String()))
			}
		}
		return one(best)
	}
}

func extreme[T int64 | uint64 | float64 | string](greatest bool, a, b T) T {
	if greatest {
		return max(a, b)
	}
	return min(a, b)
}

// ComplexPart returns the built-in function real, imag or complex, with result type t, as an operation.
func ComplexPart(name string, t reflect.Type) Operation {
	return func(in []reflect.Value) []reflect.Value {
		result := reflect.New(t).Elem()
		switch name {
		case "real":
			result.SetFloat(real(in[0].Complex()))
		case "imag":
			result.SetFloat(imag(in[0].Complex()))
		default:
			result.SetComplex(complex(in[0].Float(), in[1].Float()))
		}
		return one(result)
	}
}

// Print returns the built-in function print or println as an operation.
func Print(spaced bool) Operation {
	return func(in []reflect.Value) []reflect.Value {
		var text []byte
		for i, v := range in {
			if spaced && i > 0 {
				text = append(text, ' ')
			}
			text = fmt.Append(text, v)
		}
		if spaced {
			text = append(text, '\n')
		}
		_, _ = os.Stderr.Write(text) // the built-in reports no error
		return nil
	}
}
