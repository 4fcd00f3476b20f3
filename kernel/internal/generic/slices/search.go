package slices

import (
	"cmp"
	"slices"
	"sort"

	"github.com/planted/planted/kernel/internal/generic/native"
)

// Index returns the first place of v in s, or -1.
func Index[S ~[]E, E comparable](s S, v E) int {
	if len(s) > native.Short {
		return native.Index(s, v)
	}
	for i := range s {
		if s[i] == v {
			return i
		}
	}
	return -1
}

// IndexFunc returns the first place of an element that f accepts, or -1.
func IndexFunc[S ~[]E, E any](s S, f func(E) bool) int {
	for i, element := range s {
		if f(element) {
			return i
		}
	}
	return -1
}

// Contains reports whether v is in s.
func Contains[S ~[]E, E comparable](s S, v E) bool { return slices.Index(s, v) != -1 }

// ContainsFunc reports whether f accepts an element.
func ContainsFunc[S ~[]E, E any](s S, f func(E) bool) bool { return slices.IndexFunc(s, f) != -1 }

// BinarySearch returns where target belongs in the sorted x, and whether it is there.
func BinarySearch[S ~[]E, E cmp.Ordered](x S, target E) (int, bool) {
	return native.BinarySearch(x, target)
}

// BinarySearchFunc is BinarySearch in the order that compare gives.
func BinarySearchFunc[S ~[]E, E, T any](x S, target T, compare func(E, T) int) (int, bool) {
	place := sort.Search(len(x), func(i int) bool { return compare(x[i], target) >= 0 })
	return place, place < len(x) && compare(x[place], target) == 0
}

// Equal reports whether the slices have the same elements in the same order.
func Equal[S ~[]E, E comparable](s1, s2 S) bool {
	if len(s1) != len(s2) || len(s1) > native.Short {
		return len(s1) == len(s2) && native.Equal(s1, s2)
	}
	for i := range s1 {
		if s1[i] != s2[i] {
			return false
		}
	}
	return true
}

// EqualFunc reports whether the slices are equally long and eq accepts each pair.
func EqualFunc[S1 ~[]E1, S2 ~[]E2, E1, E2 any](s1 S1, s2 S2, eq func(E1, E2) bool) bool {
	same := len(s1) == len(s2)
	for i := 0; same && i < len(s1); i++ {
		same = eq(s1[i], s2[i])
	}
	return same
}

// Compare orders the slices as a dictionary does.
func Compare[S ~[]E, E cmp.Ordered](s1, s2 S) int { return native.Compare(s1, s2) }

// CompareFunc is Compare with the order of elements that compare gives.
func CompareFunc[S1 ~[]E1, S2 ~[]E2, E1, E2 any](s1 S1, s2 S2, compare func(E1, E2) int) int {
	for i := range min(len(s1), len(s2)) {
		if order := compare(s1[i], s2[i]); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(s1), len(s2))
}
