package slices

import (
	"cmp"
	"iter"
	"slices"
)

// All yields each index with its element.
func All[Slice ~[]E, E any](s Slice) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := 0; i < len(s) && yield(i, s[i]); {
			i++
		}
	}
}

// Backward yields each index with its element, the last first.
func Backward[Slice ~[]E, E any](s Slice) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := len(s) - 1; i >= 0 && yield(i, s[i]); {
			i--
		}
	}
}

// Values yields the elements.
func Values[Slice ~[]E, E any](s Slice) iter.Seq[E] {
	return func(yield func(E) bool) {
		for i := 0; i < len(s) && yield(s[i]); {
			i++
		}
	}
}

// Chunk yields s in pieces of n elements, with no spare capacity. The last may be shorter.
func Chunk[Slice ~[]E, E any](s Slice, n int) iter.Seq[Slice] {
	if n <= 0 {
		panic("cannot be less than 1")
	}
	return func(yield func(Slice) bool) {
		for rest := s; len(rest) > 0; {
			size := min(n, len(rest))
			if !yield(rest[:size:size]) {
				break
			}
			rest = rest[size:]
		}
	}
}

// AppendSeq appends the values of seq to s.
func AppendSeq[Slice ~[]E, E any](s Slice, seq iter.Seq[E]) Slice {
	seq(func(element E) bool {
		s = append(s, element)
		return true
	})
	return s
}

// Collect returns the values of seq, or nil if it has none.
func Collect[E any](seq iter.Seq[E]) []E {
	var none []E
	return slices.AppendSeq(none, seq)
}

// Sorted returns the values of seq in ascending order.
func Sorted[E cmp.Ordered](seq iter.Seq[E]) []E {
	values := slices.Collect(seq)
	slices.Sort(values)
	return values
}

// SortedFunc returns the values of seq in the order that compare gives.
func SortedFunc[E any](seq iter.Seq[E], compare func(E, E) int) []E {
	values := slices.Collect(seq)
	slices.SortFunc(values, compare)
	return values
}

// SortedStableFunc is SortedFunc that leaves ties in their order.
func SortedStableFunc[E any](seq iter.Seq[E], compare func(E, E) int) []E {
	values := slices.Collect(seq)
	slices.SortStableFunc(values, compare)
	return values
}
