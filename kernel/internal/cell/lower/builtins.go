package lower

import (
	"go/token"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/planted/planted/kernel/internal/cell/check"
	"github.com/planted/planted/kernel/internal/cell/form"
	"github.com/planted/planted/kernel/internal/cell/run"
	"github.com/planted/planted/kernel/internal/cell/split"
)

func builtinName(call *ssa.CallCommon) string {
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

// inlineBuiltin lowers the calls that need no function, and reports whether call is one.
func (l *lowering) inlineBuiltin(call *ssa.Call) bool {
	args := call.Call.Args
	switch name := builtinName(&call.Call); name {
	case "len", "cap":
		l.emit(form.Length{To: l.define(call), Of: l.contents(args[0]), Capacity: name == "cap"})
	case "ssa:deferstack":
		l.emit(form.Move{To: l.define(call), From: l.frame()})
	case "ssa:wrapnilchk":
		receiver := l.use(args[0]) // a parameter
		l.checkReceiver(receiver, call)
		l.emit(form.Move{To: l.define(call), From: receiver})
	case "append":
		listed, ok := l.plan.folded[args[1]].(*packed)
		if !ok {
			return false
		}
		l.operateAs(form.AppendElements{}, l.results(call), run.AppendElements, append(l.useAll(args[0]), l.useAll(listed.elements...)...))
	default:
		return false
	}
	return true
}

func isMust(call *ssa.CallCommon) bool {
	fn, ok := call.Value.(*ssa.Function)
	return ok && fn.Object() != nil && fn.Object().Name() == check.Must && fn.Object().Pkg().Path() == check.PreludePath
}

// inlineMust lowers must(value, err), and reports whether call is that.
func (l *lowering) inlineMust(call *ssa.Call) bool {
	if !isMust(&call.Call) {
		return false
	}
	listed, ok := l.plan.folded[call.Call.Args[1]].(*packed)
	if ok {
		err := l.use(listed.elements[0])
		l.failIf(err, token.NEQ, func(in, _ []reflect.Value) { run.Fail(in[0].Interface().(error)) })
		l.emit(form.Move{To: l.define(call), From: l.use(call.Call.Args[0])})
	}
	return ok
}

func (l *lowering) builtin(name string, args []ssa.Value) (run.Operation, []operand) {
	if builtins[name] == nil {
		panic(split.Error{At: l.here(), Message: "the built-in function " + name + " is not supported in cells"})
	}
	if name == "recover" {
		return builtins[name], []operand{l.frame()}
	}
	return builtins[name], l.useAll(args...)
}

var builtins = map[string]run.Operation{
	"append": run.Append, "clear": run.Clear, "close": run.Close, "copy": run.Copy, "delete": run.Delete,
	"complex": run.Complex, "imag": run.Imag, "real": run.Real, "max": run.Extreme(true), "min": run.Extreme(false),
	"panic": run.Raise, "recover": run.Recover, "print": run.Print(false), "println": run.Print(true),
}
