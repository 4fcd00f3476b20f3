package fast

import (
	"sync/atomic"
	"unsafe"

	"github.com/planted/planted/kernel/internal/cell/run"
)

// stack is a call that package run has made, with the calls that the machine makes within it.
type stack struct {
	machine   *run.Machine
	owner     *run.Frame
	root, top *frame
	entry     *instruction // of the root
	wrapper   bool         // the root is

	signals *atomic.Uint64
	seen    uint64 // the last of the signals that needs nothing more
	version uint64

	buckets map[*run.Slot]*bucket
	retired []*frame               // in use, though their buckets are gone
	recent  [recentBuckets]*bucket // by the slot's number
	counted int                    // the depth that the machine has been told of
}

const recentBuckets = 32

// bucket is a stack's frames for one function. They are used again, the last first.
type bucket struct {
	*function
	slot   *run.Slot
	idle   *frame
	frames []*frame
}

func newBucket(fn *function, slot *run.Slot) *bucket {
	return &bucket{function: fn, slot: slot}
}

func (b *bucket) grow(s *stack) *frame {
	f := b.newFrame()
	f.stack, f.bucket, f.pc = s, b, b.entry
	if b.owner != 0 {
		*f.pointer(b.owner) = unsafe.Pointer(s.owner)
	}
	if len(b.frames) > 0 {
		b.frames[len(b.frames)-1].deeper = f
	}
	b.idle, b.frames = f, append(b.frames, f)
	return f
}

// Activate implements run.Engine.
func (fn *function) Activate(owner *run.Frame) (run.Activation, run.Registers) {
	s := &stack{owner: owner, entry: fn.entry, machine: fn.machine, wrapper: fn.wrapper, signals: fn.machine.Signals(), seen: ^uint64(0), version: fn.machine.Version()}
	root := newBucket(fn, nil).grow(s)
	s.root, s.top = root, root
	return s, run.Registers{
		Captured: root.values(fn.captured), Parameters: root.values(fn.parameters), Results: root.values(fn.results), Indirect: fn.indirect,
	}
}

// Run implements run.Activation.
func (s *stack) Run() {
	if s.relays() {
		s.retire()
	}
	s.catchUp()
	s.root.execute()
	s.uncount()
}

// Unwind implements run.Activation.
func (s *stack) Unwind(visit func(run.Call)) {
	for f := s.top; f != nil; f = f.caller {
		visit(run.Call{Function: f.bucket.name, At: *f.pc.at})
		if f != s.root {
			f.clear()
			f.bucket.idle = f
		}
	}
	s.top = s.root
	s.uncount()
}

// Clear implements run.Activation.
func (s *stack) Clear() { s.root.clear() }

// relays reports whether the present call may stand between a panic and the function
// that could recover it. Package run has to see that function begin.
func (s *stack) relays() bool { return s.wrapper && s.top == s.root && s.machine.Recovering() }

func (s *stack) signalled() bool { return s.signals.Load() != s.seen }

// notice catches up with the signals. It must be called, if there are any, wherever
// another goroutine may have been heard from: after compiled code, and once in each round of a loop.
func (s *stack) notice() {
	if signals := s.signals.Load(); signals&run.Alerting == 0 {
		s.seen = signals
	}
	if version := s.machine.Version(); version != s.version {
		s.version = version
		s.retire()
	}
	s.machine.Returned()
}

// retire forgets the buckets, whose code and addresses may be out of date.
func (s *stack) retire() {
	var inUse []*frame
	for f := s.top; f != nil; f = f.caller {
		f.bucket.refresh(f)
		inUse = append(inUse, f)
	}
	s.retired, s.buckets = inUse, nil
	clear(s.recent[:])
}

func (s *stack) catchUp() {
	if s.signalled() {
		s.notice()
	}
}

// push takes f, which is its bucket's idle frame, for the call pc.
func (s *stack) push(f, caller *frame, pc *instruction) *frame {
	f.depth = caller.depth + 1
	link(&f.bucket.idle, f.deeper)
	link(&f.caller, caller)
	link(&f.resume, pc.next)
	link(&f.result, (*byte)(caller.at(pc.a)))
	link(&s.top, f)
	return f
}

// pop ends the call f, and returns where to go on.
func (s *stack) pop(f *frame) (*frame, *instruction) {
	link(&f.bucket.idle, f)
	link(&s.top, f.caller)
	return f.caller, f.resume
}

// resume returns where to go on after calling out.
func (s *stack) resume() (*frame, *instruction) { return s.top, s.top.pc.next }

// noticeAndResume is resume after compiled code.
//
//go:noinline
func (s *stack) noticeAndResume() (*frame, *instruction) {
	s.catchUp()
	return s.resume()
}

// prepare returns a bucket with an idle frame for the slot's latest code, or nil if
// package run has to make the call.
func (s *stack) prepare(slot *run.Slot) *bucket {
	s.catchUp()
	fn, ok := slot.Latest().Engine.(*function)
	if !ok || fn.needsFrame || s.relays() {
		return nil
	}
	b := s.buckets[slot]
	if b != nil && b.function != fn { // the signal is on its way
		s.retire()
		b = nil
	}
	if b == nil {
		if b = newBucket(fn, slot); s.buckets == nil {
			s.buckets = map[*run.Slot]*bucket{}
		}
		s.buckets[slot] = b
	}
	if b.idle == nil {
		s.count(s.top.depth)
		b.grow(s)
	}
	s.recent[slot.Number%recentBuckets] = b
	return b
}

// count holds the depth to the limit of recursion. Only a new frame can take it further than it has been.
func (s *stack) count(depth int) {
	const stride = 8
	if more := depth - s.counted; more >= stride {
		s.counted = depth
		s.machine.Descend(more)
	}
}

func (s *stack) uncount() {
	if s.counted > 0 {
		s.machine.Descend(-s.counted)
		s.counted = 0
	}
}
