// Package headroom lets a small heap gather more garbage between collections.
//
// Go collects each time that a heap of under 2 MB has grown to 4 MB. In a program as
// large as planted that takes a millisecond, and a fifth of the time of work that allocates.
package headroom

// Reserve makes room for 12 MB more, for as long as its result is kept alive. That counts as live,
// and takes no memory since it is never touched. Unlike a higher GOGC, it does little to a large heap.
func Reserve() any { return make([]byte, 12<<20) }
