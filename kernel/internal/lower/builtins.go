package lower

import (
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/planted/planted/kernel/internal/run"
	"github.com/planted/planted/kernel/internal/split"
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
		l.emit("%s = %s(%s)", l.define(call), name, l.load(args[0]))
	case "ssa:deferstack":
		l.emit("%s = %s", l.define(call), frame)
	case "append":
		if !l.plan.folded[args[1]] {
			return false
		}
		l.operate(l.results(call), run.AppendElements, append(l.useAll(args[0]), l.useAll(l.appended.elements...)...))
	default:
		return false
	}
	return true
}

func (l *lowering) builtin(call *ssa.CallCommon) callee {
	args, results := l.useAll(call.Args...), l.tuple(call.Signature().Results())
	var operation run.Operation
	switch name := builtinName(call); name {
	case "recover":
		return callee{l.symbol(reflect.ValueOf((*run.Frame).Recover)), []operand{frame}, true}
	case "panic":
		return callee{l.symbol(reflect.ValueOf(run.Raise)), args, true}
	case "min", "max":
		operation = run.Extreme(name == "max")
	case "real", "imag", "complex":
		operation = run.ComplexPart(name, results[0])
	case "print", "println":
		operation = run.Print(name == "println")
	default:
		if operation = plainBuiltins[name]; operation == nil {
			panic(split.Error{At: l.link.Position(l.pos), Message: "the built-in function " + name + " is not supported in cells"})
		}
	}
	return callee{l.operation(operation, args, results), args, true}
}

var plainBuiltins = map[string]run.Operation{
	"append": run.Append, "clear": run.Clear, "close": run.Close, "copy": run.Copy, "delete": run.Delete,
	"ssa:wrapnilchk": run.NonNilReceiver,
}
