// Package difftest holds the tests that compare cells with something
// independent: the Go compiler, the documented output of Go's and gonum's
// examples, and planted's own manual.
//
// A long run against the compiler takes flags:
//
//	go test ./kernel/internal/difftest -run Programs -timeout 0 -args -programs 5000 -first 1 -dialect modern
package difftest
