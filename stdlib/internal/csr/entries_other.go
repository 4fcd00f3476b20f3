//go:build !linux

package csr

// NewEntries returns room for n neighbours.
func NewEntries(n int) []int32 { return make([]int32, n) }
