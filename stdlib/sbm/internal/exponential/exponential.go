// Package exponential draws standard exponential variables in bulk by Marsaglia
// and Tsang's ziggurat. A sampled graph takes one for each edge, and math/rand's
// go through an interface and have only 32 bits.
package exponential

import (
	"math"
	"math/bits"
)

const (
	layers = 1024
	unit   = 1.0 / (1 << 53)
)

// Layer i is the rectangle from 0 to widths[i] between heights[i] and
// heights[i+1]. All have one area; that of layer 0 includes the tail.
var widths, heights = buildLayers()

func buildLayers() (widths, heights [layers + 1]float64) {
	const tail = 9.256164544265545 // where it must start for the top layer to end at height 1
	area := (tail + 1) * math.Exp(-tail)
	widths[0], widths[1], heights[1] = tail+1, tail, math.Exp(-tail)
	for i := 1; i < layers; i++ {
		heights[i+1] = heights[i] + area/widths[i]
		widths[i+1] = -math.Log(heights[i+1])
	}
	return widths, heights
}

// Source is Blackman and Vigna's xoshiro256++ generator, which must not be all zero.
type Source struct{ A, B, C, D uint64 }

func (s Source) next() (Source, uint64) {
	c, d := s.C^s.A, s.D^s.B
	return Source{s.A ^ d, s.B ^ c, c ^ s.B<<17, bits.RotateLeft64(d, 45)}, bits.RotateLeft64(s.A+s.D, 23) + s.A
}

// Fill sets every element of dst to an independent draw.
func (s *Source) Fill(dst []float64) {
	state := *s // a copy stays in registers
	for i := range dst {
		var word uint64
		state, word = state.next()
		layer := word % layers
		x := float64(int64(word>>11)) * unit * widths[layer]
		if x >= widths[layer+1] {
			*s = state
			x = s.resolve(layer, x)
			state = *s
		}
		dst[i] = x
	}
	*s = state
}

// resolve finishes a draw that fell in the tail, or in the part of a layer that the density crosses.
func (s *Source) resolve(layer uint64, x float64) float64 {
	var word uint64
	*s, word = s.next()
	height := heights[layer] + float64(word>>11)*unit*(heights[layer+1]-heights[layer])
	if layer > 0 && height < math.Exp(-x) {
		return x
	}
	var again [1]float64
	if s.Fill(again[:]); layer == 0 {
		return widths[1] + again[0] // the tail has no memory
	}
	return again[0]
}
