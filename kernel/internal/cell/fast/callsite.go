package fast

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/planted/planted/kernel/internal/cell/rtype"
	"github.com/planted/planted/kernel/internal/cell/run"
)

// callSite is a call, prepared for each kind of function that it may reach.
type callSite struct {
	general *trap

	// For a cell's function that the machine can enter itself:
	slot       *run.Slot // if it is always the same
	rest       []group   // of the arguments
	capturedAt int32
	results    transfer

	// For a compiled one:
	compiled *rtype.Call // nil if it needs reflection
	function unsafe.Pointer

	// For one that is found at run time:
	shape  run.Shape
	method int
}

func (i *instruction) call() *callSite { return (*callSite)(i.data) }

// callee is a register in which a call remembers what it reached last.
type callee struct {
	frame   *frame
	entry   *instruction
	methods unsafe.Pointer // the first word of the interface value, if it called a method of one
}

func (f *frame) callee(pc *instruction) *callee { return (*callee)(f.at(pc.d)) }

func (c *callee) isReady() bool { return c.frame.bucket.idle == c.frame }

// noFrame is never ready, and spares each call a test for nil.
var noFrame = frame{bucket: &bucket{}}

// transfer is the words that pass between two frames.
type transfer struct{ scalars, pointers []passage }

type passage struct{ to, from int32 }

func (t *transfer) add(typ reflect.Type, to, from int32) {
	pointers := rtype.PointerOffsets(typ, 0)
	for offset := int32(0); offset < room(typ); offset += wordSize {
		if word := (passage{to + offset, from + offset}); slices.Contains(pointers, uintptr(offset)) {
			t.pointers = append(t.pointers, word)
		} else {
			t.scalars = append(t.scalars, word)
		}
	}
}

// copy takes the words from shift bytes further on.
func (t *transfer) copy(to, from *frame, shift int32) {
	for _, word := range t.scalars {
		*to.int(word.to) = *from.int(word.from + shift)
	}
	for _, word := range t.pointers {
		*to.pointer(word.to) = *from.pointer(word.from + shift)
	}
}

// A call lends its arguments a word at a time. They pass unseen by the collector, which is safe as
// they replace no pointer, and as the caller keeps its own until the call is over.

// group is the offsets of some words. A frame has room for whole groups of parameters, and
// for at least one of those and one of captured variables, so most calls need no loop.
type group [run.FewCaptured]int32

const groupSize = int32(len(group{})) * wordSize

// padded returns the room that a frame has for so many bytes.
func padded(size int32) int32 { return max((size+groupSize-1)/groupSize, 1) * groupSize }

func (g *group) lend(to *[len(group{})]int64, from *frame) {
	to[0], to[1], to[2], to[3] = *from.int(g[0]), *from.int(g[1]), *from.int(g[2]), *from.int(g[3])
}

// lendCaptured passes what a closure has captured, which the caller keeps too.
func lendCaptured(to *[len(group{})]int64, closure *run.Closure) {
	from := (*[len(group{})]int64)(unsafe.Pointer(&closure.Few))
	to[0], to[1], to[2], to[3] = from[0], from[1], from[2], from[3]
}

func (f *frame) words(at int32) *[len(group{})]int64 { return (*[len(group{})]int64)(f.at(at)) }

// lendRest finishes the wide call that has just begun in f, and returns where to go on.
//
//go:noinline
func (f *frame) lendRest(entry *instruction) (*frame, *instruction) {
	at, rest := headSize, f.caller.pc.call().rest
	for i := range rest {
		at += groupSize
		rest[i].lend(f.words(at), f.caller)
	}
	return f, entry
}

// call makes the call that f has reached, which is of the slot, and returns where to go on.
func (f *frame) call(slot *run.Slot, captured []unsafe.Pointer) (*frame, *instruction) {
	s, site := f.stack, f.pc.call()
	b := s.recent[slot.Number%recentBuckets]
	if b == nil || b.slot != slot || b.idle == nil || s.signalled() {
		if b = s.prepare(slot); b == nil {
			site.general.run(f)
			return s.noticeAndResume()
		}
	}
	callee := s.push(b.idle, f, f.pc)
	link(&f.callee(f.pc).frame, callee)
	link(&f.callee(f.pc).entry, b.entry)
	f.pc.group.lend(callee.words(headSize), f)
	for i, variable := range captured { // the caller keeps the closure
		*callee.uint(site.capturedAt + int32(i)*wordSize) = uint64(uintptr(variable))
	}
	return callee.lendRest(b.entry)
}

// callValue is call for a function value, which may be compiled.
func (f *frame) callValue(site *callSite, function unsafe.Pointer) (*frame, *instruction) {
	switch closure := site.shape.Closure(function); {
	case closure != nil:
		return f.call(closure.Slot, closure.Captured)
	case site.compiled != nil:
		site.compiled.Make(function, unsafe.Pointer(f))
	default:
		site.general.run(f)
	}
	f.stack.catchUp()
	return f, f.pc.next
}

// invoke is call for an interface's method.
func (f *frame) invoke(site *callSite) (*frame, *instruction) {
	pc := f.pc
	methods := f.follow(pc, pc.b, 0)
	callee, next := f.callValue(site, rtype.MethodOf(methods, site.method))
	if callee != f {
		f.callee(pc).methods = methods
	}
	return callee, next
}
