// Package errors stands in for the generic functions of the standard package errors.
package errors

import "errors"

// AsType returns the first error of type E in the tree of err.
func AsType[E error](err error) (E, bool) {
	var match, none E
	if errors.As(err, &match) {
		return match, true
	}
	return none, false
}
