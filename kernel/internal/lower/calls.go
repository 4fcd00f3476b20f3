package lower

import (
	"context"
	"go/types"
	"reflect"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/planted/planted/kernel/internal/realize"
	"github.com/planted/planted/kernel/internal/run"
)

// calling lowers calls, go, defer and the making of closures.
func (l *lowering) calling(instruction ssa.Instruction) bool {
	switch i := instruction.(type) {
	case *ssa.Call:
		l.callNow(i)
	case *ssa.Go:
		callee := l.calleeForLater(&i.Call)
		l.operate(nil, l.machine.Go, append([]operand{callee.function}, callee.args...))
	case *ssa.Defer:
		callee, onto := l.calleeForLater(&i.Call), frame
		if i.DeferStack != nil {
			onto = l.use(i.DeferStack)
		}
		l.operate(nil, run.Defer(callee.compiled), append([]operand{onto, callee.function}, callee.args...))
	case *ssa.RunDefers: // the frame runs them after the return, and reads the results again
	case *ssa.MakeClosure:
		slot := l.link.Closure(i.Fn.(*ssa.Function))
		l.operate(l.results(i), slot.MakeClosure(l.typeOf(i.Type())), l.useAll(i.Bindings...))
	default:
		return false
	}
	return true
}

// callee is a function with its arguments, ready to be called now or later.
type callee struct {
	function operand
	args     []operand
	compiled bool
}

func (l *lowering) callee(call *ssa.CallCommon) callee {
	if builtinName(call) != "" {
		return l.builtin(call)
	}
	if call.IsInvoke() {
		args := l.useAll(append([]ssa.Value{call.Value}, call.Args...)...)
		invoke := run.Invoke(args[0].typ, call.Method.Name(), realize.Qualifier(call.Method))
		return callee{function: l.operation(invoke, args, l.tuple(call.Signature().Results())), args: args}
	}
	if static, ok := call.Value.(*ssa.Function); ok {
		function, compiled := l.link.Function(static)
		return callee{l.symbol(function), l.useAll(call.Args...), compiled}
	}
	return callee{function: l.use(call.Value), args: l.useAll(call.Args...)}
}

func (l *lowering) calleeForLater(call *ssa.CallCommon) callee {
	c := l.callee(call)
	if call.IsInvoke() { // Go finds the method at once
		l.failIf(c.args[0].name+" == nil", run.NilPointer)
	}
	return c
}

func (l *lowering) callNow(call *ssa.Call) {
	if l.inlineBuiltin(call) {
		return
	}
	c := l.callee(&call.Call)
	l.site(false)
	l.call(l.results(call), c.function, c.args)
	if c.compiled && mayCallBack(c.args) {
		l.poll() // its results are void if a callback was aborted
	}
}

// mayCallBack reports whether a compiled function could run a cell's code on goroutines
// of its own. One that takes a context answers an interrupt itself, and says what it kept.
func mayCallBack(args []operand) (may bool) {
	for _, arg := range args {
		if arg.typ == reflect.TypeFor[context.Context]() {
			return false
		}
		kind := arg.typ.Kind()
		may = may || kind == reflect.Func || kind == reflect.Struct || kind == reflect.Interface
	}
	return may
}

func (l *lowering) tuple(tuple *types.Tuple) (list []reflect.Type) {
	for v := range tuple.Variables() {
		list = append(list, l.typeOf(v.Type()))
	}
	return list
}

func typesOf(operands []operand) (list []reflect.Type) {
	for _, o := range operands {
		list = append(list, o.typ)
	}
	return list
}

// operation makes a function of an operation, for arguments like these.
func (l *lowering) operation(operation run.Operation, args []operand, results []reflect.Type) operand {
	return l.symbol(reflect.MakeFunc(reflect.FuncOf(typesOf(args), results, false), operation))
}

func (l *lowering) operate(results []operand, operation run.Operation, args []operand) {
	l.site(false)
	l.call(results, l.operation(operation, args, typesOf(results)), args)
}

func (l *lowering) call(results []operand, function operand, args []operand) {
	expression := function.name + "(" + join(args)
	if function.typ.IsVariadic() {
		expression += "..."
	}
	expression += ")"
	switch {
	case len(results) == 0:
		l.emit("%s", expression)
	case len(results) == 1 && results[0].typ.Kind() == reflect.Func:
		// yaegi replaces the register that takes a function by one that cannot be assigned.
		returned := l.reserve("returned", results[0].typ)
		l.emit("%s = %s\n%s = %s", returned, expression, results[0], returned)
	default:
		l.emit("%s = %s", join(results), expression)
	}
}

func join(operands []operand) string {
	names := make([]string, len(operands))
	for i, o := range operands {
		names[i] = o.name
	}
	return strings.Join(names, ", ")
}
