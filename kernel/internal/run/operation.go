package run

import (
	"math"
	"reflect"
)

// Operation is a step that lowered code leaves to compiled code. Lowering gives
// it the types of its operands and results with reflect.MakeFunc.
type Operation = func(in []reflect.Value) []reflect.Value

func one(v reflect.Value) []reflect.Value { return []reflect.Value{v} }

// integer reads a size or an index of any integer type.
func integer(v reflect.Value) int {
	if v.CanInt() {
		return int(v.Int())
	}
	return int(min(v.Uint(), math.MaxInt))
}
