package rtype

import (
	"reflect"
	"unsafe"
)

// Go passes the first nine integers and pointers, and more floats than that, in
// registers, whatever their types. So one signature can call most functions, with
// no reflection: a callee does not look at the registers that it has no use for.

type (
	// ShortCall is enough for most.
	ShortCall func(a, b, c, d uint64, x, y float64) (uint64, float64)
	usualCall func(a, b, c, d, e, f uint64, x, y float64) (_, _, _ uint64, _ float64)
	longCall  func(a, b, c, d, e, f, g, h, i uint64, s, t, u, v, w, x, y, z float64) (_, _, _, _, _, _ uint64, _, _, _, _ float64)
)

const (
	shortIntegers, shortFloats   = 4, 2
	usualIntegers, usualResults  = 6, 3
	longIntegers, longFloats     = 9, 8
	integerResults, floatResults = 6, 4
)

// Variable is an argument or a result, at an offset in some block of memory.
type Variable struct {
	Offset int32
	Type   reflect.Type
}

// Call says how to call the functions of one signature with variables in a block.
type Call struct {
	Arguments struct { // the offsets of their words
		Integers [longIntegers]int32
		Floats   [longFloats]int32
	}
	// Short is set if a ShortCall will do, and the result, if any, is one number or bool.
	Short bool
	usual bool // a usualCall will
	// The results.
	pointers, words, narrow []result
}

// result has its offsets in the block, and among the results of a longCall.
type result struct{ to, from, size int32 }

func (c *Call) addResult(word Word, place int) {
	switch r := (result{int32(word.Offset), int32(place * WordSize), int32(word.Size)}); {
	case word.Class == Pointer:
		c.pointers = append(c.pointers, r)
	case word.Size == WordSize:
		c.words = append(c.words, r)
	default:
		c.narrow = append(c.narrow, r)
	}
}

// NewCall returns nil unless all the variables travel in registers. The block
// must go on for a word after each argument.
func NewCall(arguments, results []Variable) *Call {
	integers, floats, ok := byRegister(arguments)
	integersOut, floatsOut, okOut := byRegister(results)
	if !ok || !okOut || len(integers) > longIntegers || len(floats) > longFloats || len(integersOut) > integerResults || len(floatsOut) > floatResults {
		return nil
	}
	c := &Call{}
	for i, word := range integers {
		c.Arguments.Integers[i] = int32(word.Offset)
	}
	for i, word := range floats {
		c.Arguments.Floats[i] = int32(word.Offset)
	}
	for i, word := range integersOut {
		c.addResult(word, i)
	}
	for i, word := range floatsOut {
		c.addResult(word, integerResults+i)
	}
	c.usual = len(integers) <= usualIntegers && len(floats) <= shortFloats && len(integersOut) <= usualResults && len(floatsOut) <= 1
	c.Short = len(integers) <= shortIntegers && len(floats) <= shortFloats && (len(results) == 0 || len(results) == 1 && results[0].Type.Kind() <= reflect.Float64)
	return c
}

func byRegister(variables []Variable) (integers, floats []Word, ok bool) {
	for _, v := range variables {
		words, ok := Words(v.Type, uintptr(v.Offset))
		if !ok {
			return nil, nil, false
		}
		for _, word := range words {
			if word.Class == Float {
				floats = append(floats, word)
			} else {
				integers = append(integers, word)
			}
		}
	}
	return integers, floats, true
}

// Short returns a function value as a ShortCall.
func Short(function unsafe.Pointer) ShortCall { return *(*ShortCall)(unsafe.Pointer(&function)) }

// Make calls a function value. The block keeps the arguments alive meanwhile.
// The collector would miss a pointer that waits here as an integer, if a call came before it was stored.
//
//go:norace
//go:nocheckptr
func (c *Call) Make(function, block unsafe.Pointer) {
	var r struct {
		integers [integerResults]uint64
		floats   [floatResults]float64
	}
	if c.usual {
		r.integers[0], r.integers[1], r.integers[2], r.floats[0] = (*(*usualCall)(unsafe.Pointer(&function)))(
			c.integer(block, 0), c.integer(block, 1), c.integer(block, 2), c.integer(block, 3), c.integer(block, 4), c.integer(block, 5),
			c.float(block, 0), c.float(block, 1))
	} else {
		r.integers[0], r.integers[1], r.integers[2], r.integers[3], r.integers[4], r.integers[5],
			r.floats[0], r.floats[1], r.floats[2], r.floats[3] = (*(*longCall)(unsafe.Pointer(&function)))(
			c.integer(block, 0), c.integer(block, 1), c.integer(block, 2), c.integer(block, 3), c.integer(block, 4),
			c.integer(block, 5), c.integer(block, 6), c.integer(block, 7), c.integer(block, 8),
			c.float(block, 0), c.float(block, 1), c.float(block, 2), c.float(block, 3),
			c.float(block, 4), c.float(block, 5), c.float(block, 6), c.float(block, 7))
	}
	for _, p := range c.pointers {
		*(*unsafe.Pointer)(unsafe.Add(block, p.to)) = *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(&r), p.from))
	}
	for _, word := range c.words {
		*(*uint64)(unsafe.Add(block, word.to)) = *(*uint64)(unsafe.Add(unsafe.Pointer(&r), word.from))
	}
	for _, part := range c.narrow {
		Word{Offset: uintptr(part.to), Size: uintptr(part.size)}.Store(block, *(*uint64)(unsafe.Add(unsafe.Pointer(&r), part.from)))
	}
}

func (c *Call) integer(block unsafe.Pointer, i int) uint64 {
	return *(*uint64)(unsafe.Add(block, c.Arguments.Integers[i]))
}

func (c *Call) float(block unsafe.Pointer, i int) float64 {
	return *(*float64)(unsafe.Add(block, c.Arguments.Floats[i]))
}
