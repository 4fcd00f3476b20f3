// Package iter stands in for the generic functions of the standard package iter.
package iter

import (
	"iter"

	"github.com/planted/planted/kernel/internal/generic/native"
)

// Pull turns seq into a function that gives one value at each call.
func Pull[V any](seq iter.Seq[V]) (next func() (V, bool), stop func()) {
	var latest, none V
	advance, stop := native.Pull(func(pause func() bool) {
		seq(func(v V) bool {
			latest = v
			return pause()
		})
	})
	return func() (V, bool) {
		if advance() {
			return latest, true
		}
		return none, false
	}, stop
}

// Pull2 turns seq into a function that gives one pair at each call.
func Pull2[K, V any](seq iter.Seq2[K, V]) (next func() (K, V, bool), stop func()) {
	var key, noKey K
	var value, noValue V
	advance, stop := native.Pull(func(pause func() bool) {
		seq(func(k K, v V) bool {
			key, value = k, v
			return pause()
		})
	})
	return func() (K, V, bool) {
		if advance() {
			return key, value, true
		}
		return noKey, noValue, false
	}, stop
}
