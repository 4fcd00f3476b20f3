package link

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"github.com/planted/planted/kernel/internal/cell/check"
	"github.com/planted/planted/kernel/internal/cell/lower"
	"github.com/planted/planted/kernel/internal/cell/realize"
	"github.com/planted/planted/kernel/internal/cell/rewrite"
	"github.com/planted/planted/kernel/internal/cell/rtype"
	"github.com/planted/planted/kernel/internal/cell/run"
	"github.com/planted/planted/kernel/internal/cell/split"
	"github.com/planted/planted/kernel/internal/cell/typekey"
)

// linker is the lower.Linker for one unit. It is used with the session locked.
type linker struct {
	*Session
	unit   *check.Unit
	cell   *Cell // if the unit is a cell's statements
	boxed  bool  // if it is a method: see realize.Receiver
	main   *ssa.Package
	nested map[*ssa.Function]*run.Slot
}

// newLinker takes the unit through go/ssa. Of the methods of generic types, only those given are built.
func (s *Session) newLinker(unit *check.Unit, cell *Cell, methods ...*types.Selection) *linker {
	undo := rewrite.Apply(unit)
	defer undo()
	program := ssa.NewProgram(s.notebook.Sources.Files, ssa.InstantiateGenerics|ssa.BareInits)
	for _, obj := range unit.Info.Uses {
		if pkg := obj.Pkg(); pkg != nil && pkg != unit.Package && obj.Parent() == pkg.Scope() && isValue(obj) && program.Package(pkg) == nil {
			program.CreatePackage(pkg, nil, nil, false)
		}
	}
	lower.CountOverArrays(unit.Files, unit.Info)
	main := program.CreatePackage(unit.Package, unit.Files, unit.Info, false)
	main.Build()
	for _, method := range methods {
		program.MethodValue(method)
	}
	return &linker{Session: s, unit: unit, cell: cell, main: main, nested: map[*ssa.Function]*run.Slot{}}
}

func isValue(obj types.Object) bool {
	switch obj.(type) {
	case *types.Func, *types.Var:
		return true
	}
	return false
}

func (l *linker) Type(t types.Type) reflect.Type { return l.types.Of(t) }

func (l *linker) Position(pos token.Pos) split.Position { return l.notebook.Sources.Position(pos) }

func (l *linker) IsBoxed() bool { return l.boxed }

func (l *linker) Variable(global *ssa.Global) reflect.Value {
	obj := global.Object()
	t := reflect.PointerTo(l.Type(obj.Type()))
	if v := l.unit.Variable(obj); v != nil {
		return reflect.NewAt(t, unsafe.Pointer(&v.Storage))
	}
	address := l.symbol(obj).UnsafePointer()
	return reflect.NewAt(t, unsafe.Pointer(&address))
}

func (l *linker) symbol(obj types.Object) reflect.Value {
	value := l.notebook.Library.Value(obj)
	if !value.IsValid() {
		panic(fmt.Errorf("%s.%s is not compiled into this kernel", obj.Pkg().Path(), obj.Name()))
	}
	return value
}

func (l *linker) Function(fn *ssa.Function) (interpreted *run.Slot, compiled reflect.Value) {
	if fn.Parent() != nil || lower.IsWrapper(fn) {
		return l.Closure(fn), compiled
	}
	obj, receiver, t := fn.Object().(*types.Func), fn.Signature.Recv(), lower.Signature(fn, l)
	switch {
	case obj.Pkg().Path() == check.PreludePath:
		return nil, l.prelude(obj.Name(), t)
	case receiver != nil && typekey.InNotebook(obj):
		return l.methodSlot(realize.Receiver{Type: receiver.Type()}, obj), compiled
	case receiver == nil && (typekey.InNotebook(obj) || l.notebook.HasStandIn(obj.Origin())):
		return l.functionSlot(obj.Origin(), fn.TypeArgs(), fn.Signature), compiled
	}
	return nil, rtype.Reinterpret(l.compiledFunction(obj, t), t)
}

func (l *linker) compiledFunction(obj *types.Func, t reflect.Type) reflect.Value {
	if override := l.overrides[obj.FullName()]; override != nil {
		return reflect.ValueOf(override)
	}
	if obj.Signature().Recv() == nil {
		return l.symbol(obj)
	}
	method := rtype.CompiledMethod(t.In(0), obj.Name())
	if !method.IsValid() {
		panic(fmt.Errorf("the method %s is not compiled into this kernel", obj.FullName()))
	}
	return method
}
