package lower

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/planted/planted/kernel/internal/cell/form"
	"github.com/planted/planted/kernel/internal/cell/run"
	"github.com/planted/planted/kernel/internal/cell/typekey"
)

// A frame of its own costs a function more than most do in all. It can go
// without, and make its deferred calls itself, if none of them can recover, and
// each return is sure which have been deferred. `defer mu.Unlock()` is like that.

// ownDefer is such a call, with its arguments in registers that nothing else writes.
type ownDefer struct {
	in   *ssa.BasicBlock
	call form.Operate
}

// leavesDefers reports whether fn has deferred calls that it cannot make itself.
func leavesDefers(fn *ssa.Function) bool {
	most := 8 // each return spells them out
	return fn.Recover != nil && anyInstruction(fn, func(instruction ssa.Instruction) bool {
		if d, ok := instruction.(*ssa.Defer); ok {
			most--
			return most < 0 || d.DeferStack != nil || mayRecover(&d.Call) || !isSureAtReturns(d.Block())
		}
		return callsBuiltin(instruction, "ssa:deferstack") // for the body of a range over a function
	})
}

func anyInstruction(fn *ssa.Function, accept func(ssa.Instruction) bool) bool {
	return slices.ContainsFunc(fn.Blocks, func(block *ssa.BasicBlock) bool { return slices.ContainsFunc(block.Instrs, accept) })
}

func callsBuiltin(instruction ssa.Instruction, name string) bool {
	call, ok := instruction.(ssa.CallInstruction)
	return ok && builtinName(call.Common()) == name
}

// mayRecover errs towards true. A cell's named function may be declared again.
func mayRecover(call *ssa.CallCommon) bool {
	switch fn := call.StaticCallee(); {
	case fn == nil:
		return builtinName(call) == "" || builtinName(call) == "recover"
	case fn.Parent() != nil:
		return anyInstruction(fn, func(i ssa.Instruction) bool { return callsBuiltin(i, "recover") })
	default:
		return IsWrapper(fn) || typekey.InNotebook(fn.Object())
	}
}

// isSureAtReturns reports whether block runs at most once, and before every return that it leads to.
func isSureAtReturns(block *ssa.BasicBlock) bool {
	seen := map[*ssa.BasicBlock]bool{}
	for waiting := slices.Clone(block.Succs); len(waiting) > 0; waiting = waiting[1:] {
		next := waiting[0]
		if _, returns := next.Instrs[len(next.Instrs)-1].(*ssa.Return); next == block || returns && !block.Dominates(next) {
			return false
		}
		if !seen[next] {
			seen[next], waiting = true, append(waiting, next.Succs...)
		}
	}
	return true
}

func (l *lowering) deferCall(d *ssa.Defer) {
	callee, meaning, args := l.calleeForLater(&d.Call)
	switch {
	case d.DeferStack != nil:
		l.operate(nil, run.Defer(callee), append(l.useAll(d.DeferStack), args...))
		return
	case l.plan.leavesDefers:
		l.operate(nil, run.Defer(callee), append([]operand{form.Frame}, args...))
		return
	}
	call := form.Operate{Operation: callee.Call, At: l.here(), Meaning: meaning}
	for _, arg := range args {
		call.In = append(call.In, l.fresh(arg.Type))
		l.move(call.In[len(call.In)-1], arg)
	}
	for _, t := range callee.Results {
		call.Out = append(call.Out, l.fresh(t))
	}
	l.operate(nil, run.DeferOwn(callee), append([]operand{form.Frame}, call.In...))
	l.defers = append(l.defers, ownDefer{d.Block(), call})
}

// runDefers makes the function's own deferred calls at the end of a block.
func (l *lowering) runDefers(block *ssa.BasicBlock) {
	for _, d := range slices.Backward(l.defers) {
		if d.in.Dominates(block) {
			l.operate(nil, run.BeginDeferred, []operand{form.Frame})
			l.emit(d.call)
			l.operate(nil, run.EndDeferred, []operand{form.Frame})
		}
	}
}
