package lower

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// mayBeNil reports whether an instruction that follows a pointer has to check it.
func (p *plan) mayBeNil(instruction ssa.Instruction) bool {
	switch pointer := addressOperand(instruction).(type) {
	case *ssa.Alloc, *ssa.Global, *ssa.FieldAddr, *ssa.IndexAddr:
		return false
	case *ssa.FreeVar:
		return IsWrapper(pointer.Parent()) // a method value captures its receiver, not a variable
	}
	return !p.checked[instruction]
}

// findChecked marks the instructions whose pointer has been followed before. Folding
// may delay a check, but not past a write or the end of its block.
func (p *plan) findChecked() {
	const most = 4 // blocks to remember for each pointer
	followedIn := map[ssa.Value][]*ssa.BasicBlock{}
	for _, block := range p.blocks {
		var recent []ssa.Value
		if pointer := notNilIn(block); pointer != nil && len(followedIn[pointer]) < most {
			followedIn[pointer] = append(followedIn[pointer], block)
		}
		dominates := func(earlier *ssa.BasicBlock) bool { return earlier.Dominates(block) }
		for _, instruction := range p.instructions[block] {
			op, isOp := instruction.(*ssa.UnOp)
			if pointer := addressOperand(instruction); pointer != nil && (!isOp || op.Op == token.MUL) {
				if p.checked[instruction] = slices.ContainsFunc(followedIn[pointer], dominates); !p.checked[instruction] {
					recent = append(recent, pointer)
				}
			}
			if !mayWrite(instruction) { // the end of a block may
				continue
			}
			for _, pointer := range recent {
				if len(followedIn[pointer]) < most {
					followedIn[pointer] = append(followedIn[pointer], block)
				}
			}
			recent = recent[:0]
		}
	}
}

// notNilIn returns what the only way into a block has found not to be nil, if anything.
func notNilIn(block *ssa.BasicBlock) ssa.Value {
	if len(block.Preds) != 1 {
		return nil
	}
	from := block.Preds[0]
	branch, ok := from.Instrs[len(from.Instrs)-1].(*ssa.If)
	if !ok {
		return nil
	}
	if test, ok := branch.Cond.(*ssa.BinOp); ok && isNil(test.Y) && (test.Op == token.NEQ) == (block == from.Succs[0]) {
		return test.X
	}
	return nil
}
