// Package cmp stands in for the generic functions of the standard package cmp.
package cmp

import "cmp"

// Compare orders x and y, with NaN below every number.
func Compare[T cmp.Ordered](x, y T) int {
	switch {
	case x < y:
		return -1
	case x > y:
		return 1
	case x == y:
		return 0
	case x == x: // false for NaN
		return 1
	case y == y: // false for NaN
		return -1
	}
	return 0
}

// Less reports whether x comes before y, with NaN below every number.
func Less[T cmp.Ordered](x, y T) bool {
	return x < y || x != x && y == y // tests for NaN
}

// Or returns the first value that is not zero, or else zero.
func Or[T comparable](vals ...T) T {
	var none T
	for i := range vals {
		if vals[i] != none {
			return vals[i]
		}
	}
	return none
}
