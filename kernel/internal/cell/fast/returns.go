package fast

import (
	"reflect"

	"github.com/planted/planted/kernel/internal/cell/rtype"
)

// quickReturn gives a return its opcode. The quick ones serve a function with a word of results, and a group of references.
func (a *assembler) quickReturn(i *instruction) {
	results := a.fn.results
	if i.op != opReturn || len(a.references) > len(i.group) || len(results) > 1 || len(results) == 1 && room(results[0].typ) != wordSize {
		return
	}
	i.op, i.a, i.group = opReturnWord, a.unused(), group{a.unused(), a.unused(), a.unused(), a.unused()}
	copy(i.group[:], a.references)
	for _, result := range results {
		if i.a = result.at; result.typ.Kind() == reflect.Bool {
			i.op = opReturnTruth
		} else if rtype.HasPointers(result.typ) {
			i.op = opReturnPointer
		}
	}
	i.b = i.a
}

// returnFromSource saves i, if it copies a function's only result to its register for the return that follows.
func returnFromSource(i *instruction, result register) {
	copied, from := *i, i.e
	switch {
	case i.op == opMove && i.a == result.at && room(result.typ) == wordSize:
		from = i.b
	case !i.op.copies() || i.a != selfOffset || i.b != selfOffset || i.d != result.at || i.c*wordSize != room(result.typ):
		return
	}
	*i = *copied.next
	i.b, i.taken = i.b+from-result.at, &copied
}

// leave is opReturn within the machine.
//
//go:noinline
func (f *frame) leave(pc *instruction) (*frame, *instruction) {
	f.caller.pc.call().results.copy(f.caller, f, pc.b)
	for _, at := range f.bucket.references {
		*f.uint(at) = 0 // as forget does
	}
	return f.stack.pop(f)
}

// forget is clear for a call within the machine, unseen by the collector. That is safe as Go's write barrier
// shows it each pointer that is stored anywhere, and as compiled code has returned from those that it was given.
func (f *frame) forget(references *group) {
	*f.int(references[0]), *f.int(references[1]), *f.int(references[2]), *f.int(references[3]) = 0, 0, 0, 0
}
