package fast

import (
	"reflect"
	"slices"

	"github.com/planted/planted/kernel/internal/cell/rtype"
)

// The time goes in getting from one instruction to the next. This file links
// them into a graph, in which forward jumps are gone and neighbours have merged.

// resolve returns the first instruction.
func (a *assembler) resolve() *instruction {
	nodes := make([]*instruction, len(a.code)) // what to go on with at each place
	for at := range slices.Backward(a.code) {
		i := &a.code[at]
		switch nodes[at] = i; i.op {
		case opLoop:
			if a.labels[i.d] > at {
				nodes[at], *i = nodes[a.labels[i.d]], instruction{op: opReturn}
			}
		case opReturn:
		case opAppend:
			i.next, i.taken = nodes[at+1], nodes[at+1]
		case opAppendWord, opLoadEntry, opStoreEntry: // the next one is for their rare cases
			i.next, i.taken = nodes[at+2], nodes[at+1]
		default:
			if i.op.branches() {
				i.taken, i.next = nodes[a.labels[i.d]], nodes[a.labels[i.e]]
			} else {
				i.next = nodes[at+1]
			}
		}
	}
	closeLoop := func(i *instruction) {
		if i.op == opLoop {
			i.next = nodes[a.labels[i.d]]
		}
	}
	for _, pass := range []func(*instruction){a.quickReturn, a.pair, closeLoop, a.mergeTestWithLoop, a.mergeLoopWithTest, a.lead} {
		for at := range slices.Backward(a.code) {
			pass(&a.code[at])
		}
	}
	return nodes[0]
}

// When two instructions merge, the first takes on the work of the second, which stays for whatever else leads to it.

// absorb makes i an instruction with the opcode op and the fields of the next.
func (i *instruction) absorb(op opcode) {
	first := *i
	*i = *first.next
	if i.op = op; op&withPrelude == 0 {
		i.first = &first
	}
}

// pair merges the neighbours that have an opcode of their own.
func (a *assembler) pair(i *instruction) {
	second := i.next
	if second == nil {
		return
	}
	switch spare := i.op == opAddressField && i.a == a.spares[pointerType] && second.b == i.a; { // nothing else reads that
	case spare && second.op == opLoadElement:
		i.e += second.f
		i.absorb(opLoadInRow)
	case spare && second.op == opStoreElement:
		i.e += second.f
		i.absorb(opStoreInRow)
	case i.op == opLoadElement8 && i.brief && second.op == opIfTrue && second.b == i.a:
		i.absorb(opIfElement)
	case i.op == opLoad8 && i.brief && second.op == opIfTrue && second.b == i.a:
		i.absorb(opIfByte)
	case i.op == opStep && second.op == opIfTrue:
		i.op, i.b, i.next, i.taken = opIfStep, second.b, second.next, second.taken
	case second.op.returns() && second.taken == nil && len(a.fn.results) == 1:
		returnFromSource(i, a.fn.results[0])
	}
}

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
	case i.op < opCopyPointer || i.op > opCopyWords || i.a != selfOffset || i.b != selfOffset || i.d != result.at || i.c*wordSize != room(result.typ):
		return
	}
	*i = *copied.next
	i.b, i.taken = i.b+from-result.at, &copied
}

// lead makes i the lead of the next instruction, if that has a case for it.
func (a *assembler) lead(i *instruction) {
	second := i.next
	if second == nil {
		return
	}
	both, paired := pairs[[2]opcode{i.op, second.op &^ withPrelude}]
	switch p, isPrelude := a.asPrelude(i); {
	case i.op == opAdd && second.op&^withPrelude == opLoopIfLess && !a.counts(second) && (second.op == opLoopIfLess || second.prelude.ignores(i)):
		counter := *i
		i.absorb(second.op)
		i.a, i.d, i.e = counter.a, counter.b, counter.c
	case i.op == opLoad && i.sure && i.brief && second.op&withPrelude != 0 && second.prelude.addsTo(i.a): // n++, where n is no register
		p.to, p.plus = second.prelude.to, second.prelude.plus
		i.absorb(second.op)
		i.prelude = p
	case isPrelude && slices.Contains(takesPrelude, second.op):
		i.absorb(second.op | withPrelude)
		i.prelude = p
	case !paired || i.op >= opCopyPointer && i.a != selfOffset:
	case second.op&withPrelude == 0:
		i.absorb(both)
		i.prelude = prelude{a.unused(), selfOffset, a.word(0), a.word(0)}
	case i.op == opCopyPointer:
		i.absorb(both)
	}
}

func (a *assembler) asPrelude(i *instruction) (prelude, bool) {
	switch {
	case i.op == opMove:
		return prelude{i.a, selfOffset, i.b, a.word(0)}, true
	case i.op == opAdd:
		return prelude{i.a, selfOffset, i.b, i.c}, true
	case i.op == opLoad && i.sure:
		return prelude{i.a, i.b, i.e, a.word(0)}, true
	}
	return prelude{}, false
}

func (p prelude) addsTo(register int32) bool {
	return p.pointer == selfOffset && p.offset == register && p.plus != register
}

// ignores reports whether p can go before an addition that it follows.
func (p prelude) ignores(add *instruction) bool {
	return !slices.Contains([]int32{add.a, add.b, add.c}, p.to) && p.plus != add.a && (p.pointer != selfOffset || p.offset != add.a)
}

var loopTests = map[opcode]opcode{opIfLess: opLoopIfLess, opIfEqual: opLoopIfEqual, opLoopIfLess: opLoopIfLess, opLoopIfEqual: opLoopIfEqual}

// asLoop returns a test as the end of a loop, if it can be that, with an addition that has no use yet.
func (a *assembler) asLoop(test, loop *instruction) (merged instruction, ok bool) {
	merged = *test
	merged.op, ok = loopTests[test.op]
	merged.site, merged.a, merged.d, merged.e = loop.site, a.unused(), a.word(0), a.word(0)
	return merged, ok && (test.op != opLoopIfLess || !a.counts(test))
}

func (a *assembler) counts(loop *instruction) bool { return loop.a != a.unused() }

// unused returns a register that nothing reads.
func (a *assembler) unused() int32 { return a.spare(reflect.TypeFor[uintptr]()) }

// mergeTestWithLoop serves a loop with its test at the end.
func (a *assembler) mergeTestWithLoop(test *instruction) {
	for _, edge := range []**instruction{&test.taken, &test.next} {
		if loop := *edge; test.op == opIfLess && loop.op == opLoop {
			*edge = loop.next
			*test, _ = a.asLoop(test, loop)
		}
	}
}

// mergeLoopWithTest serves one with its test at the start, which may have to add or load something first.
func (a *assembler) mergeLoopWithTest(loop *instruction) {
	if loop.op != opLoop {
		return
	}
	head, test := *loop.next, loop.next
	p, isPrelude := a.asPrelude(&head)
	if isPrelude {
		test = head.next
	}
	merged, ok := a.asLoop(test, loop)
	switch {
	case !ok:
		return
	case head.op == opAdd && merged.op == opLoopIfLess:
		merged.a, merged.d, merged.e = head.a, head.b, head.c
	case isPrelude:
		merged.op, merged.prelude = merged.op|withPrelude, p
	}
	*loop = merged
}
