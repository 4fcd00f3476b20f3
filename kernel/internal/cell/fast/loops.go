package fast

// A jump backwards merges with the loop's test, and with the addition before that.

var loopTests = map[opcode]opcode{opIfLess: opLoopIfLess, opIfEqual: opLoopIfEqual, opLoopIfLess: opLoopIfLess, opLoopIfEqual: opLoopIfEqual}

// asLoop returns a test as the end of a loop, if it can be that, with an addition that has no use yet.
func (a *assembler) asLoop(test, loop *instruction) (merged instruction, ok bool) {
	merged = *test
	merged.op, ok = loopTests[test.op]
	merged.site, merged.a, merged.d, merged.e = loop.site, a.unused(), a.word(0), a.word(0)
	return merged, ok && (test.op != opLoopIfLess || !a.counts(test))
}

func (a *assembler) counts(loop *instruction) bool { return loop.a != a.unused() }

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
