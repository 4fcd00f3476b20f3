package fast

import "slices"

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
	case !paired || i.op.copies() && i.a != selfOffset:
	case second.op&withPrelude == 0: // a copy goes on to a prelude, which then does nothing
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
