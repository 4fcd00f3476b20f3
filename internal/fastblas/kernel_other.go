//go:build !amd64 || noasm

package fastblas

func supportedKernels() []kernel { return nil }
