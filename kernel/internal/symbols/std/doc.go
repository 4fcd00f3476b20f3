// Package std holds the generated symbols of Go's standard library.
package std

//go:generate go run ../generate
