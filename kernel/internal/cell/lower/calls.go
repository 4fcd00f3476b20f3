package lower

import (
	"context"
	"fmt"
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/planted/planted/kernel/internal/cell/form"
	"github.com/planted/planted/kernel/internal/cell/realize"
	"github.com/planted/planted/kernel/internal/cell/run"
)

// calling lowers calls, go, defer and the making of closures.
func (l *lowering) calling(instruction ssa.Instruction) bool {
	switch i := instruction.(type) {
	case *ssa.Call:
		l.callNow(i)
	case *ssa.Go:
		callee, _, args := l.calleeForLater(&i.Call)
		l.operate(nil, l.machine.Go(callee), args)
	case *ssa.Defer:
		l.deferCall(i)
	case *ssa.RunDefers:
		l.runDefers(i.Block())
	case *ssa.MakeClosure:
		l.makeClosure(i)
	default:
		return false
	}
	return true
}

func (l *lowering) makeClosure(closure *ssa.MakeClosure) {
	fn, captured := closure.Fn.(*ssa.Function), l.useAll(closure.Bindings...)
	var pointers []reflect.Type
	for i, binding := range captured {
		if IsWrapper(fn) { // a method value gets a copy of its receiver
			captured[i] = l.temporary(reflect.PointerTo(binding.Type))
			l.emit(form.New{To: captured[i]})
			l.emit(form.Store{To: pointeeOf(captured[i]), From: binding})
		}
		pointers = append(pointers, captured[i].Type)
	}
	literal := l.link.Closure(fn).Literal(l.typeOf(closure.Type()), pointers...)
	l.operateAs(form.MakeClosure{Literal: literal}, l.results(closure), literal.MakeClosure, captured)
}

func (l *lowering) callee(call *ssa.CallCommon) (callee run.Callee, meaning form.Meaning, args []operand) {
	callee.Results = l.tuple(call.Signature().Results())
	switch target := call.Value.(type) {
	case *ssa.Builtin:
		callee.Call, args = l.builtin(target.Name(), call.Args)
		callee.Compiled, meaning = true, form.Builtin{Name: target.Name()}
	case *ssa.Function:
		if interpreted, compiled := l.link.Function(target); interpreted != nil {
			callee.Call, meaning = interpreted.Call, form.Call{Slot: interpreted}
		} else {
			callee.Call, callee.Compiled, meaning = run.CallCompiled(compiled), true, form.CallCompiled{Function: compiled}
		}
		args = l.useAll(call.Args...)
	default:
		args = append(l.useAll(target), l.useAll(call.Args...)...)
		if call.IsInvoke() {
			method := methodNumber(args[0].Type, call.Method)
			callee.Call, meaning = run.Invoke(args[0].Type, method), form.Invoke{Method: method}
		} else {
			callee.Call, meaning = run.CallValue(args[0].Type), form.CallValue{}
		}
	}
	return callee, meaning, args
}

func methodNumber(iface reflect.Type, wanted *types.Func) int {
	for method := range iface.Methods() {
		if method.Name == wanted.Name() && method.PkgPath == realize.Qualifier(wanted) {
			return method.Index
		}
	}
	panic(fmt.Errorf("%v has no method %s at run time", iface, wanted.Name()))
}

func (l *lowering) calleeForLater(call *ssa.CallCommon) (run.Callee, form.Meaning, []operand) {
	callee, meaning, args := l.callee(call)
	if call.IsInvoke() { // Go finds the method at once
		l.failIf(args[0], token.EQL, run.NilPointer)
	}
	return callee, meaning, args
}

func (l *lowering) callNow(call *ssa.Call) {
	if l.inlineBuiltin(call) || l.inlineMust(call) {
		return
	}
	callee, meaning, args := l.callee(&call.Call)
	l.operateAs(meaning, l.results(call), callee.Call, args)
	if callee.Compiled && mayCallBack(args) {
		l.emit(form.Poll{At: l.here()}) // its results are void if a callback was aborted
	}
}

// mayCallBack reports whether a compiled function could run a cell's code on goroutines
// of its own. One that takes a context answers an interrupt itself, and says what it kept.
func mayCallBack(args []operand) (may bool) {
	for _, arg := range args {
		if arg.Type == reflect.TypeFor[context.Context]() {
			return false
		}
		kind := arg.Type.Kind()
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
