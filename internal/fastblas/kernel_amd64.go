//go:build !noasm

package fastblas

import "golang.org/x/sys/cpu"

// supportedKernels returns the kernels that this processor can run, the fastest last.
func supportedKernels() []kernel {
	var kernels []kernel
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		kernels = append(kernels, kernel{"AVX2", 6, 8, updateAVX2})
	}
	if cpu.X86.HasAVX512F {
		kernels = append(kernels, kernel{"AVX-512", 12, 16, updateAVX512})
	}
	return kernels
}

//go:noescape
func updateAVX2(depth int, alpha float64, a, b, c *float64, stride int)

//go:noescape
func updateAVX512(depth int, alpha float64, a, b, c *float64, stride int)
