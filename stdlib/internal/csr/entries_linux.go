package csr

import (
	"os"
	"syscall"
	"unsafe"
)

// NewEntries returns room for n neighbours. It asks for huge pages if n is
// large, which spares a page fault for every thousand of them.
func NewEntries(n int) []int32 {
	entries := make([]int32, n)
	if n >= 1<<20 {
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(&entries[0])), 4*n)
		toPageStart := -uintptr(unsafe.Pointer(&entries[0])) % uintptr(os.Getpagesize())
		_ = syscall.Madvise(bytes[toPageStart:], syscall.MADV_HUGEPAGE) // only advice
	}
	return entries
}
