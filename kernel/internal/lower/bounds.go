package lower

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/planted/planted/kernel/internal/run"
)

// checkedIndex returns the operand for an index into x, after checks that fail as
// Go's do. An array's length is given, and x is a slice or string if it is negative.
// Where a check is left out, reflect's own still guards the memory.
func (l *lowering) checkedIndex(at ssa.Instruction, x ssa.Value, sequence operand, index ssa.Value, arrayLength int) operand {
	if c, ok := index.(*ssa.Const); ok && nonNegative(c) && c.Uint64() < uint64(max(arrayLength, 0)) {
		return l.symbol(reflect.ValueOf(int(c.Int64())))
	}
	i := l.load(index)
	if i.typ != intType {
		converted := l.temporary(intType)
		l.emit("%s = %s(%s)", converted, l.typeName(intType), i)
		i = converted
	}
	low, high := !nonNegative(index), !belowLength(index, x, at.Block())
	if !low && !high {
		return i
	}
	length := l.symbol(reflect.ValueOf(arrayLength))
	if arrayLength < 0 {
		length = l.temporary(intType)
		l.emit("%s = len(%s)", length, sequence)
	}
	if low {
		l.failIf(fmt.Sprintf("%s < 0", i), run.OutOfRange, i, length)
	}
	if high {
		l.failIf(fmt.Sprintf("%s >= %s", i, length), run.OutOfRange, i, length)
	}
	return i
}

// nonNegative recognises constants, lengths and counters that only go up.
func nonNegative(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Const:
		return constant.Sign(v.Value) >= 0
	case *ssa.Call:
		return builtinName(&v.Call) == "len"
	case *ssa.BinOp:
		counter, ok := v.X.(*ssa.Phi)
		return ok && counter.Comment == "rangeindex" && v.Op == token.ADD
	case *ssa.Phi:
		for _, edge := range v.Edges {
			if step, ok := edge.(*ssa.BinOp); ok && step.Op == token.ADD && step.X == v && v.Type() == types.Typ[types.Int] {
				edge = step.Y
			}
			if c, ok := edge.(*ssa.Const); !ok || !nonNegative(c) {
				return false
			}
		}
		return true
	}
	return false
}

// belowLength reports whether block is only reached after index < len(x) has held.
func belowLength(index, x ssa.Value, block *ssa.BasicBlock) bool {
	for ; block != nil; block = block.Idom() {
		if len(block.Preds) != 1 || block.Preds[0].Succs[0] != block {
			continue
		}
		before := block.Preds[0].Instrs
		branch, ok := before[len(before)-1].(*ssa.If)
		if !ok {
			continue
		}
		if test, ok := branch.Cond.(*ssa.BinOp); ok && test.Op == token.LSS && test.X == index {
			if length, ok := test.Y.(*ssa.Call); ok && builtinName(&length.Call) == "len" && length.Call.Args[0] == x {
				return true
			}
		}
	}
	return false
}
