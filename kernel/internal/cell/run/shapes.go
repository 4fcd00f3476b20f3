package run

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/planted/planted/kernel/internal/cell/rtype"
)

// reflect.MakeFunc costs more than most functions that compiled code calls back:
// comparisons, integrands, methods of a heap. Go passes values by their words and
// not by their types, so one compiled method can stand for all the functions whose
// parameters have the same words. Each returns its bits in both kinds of register.

// Shape is the way in which compiled code enters the closures of some type: the code of a method of Closure.
type Shape uintptr

// maxWords is the most words of parameters that a shape has.
const maxWords = 4

var (
	reflected Shape
	shapes    = map[string]Shape{} // by the classes of the parameters' words
)

func init() {
	var c *Closure
	reflected = Shape(reflect.ValueOf(c.reflected).Pointer())
	for classes, method := range map[string]any{
		"": c.none, "i": c.i, "f": c.f, "p": c.p, "ii": c.ii, "ff": c.ff, "pp": c.pp, "pi": c.pi, "pf": c.pf,
		"iif": c.iif, "pii": c.pii, "ppp": c.ppp, "pipi": c.pipi,
	} {
		shapes[classes] = Shape(reflect.ValueOf(method).Pointer())
	}
}

// ShapeOf returns the shape of a function type.
func ShapeOf(t reflect.Type) Shape {
	if t.NumOut() > 1 || t.NumOut() == 1 && t.Out(0).Kind() > reflect.Float64 {
		return reflected
	}
	classes, whole := "", true
	for in := range t.Ins() {
		words, ok := rtype.Words(in, 0)
		if !ok || len(words) == 0 {
			return reflected
		}
		for _, word := range words {
			if !whole { // the caller leaves room for the parameters, which must be a word for each
				return reflected
			}
			classes, whole = classes+string(word.Class), word.Size == rtype.WordSize
		}
	}
	if shape, ok := shapes[classes]; ok {
		return shape
	}
	return reflected
}

// Closure returns what lies behind a function value of this shape, or nil if it is compiled.
func (s Shape) Closure(function unsafe.Pointer) *Closure {
	return (*Closure)(rtype.Receiver(function, uintptr(s)))
}

type (
	pointers [maxWords]unsafe.Pointer
	scalars  [maxWords]uint64
)

func (c *Closure) none() (uint64, float64)      { return c.enter(&pointers{}, &scalars{}) }
func (c *Closure) i(a uint64) (uint64, float64) { return c.enter(&pointers{}, &scalars{a}) }

func (c *Closure) f(a float64) (uint64, float64) {
	return c.enter(&pointers{}, &scalars{math.Float64bits(a)})
}

func (c *Closure) p(a unsafe.Pointer) (uint64, float64) { return c.enter(&pointers{a}, &scalars{}) }
func (c *Closure) ii(a, b uint64) (uint64, float64)     { return c.enter(&pointers{}, &scalars{a, b}) }

func (c *Closure) ff(a, b float64) (uint64, float64) {
	return c.enter(&pointers{}, &scalars{math.Float64bits(a), math.Float64bits(b)})
}

func (c *Closure) pp(a, b unsafe.Pointer) (uint64, float64) {
	return c.enter(&pointers{a, b}, &scalars{})
}

func (c *Closure) pi(a unsafe.Pointer, b uint64) (uint64, float64) {
	return c.enter(&pointers{a}, &scalars{1: b})
}

func (c *Closure) pf(a unsafe.Pointer, b float64) (uint64, float64) {
	return c.enter(&pointers{a}, &scalars{1: math.Float64bits(b)})
}

func (c *Closure) iif(a, b uint64, x float64) (uint64, float64) {
	return c.enter(&pointers{}, &scalars{a, b, math.Float64bits(x)})
}

func (c *Closure) pii(a unsafe.Pointer, b, n uint64) (uint64, float64) {
	return c.enter(&pointers{a}, &scalars{1: b, 2: n})
}

func (c *Closure) ppp(a, b, d unsafe.Pointer) (uint64, float64) {
	return c.enter(&pointers{a, b, d}, &scalars{})
}

func (c *Closure) pipi(a unsafe.Pointer, m uint64, b unsafe.Pointer, n uint64) (uint64, float64) {
	return c.enter(&pointers{0: a, 2: b}, &scalars{1: m, 3: n})
}

// enter calls the closure. Word number i of its parameters is p[i] or s[i].
func (c *Closure) enter(p *pointers, s *scalars) (uint64, float64) {
	f, u := c.Slot.call(c.Captured, func(f *Frame) {
		for i := range f.words {
			if word := &f.words[i]; word.Class == rtype.Pointer {
				*(*unsafe.Pointer)(unsafe.Add(word.in, word.Offset)) = p[i]
			} else {
				word.Store(word.in, s[i])
			}
		}
		f.activation.Run()
	})
	if u != nil {
		c.Slot.machine.escape(u)
		return 0, 0
	}
	var bits uint64
	if len(f.Results) > 0 {
		bits = f.result.Load(f.resultAddress())
	}
	f.code.release(f)
	return bits, math.Float64frombits(bits)
}

// word is a part of a register.
type word struct {
	rtype.Word
	in unsafe.Pointer
}

// findWords prepares a frame for calls, and for enter if its function can have a shape.
func (f *Frame) findWords() {
	for _, register := range f.Captured {
		f.captured = append(f.captured, (*unsafe.Pointer)(address(register)))
	}
	for _, parameter := range f.Parameters {
		if parameter.Type().Size() > maxWords*rtype.WordSize {
			return
		}
		words, _ := rtype.Words(parameter.Type(), 0)
		for _, w := range words {
			f.words = append(f.words, word{w, address(parameter)})
		}
	}
	if len(f.Results) > 0 {
		t := f.Results[0].Type()
		if f.Indirect[0] {
			t = t.Elem()
		}
		f.result = word{rtype.Word{Size: t.Size()}, address(f.Results[0])}
	}
}

func (f *Frame) resultAddress() unsafe.Pointer {
	if f.Indirect[0] {
		return *(*unsafe.Pointer)(f.result.in)
	}
	return f.result.in
}
