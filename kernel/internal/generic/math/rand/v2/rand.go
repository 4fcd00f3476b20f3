// Package rand stands in for the generic functions of the standard package math/rand/v2.
package rand

import "math/rand/v2"

// N draws uniformly from 0 to n-1.
func N[Int ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr](n Int) Int {
	if n < 1 {
		panic("invalid argument to N")
	}
	return Int(rand.Uint64N(uint64(n)))
}
