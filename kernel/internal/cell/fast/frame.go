package fast

import (
	"reflect"
	"unsafe"

	"github.com/planted/planted/kernel/internal/cell/rtype"
	"github.com/planted/planted/kernel/internal/cell/run"
)

// frame is the head of a call's block of registers. Frames are on the heap, and never move.
type frame struct {
	self   *frame       // so that a register can be reached as memory is
	pc     *instruction // the last that could fail or call
	caller *frame       // nil if package run made the call
	bucket *bucket
	resume *instruction // of the caller
	result *byte        // the caller's register for the first
	deeper *frame       // serves the same function while this one is in use
	stack  *stack
	depth  int
	// operands holds, by trap, its operands and then its results, once it has run.
	operands [][]reflect.Value
}

const (
	selfOffset = int32(unsafe.Offsetof(frame{}.self))
	headSize   = int32(unsafe.Sizeof(frame{}))
	wordSize   = rtype.WordSize
)

// link sets a pointer without telling the collector, which would cost a jump. It is for
// pointers to frames and instructions, as their buckets keep those alive.
func link[T any](at **T, to *T) { *(*uintptr)(unsafe.Pointer(at)) = uintptr(unsafe.Pointer(to)) }

// reach notes the instruction that is about to fail or call.
func (f *frame) reach(pc *instruction) { link(&f.pc, pc) }

// poll catches up with the signals, and stops the goroutine if its cell was stopped. It returns where to go on.
func (f *frame) poll(pc, next *instruction) (*frame, *instruction) {
	f.reach(pc)
	if f.stack.notice(); f.stack.signals.Load()&run.Alerting != 0 {
		f.stack.machine.Poll()
	}
	return f, next
}

func (f *frame) at(offset int32) unsafe.Pointer       { return unsafe.Add(unsafe.Pointer(f), offset) }
func (f *frame) int(offset int32) *int64              { return (*int64)(unsafe.Add(unsafe.Pointer(f), offset)) }
func (f *frame) uint(offset int32) *uint64            { return (*uint64)(f.at(offset)) }
func (f *frame) float(offset int32) *float64          { return (*float64)(f.at(offset)) }
func (f *frame) pointer(offset int32) *unsafe.Pointer { return (*unsafe.Pointer)(f.at(offset)) }
func (f *frame) slice(offset int32) *rtype.Slice      { return (*rtype.Slice)(f.at(offset)) }

// get returns a register of any type. Generic code converts for itself, as Go would not inline this there.
func get[T any](f *frame, offset int32) *T { return (*T)(f.at(offset)) }

func (f *frame) value(r register) reflect.Value { return reflect.NewAt(r.typ, f.at(r.at)).Elem() }

func (f *frame) values(registers []register) (values []reflect.Value) {
	for _, r := range registers {
		values = append(values, f.value(r))
	}
	return values
}

// clear lets go of what the registers refer to.
func (f *frame) clear() {
	for _, offset := range f.bucket.references {
		*f.pointer(offset) = nil
	}
}
