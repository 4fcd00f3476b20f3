// Package native is the compiled, non-generic code that the stand-ins for
// generic functions hand their loops to. A parameter named s, a or b is a slice.
package native

import (
	"cmp"
	"iter"
	"reflect"
	"slices"
	"sort"
	"unsafe"

	"github.com/planted/planted/kernel/internal/cell/run"
)

// Short is the length of a slice up to which a loop in a cell costs less than the call of one here.
const Short = 16

// Sort is slices.Sort.
func Sort(s any) { loopsFor(s).sort(s) }

// SortFunc is slices.SortFunc if compare is a cell's function, and reports whether it is.
func SortFunc(s, compare any) bool { return run.Sorter(sort.Slice).ByElement(s, compare) }

// SortStableFunc is the same for slices.SortStableFunc.
func SortStableFunc(s, compare any) bool { return run.Sorter(sort.SliceStable).ByElement(s, compare) }

// IsSorted is slices.IsSorted.
func IsSorted(s any) bool { return loopsFor(s).isSorted(s) }

// Min is slices.Min. The result has the type of the elements.
func Min(s any) any { return asElement(s, loopsFor(s).min(s)) }

// Max is slices.Max. The result has the type of the elements.
func Max(s any) any { return asElement(s, loopsFor(s).max(s)) }

// Compare is slices.Compare.
func Compare(a, b any) int { return loopsFor(a).compare(a, b) }

// BinarySearch is slices.BinarySearch.
func BinarySearch(s, target any) (int, bool) { return loopsFor(s).search(s, target) }

// Index is slices.Index.
func Index(s, target any) int {
	if fast := loopsFor(s); fast != nil {
		return fast.index(s, target)
	}
	elements := reflect.ValueOf(s)
	for i := range elements.Len() {
		if target == elements.Index(i).Interface() {
			return i
		}
	}
	return -1
}

// Equal is slices.Equal.
func Equal(a, b any) bool {
	if fast := loopsFor(a); fast != nil {
		return fast.equal(a, b)
	}
	left, right := reflect.ValueOf(a), reflect.ValueOf(b)
	if left.Len() != right.Len() {
		return false
	}
	for i := range left.Len() {
		if left.Index(i).Interface() != right.Index(i).Interface() {
			return false
		}
	}
	return true
}

// Reverse is slices.Reverse.
func Reverse(s any) {
	swap, n := reflect.Swapper(s), reflect.ValueOf(s).Len()
	for i := range n / 2 {
		swap(i, n-1-i)
	}
}

// Pull is iter.Pull for a sequence that carries no values.
func Pull(steps func(yield func() bool)) (next func() bool, stop func()) {
	pull, stop := iter.Pull(func(yield func(struct{}) bool) {
		steps(func() bool { return yield(struct{}{}) })
	})
	return func() bool {
		_, ok := pull()
		return ok
	}, stop
}

// loops is the functions of package slices for one kind of element.
type loops interface {
	sort(s any)
	isSorted(s any) bool
	min(s any) any
	max(s any) any
	compare(a, b any) int
	search(s, target any) (int, bool)
	index(s, target any) int
	equal(a, b any) bool
}

var loopsByKind = [reflect.UnsafePointer + 1]loops{
	reflect.Int:     ordered[int]{},
	reflect.Int8:    ordered[int8]{},
	reflect.Int16:   ordered[int16]{},
	reflect.Int32:   ordered[int32]{},
	reflect.Int64:   ordered[int64]{},
	reflect.Uint:    ordered[uint]{},
	reflect.Uint8:   ordered[uint8]{},
	reflect.Uint16:  ordered[uint16]{},
	reflect.Uint32:  ordered[uint32]{},
	reflect.Uint64:  ordered[uint64]{},
	reflect.Uintptr: ordered[uintptr]{},
	reflect.Float32: ordered[float32]{},
	reflect.Float64: ordered[float64]{},
	reflect.String:  ordered[string]{},
}

// loopsFor returns nil unless the elements of s are ordered.
func loopsFor(s any) loops { return loopsByKind[reflect.TypeOf(s).Elem().Kind()] }

func asElement(s, value any) any {
	return reflect.ValueOf(value).Convert(reflect.TypeOf(s).Elem()).Interface()
}

// ordered serves every element type whose underlying type is E.
type ordered[E cmp.Ordered] struct{}

// view shares the memory of s, whose elements may be of a named type.
func (ordered[E]) view(s any) []E {
	v := reflect.ValueOf(s)
	return unsafe.Slice((*E)(v.UnsafePointer()), v.Len())
}

func (ordered[E]) plain(value any) E {
	return reflect.ValueOf(value).Convert(reflect.TypeFor[E]()).Interface().(E)
}

func (o ordered[E]) sort(s any)              { slices.Sort(o.view(s)) }
func (o ordered[E]) isSorted(s any) bool     { return slices.IsSorted(o.view(s)) }
func (o ordered[E]) min(s any) any           { return slices.Min(o.view(s)) }
func (o ordered[E]) max(s any) any           { return slices.Max(o.view(s)) }
func (o ordered[E]) compare(a, b any) int    { return slices.Compare(o.view(a), o.view(b)) }
func (o ordered[E]) equal(a, b any) bool     { return slices.Equal(o.view(a), o.view(b)) }
func (o ordered[E]) index(s, target any) int { return slices.Index(o.view(s), o.plain(target)) }

func (o ordered[E]) search(s, target any) (int, bool) {
	return slices.BinarySearch(o.view(s), o.plain(target))
}
