package fast

import (
	"reflect"
	"unsafe"

	"gonum.org/v1/gonum/blas/blas64"

	"github.com/planted/planted/kernel/internal/cell/rtype"
	"github.com/planted/planted/kernel/internal/cell/run"
	"github.com/planted/planted/kernel/internal/cell/split"
)

// instruction is a node in the graph of a function's code.
type instruction struct {
	op               opcode
	shift            uint8
	brief            bool // its result is read once
	sure             bool // its pointer is never nil
	wide             bool // its arguments are more than a group
	a, b, c, d, e, f int32
	next, taken      *instruction
	first            *instruction // which has merged with this one
	prelude          prelude
	group            group // of a call, its first arguments; of a return, the references to clear
	data             unsafe.Pointer
	site
}

// site is what a failure needs to know of an instruction.
type site struct {
	at       *split.Position
	unsigned bool // its index is
}

// prelude is a move, a load or an addition of integers that has become part of the
// instruction after it: to = *(pointer + offset) + plus.
type prelude struct{ to, pointer, offset, plus int32 }

func (f *frame) prelude(pc *instruction) {
	p := &pc.prelude
	*f.int(p.to) = *(*int64)(unsafe.Add(*f.pointer(p.pointer), p.offset)) + *f.int(p.plus)
}

// extend fills the top bits of a word, as many as shift says, with the sign of the rest.
func (i *instruction) extend(x int64) int64 { return x << (i.shift & 63) >> (i.shift & 63) }

func (f *frame) divisor(pc *instruction) int64 {
	y := *f.int(pc.c)
	if y == 0 {
		f.reach(pc)
		panic(run.ErrDivideByZero)
	}
	return y
}

// follow returns an offset from the pointer in a register.
func (f *frame) follow(pc *instruction, pointer, offset int32) unsafe.Pointer {
	p := *f.pointer(pointer)
	if p == nil {
		f.reach(pc)
		panic(run.ErrNilPointer)
	}
	return unsafe.Add(p, offset)
}

// sequence is how a slice and a string begin.
type sequence struct {
	data unsafe.Pointer
	len  int
}

// index returns the instruction's index, which must lie within length.
func (f *frame) index(pc *instruction, length int) int64 {
	i := *f.int(pc.c)
	if uint64(i) >= uint64(length) {
		f.reach(pc)
		panic(outOfRange{i, length})
	}
	return i
}

// outOfRange is what the machine panics with for an index. Explain gives it Go's words.
type outOfRange struct {
	index  int64
	length int
}

// Explain implements run.Activation.
func (s *stack) Explain(fault any) any {
	switch index, ok := fault.(outOfRange); {
	case !ok:
		return fault
	case s.top.pc.unsigned:
		return run.IndexFault(reflect.ValueOf(uint64(index.index)), index.length)
	default:
		return run.IndexFault(reflect.ValueOf(index.index), index.length)
	}
}

// element returns the instruction's element, of that size, in a sequence.
func (f *frame) element(pc *instruction, of unsafe.Pointer, size int64) unsafe.Pointer {
	return unsafe.Add((*sequence)(of).data, f.index(pc, (*sequence)(of).len)*size)
}

func (i *instruction) field(data unsafe.Pointer, index int64) unsafe.Pointer {
	return unsafe.Add(data, index*int64(i.d)+int64(i.e))
}

func (i *instruction) copyWords(to, from unsafe.Pointer) {
	for at, end, mask := int32(0), i.c*wordSize, i.f; at < end; at, mask = at+wordSize, mask>>1 {
		if mask&1 != 0 {
			*(*unsafe.Pointer)(unsafe.Add(to, at)) = *(*unsafe.Pointer)(unsafe.Add(from, at))
		} else {
			*(*uint64)(unsafe.Add(to, at)) = *(*uint64)(unsafe.Add(from, at))
		}
	}
}

// grow is opAppend for a slice that is full. It returns where to go on.
//
//go:noinline
func (f *frame) grow(pc *instruction) (*frame, *instruction) {
	f.reach(pc)
	*f.slice(pc.a) = (*rtype.Type)(pc.data).Grow(*f.slice(pc.b), int(pc.c))
	return f, pc.taken
}

// entry returns the place of an opLoadEntry or an opStoreEntry, or nil if the matrix has none.
func entry(m *blas64.General, i, j int64) *float64 {
	if m == nil || uint64(i) >= uint64(m.Rows) || uint64(j) >= uint64(m.Cols) {
		return nil
	}
	if at := uint64(i*int64(m.Stride) + j); at < uint64(len(m.Data)) {
		return &m.Data[at]
	}
	return nil
}
