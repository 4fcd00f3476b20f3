// Package slices stands in for the standard package slices.
package slices

import (
	"math"
	"slices"

	"github.com/planted/planted/kernel/internal/generic/native"
)

// Clip drops the spare capacity of s.
func Clip[S ~[]E, E any](s S) S { return s[:len(s):len(s)] }

// Clone returns a shallow copy of s, which is nil if s is.
func Clone[S ~[]E, E any](s S) S {
	if s == nil {
		return s
	}
	return append(make(S, 0), s...)
}

// Grow makes room for n more elements.
func Grow[S ~[]E, E any](s S, n int) S {
	if n < 0 {
		panic("cannot be negative")
	}
	missing := n - (cap(s) - len(s))
	if missing <= 0 {
		return s
	}
	longer := append(s[:cap(s)], make(S, missing)...)
	return longer[:len(s)]
}

// Concat joins the slices into a new one.
func Concat[S ~[]E, E any](parts ...S) S {
	total := 0
	for _, part := range parts {
		if len(part) > math.MaxInt-total {
			panic("len out of range")
		}
		total += len(part)
	}
	joined := slices.Grow(S(nil), total)
	for _, part := range parts {
		joined = append(joined, part...)
	}
	return joined
}

// Repeat returns count copies of x, end to end.
func Repeat[S ~[]E, E any](x S, count int) S {
	if count < 0 {
		panic("cannot be negative")
	}
	if count > 0 && len(x) > math.MaxInt/count {
		panic("the result of (len(x) * count) overflows")
	}
	all := make(S, len(x)*count)
	for filled := copy(all, x); filled < len(all); filled *= 2 {
		copy(all[filled:], all[:filled])
	}
	return all
}

// Insert puts v before index i.
func Insert[S ~[]E, E any](s S, i int, v ...E) S {
	// A copy of the new tail is safe even if v lies in the memory of s.
	tail := append(v[:len(v):len(v)], s[i:]...)
	return append(s[:i], tail...)
}

// Replace puts v in the place of s[i:j], and zeroes any elements left over.
func Replace[S ~[]E, E any](s S, i, j int, v ...E) S {
	_ = s[i:j]
	tail := append(v[:len(v):len(v)], s[j:]...)
	edited := append(s[:i], tail...)
	clear(s[min(len(edited), len(s)):])
	return edited
}

// Delete removes s[i:j], and zeroes the elements left over.
func Delete[S ~[]E, E any](s S, i, j int) S {
	_ = s[i:j:len(s)]
	kept := i + copy(s[i:], s[j:])
	clear(s[kept:])
	return s[:kept]
}

// DeleteFunc removes the elements that del picks, and zeroes those left over.
func DeleteFunc[S ~[]E, E any](s S, del func(E) bool) S {
	kept := 0
	for i, element := range s {
		if del(element) {
			continue
		}
		if kept != i {
			s[kept] = element
		}
		kept++
	}
	clear(s[kept:])
	return s[:kept]
}

// Compact keeps the first of each run of equal elements.
func Compact[S ~[]E, E comparable](s S) S {
	return slices.CompactFunc(s, func(a, b E) bool { return a == b })
}

// CompactFunc drops each element that eq finds equal to the one before it.
func CompactFunc[S ~[]E, E any](s S, eq func(E, E) bool) S {
	kept := min(1, len(s))
	for i := 1; i < len(s); i++ {
		// s[i-1] is intact: only places below it, or its own, were written.
		if eq(s[i], s[i-1]) {
			continue
		}
		if kept != i {
			s[kept] = s[i]
		}
		kept++
	}
	clear(s[kept:])
	return s[:kept]
}

// Reverse turns s round in place.
func Reverse[S ~[]E, E any](s S) { native.Reverse(s) }
