package lower

import (
	"go/token"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/planted/planted/kernel/internal/cell/form"
	"github.com/planted/planted/kernel/internal/cell/run"
)

// An interface calls a value's method through a wrapper that takes a pointer.
// Lowering the method in the wrapper's place saves one call of the two.

// unwrap returns the method, and the wrapper's check for nil, if fn does no more than
// follow a pointer to call a method that is part of the same unit. Otherwise it returns fn.
func unwrap(fn *ssa.Function) (*ssa.Function, *ssa.Call) {
	if !strings.HasPrefix(fn.Synthetic, "wrapper") || len(fn.Blocks) != 1 || len(fn.Blocks[0].Instrs) < 3 {
		return fn, nil
	}
	check, _ := fn.Blocks[0].Instrs[0].(*ssa.Call)
	_, loads := fn.Blocks[0].Instrs[1].(*ssa.UnOp)
	call, _ := fn.Blocks[0].Instrs[2].(*ssa.Call)
	if check == nil || builtinName(&check.Call) != "ssa:wrapnilchk" || !loads || call == nil {
		return fn, nil
	}
	if method := call.Call.StaticCallee(); method != nil && method.Blocks != nil && method.Synthetic == "" {
		return method, check
	}
	return fn, nil
}

// receiveThroughPointer makes the function take a pointer to its receiver.
func (l *lowering) receiveThroughPointer(check *ssa.Call) {
	pointer := l.fresh(l.typeOf(check.Type()))
	if !l.link.IsBoxed() {
		l.checkReceiver(pointer, check)
	}
	l.emit(form.Load{To: l.Parameters[0], From: pointeeOf(pointer)})
	l.Parameters[0] = pointer
}

func (l *lowering) checkReceiver(pointer operand, check *ssa.Call) {
	l.emitIf(form.Expression{X: pointer, Op: token.EQL, Y: form.Zero(pointer.Type)}, func() {
		l.emit(form.Operate{Operation: run.NilReceiver, In: []operand{pointer, l.use(check.Call.Args[2])}})
	})
}
