package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/planted/planted/kernel/internal/cell/form"
)

// fold finds the instructions of a block that can become part of their only user,
// so that `u.parent[i]` is one statement. That delays them, and so they pass
// nothing that could change their value or panic before them.
func (p *plan) fold(instructions []ssa.Instruction) {
	emittedAt := map[ssa.Value]int{} // of the instruction that could spell each value out
	// The first places after the present one where something may fail, and may write more than a number.
	failure, write := len(instructions), len(instructions)
	for i, instruction := range slices.Backward(instructions) {
		v, at := valueOf(instruction), i
		if user, wanted := emittedAt[v]; wanted && p.uses[v] == 1 {
			switch v.(type) {
			case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.UnOp:
				_, loads := v.(*ssa.UnOp) // of a slice or a string
				if (!loads || write >= user) && (!p.mayFail(instruction) || failure >= user) {
					at = user
				}
			case *ssa.Slice: // the elements of an append
				at = user
			default:
				if user == i+1 {
					at = user
				}
			}
		}
		if at != i {
			p.folded[v] = instruction
		}
		if part := spelledOutBy(instruction); part != nil {
			emittedAt[part] = at
		}
		if p.mayFail(instruction) {
			failure = min(failure, at)
		}
		if mayWrite(instruction) {
			failure = i
			if !storesNumber(instruction) {
				write = i
			}
		}
	}
}

func storesNumber(instruction ssa.Instruction) bool {
	store, ok := instruction.(*ssa.Store)
	if !ok {
		return false
	}
	basic, ok := store.Val.Type().Underlying().(*types.Basic)
	return ok && basic.Info()&(types.IsNumeric|types.IsBoolean) != 0
}

// spelledOutBy returns the operand that an instruction could compute itself, or nil.
func spelledOutBy(instruction ssa.Instruction) ssa.Value {
	switch i := instruction.(type) {
	case *ssa.If:
		if op, ok := i.Cond.(*ssa.BinOp); ok && form.Compares(op.Op) {
			return op
		}
	case *ssa.Call:
		switch name := builtinName(&i.Call); {
		case name == "append" || isMust(&i.Call):
			if slice, ok := i.Call.Args[1].(*ssa.Slice); ok && isArguments(slice.X) {
				return slice
			}
		case name == "len" || name == "cap":
			return loadedSequence(i.Call.Args[0])
		}
	case *ssa.Index:
		return loadedSequence(i.X)
	case *ssa.IndexAddr:
		if isSlice(i.X) {
			return loadedSequence(i.X)
		}
	case *ssa.UnOp:
		if i.Op != token.MUL {
			return nil
		}
	}
	switch address := addressOperand(instruction).(type) {
	case *ssa.FieldAddr, *ssa.IndexAddr:
		return address
	}
	return nil
}

// loadedSequence returns v if it is a slice or a string that is read from a variable, or nil.
func loadedSequence(v ssa.Value) ssa.Value {
	_, isString := v.Type().Underlying().(*types.Basic)
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL && (isString || isSlice(v)) {
		return v
	}
	return nil
}

// mayFail is exact enough for the instructions that do not write.
func (p *plan) mayFail(instruction ssa.Instruction) bool {
	switch i := instruction.(type) {
	case *ssa.UnOp:
		return i.Op == token.MUL && p.mayBeNil(i)
	case *ssa.FieldAddr:
		return p.mayBeNil(i)
	case *ssa.BinOp:
		basic, ok := i.X.Type().Underlying().(*types.Basic)
		return !ok || basic.Info()&types.IsInteger != 0 && slices.Contains([]token.Token{token.QUO, token.REM, token.SHL, token.SHR}, i.Op)
	case *ssa.IndexAddr:
		index, isConstant := i.Index.(*ssa.Const)
		array := arrayOf(i.X.Type())
		return !isConstant || array == nil || uint64(index.Int64()) >= uint64(array.Len()) || p.mayBeNil(i)
	case *ssa.Index, *ssa.Lookup:
		return true
	}
	return false
}

// mayWrite errs towards true.
func mayWrite(instruction ssa.Instruction) bool {
	switch i := instruction.(type) {
	case *ssa.BinOp, *ssa.Convert, *ssa.ChangeType, *ssa.Extract, *ssa.Field, *ssa.FieldAddr, *ssa.Index, *ssa.IndexAddr, *ssa.Lookup:
		return false
	case *ssa.UnOp:
		return i.Op == token.ARROW
	case *ssa.Call:
		return !slices.Contains([]string{"len", "cap", "min", "max"}, builtinName(&i.Call))
	}
	return true
}
