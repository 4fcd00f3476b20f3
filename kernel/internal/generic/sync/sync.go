// Package sync stands in for the generic functions of the standard package sync.
package sync

import "sync"

// OnceValue returns a function that calls f once and remembers its result or panic.
func OnceValue[T any](f func() T) func() T {
	var result T
	compute := sync.OnceFunc(func() { result = f() })
	return func() T {
		compute()
		return result
	}
}

// OnceValues is OnceValue for two results.
func OnceValues[T1, T2 any](f func() (T1, T2)) func() (T1, T2) {
	var first T1
	var second T2
	compute := sync.OnceFunc(func() { first, second = f() })
	return func() (T1, T2) {
		compute()
		return first, second
	}
}
