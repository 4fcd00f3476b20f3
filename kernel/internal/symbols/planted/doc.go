// Package planted holds the generated symbols of planted's own library.
package planted

//go:generate go run ../generate
