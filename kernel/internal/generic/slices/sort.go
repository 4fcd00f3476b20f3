package slices

import (
	"cmp"
	"sort"

	"github.com/planted/planted/kernel/internal/generic/native"
)

// Sort puts x in ascending order, NaN first.
func Sort[S ~[]E, E cmp.Ordered](x S) { native.Sort(x) }

// SortFunc puts x in the order that compare gives.
func SortFunc[S ~[]E, E any](x S, compare func(a, b E) int) {
	if !native.SortFunc(x, compare) {
		sort.Slice(x, func(i, j int) bool { return compare(x[i], x[j]) < 0 })
	}
}

// SortStableFunc is SortFunc that leaves ties in their order.
func SortStableFunc[S ~[]E, E any](x S, compare func(a, b E) int) {
	if !native.SortStableFunc(x, compare) {
		sort.SliceStable(x, func(i, j int) bool { return compare(x[i], x[j]) < 0 })
	}
}

// IsSorted reports whether x ascends.
func IsSorted[S ~[]E, E cmp.Ordered](x S) bool { return native.IsSorted(x) }

// IsSortedFunc reports whether x is in the order that compare gives.
func IsSortedFunc[S ~[]E, E any](x S, compare func(a, b E) int) bool {
	return sort.SliceIsSorted(x, func(i, j int) bool { return compare(x[i], x[j]) < 0 })
}

// Min returns the least element, or NaN if there is one.
func Min[S ~[]E, E cmp.Ordered](x S) E {
	if len(x) == 0 || len(x) > native.Short {
		return native.Min(x).(E)
	}
	best := x[0]
	for i := 1; i < len(x); i++ {
		best = min(best, x[i])
	}
	return best
}

// Max returns the greatest element, or NaN if there is one.
func Max[S ~[]E, E cmp.Ordered](x S) E {
	if len(x) == 0 || len(x) > native.Short {
		return native.Max(x).(E)
	}
	best := x[0]
	for i := 1; i < len(x); i++ {
		best = max(best, x[i])
	}
	return best
}

// MinFunc returns the first of the least elements.
func MinFunc[S ~[]E, E any](x S, compare func(a, b E) int) E {
	if len(x) == 0 {
		panic("slices.MinFunc: empty list")
	}
	least := x[0]
	for _, element := range x[1:] {
		if compare(element, least) < 0 {
			least = element
		}
	}
	return least
}

// MaxFunc returns the first of the greatest elements.
func MaxFunc[S ~[]E, E any](x S, compare func(a, b E) int) E {
	if len(x) == 0 {
		panic("slices.MaxFunc: empty list")
	}
	greatest := x[0]
	for _, element := range x[1:] {
		if compare(element, greatest) > 0 {
			greatest = element
		}
	}
	return greatest
}
