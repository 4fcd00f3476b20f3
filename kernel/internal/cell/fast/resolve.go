package fast

import "slices"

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
