package lower

import "golang.org/x/tools/go/ssa"

// In `s.xs[i] += y` go/ssa loads s.xs once and indexes it twice, so the load cannot be
// folded, and the slice is copied to a register. This file gives the store a load of its own.

func reloadForStores(instructions []ssa.Instruction) (out []ssa.Instruction) {
	indexings := map[ssa.Value]int{} // of each slice that has been loaded since the last write
	for _, instruction := range instructions {
		switch i := instruction.(type) {
		case *ssa.UnOp:
			if loadedSequence(i) != nil && isFixed(i.X) {
				indexings[i] = 0
			}
		case *ssa.IndexAddr:
			if _, current := indexings[i.X]; current {
				indexings[i.X]++
			}
		case *ssa.Store:
			if element, ok := i.Addr.(*ssa.IndexAddr); ok && indexings[element.X] > 1 && out[len(out)-1] == element && len(*element.Referrers()) == 1 {
				load, element, store := *element.X.(*ssa.UnOp), *element, *i
				load.X, out = repeatAddress(load.X, i.Block(), out[:len(out)-1])
				element.X, store.Addr = &load, &element
				out, instruction = append(out, &load, &element), &store
			}
		}
		if out = append(out, instruction); mayWrite(instruction) {
			clear(indexings)
		}
	}
	return out
}

// isFixed reports whether an address takes no index to find.
func isFixed(address ssa.Value) bool {
	if field, ok := address.(*ssa.FieldAddr); ok {
		return isFixed(field.X)
	}
	_, indexed := address.(*ssa.IndexAddr)
	return !indexed
}

// repeatAddress appends copies of the block's instructions that find an address.
func repeatAddress(address ssa.Value, block *ssa.BasicBlock, instructions []ssa.Instruction) (ssa.Value, []ssa.Instruction) {
	field, ok := address.(*ssa.FieldAddr)
	if !ok || field.Block() != block {
		return address, instructions
	}
	again := *field
	again.X, instructions = repeatAddress(field.X, block, instructions)
	return &again, append(instructions, &again)
}
