// Package partition makes and compares labelings.
//
// A labeling is a []int with one non-negative label per vertex. The
// comparisons ignore what the groups are called, accept labelings with
// different numbers of groups, and panic if the two differ in length or hold
// a negative label.
package partition
