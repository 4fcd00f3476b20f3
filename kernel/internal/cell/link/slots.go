package link

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/planted/planted/kernel/internal/cell/check"
	"github.com/planted/planted/kernel/internal/cell/realize"
	"github.com/planted/planted/kernel/internal/cell/run"
	"github.com/planted/planted/kernel/internal/cell/typekey"
)

// compiled is a function's code, and what it rests on.
type compiled struct {
	code         *run.Code
	dependencies check.Dependencies
}

// newSlot returns a slot that keeps its code for as long as that is current, and
// otherwise calls recompile. The subject names the function in an error.
func (s *Session) newSlot(subject string, have compiled, recompile func() (compiled, error)) *run.Slot {
	return s.machine.NewSlot(func() (code *run.Code, err error) {
		err = s.compile(func() (err error) {
			if have.code == nil || !s.notebook.Current(have.dependencies) {
				have, err = recompile()
			}
			code = have.code
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%s cannot run with the latest definitions: %w", subject, err)
		}
		return code, nil
	})
}

var errOtherType = errors.New("its type has changed since this function value was made; run the cell that made the value again")

// loadAs lowers fn, provided that it still has the signature that its callers expect.
func (l *linker) loadAs(fn *ssa.Function, signature string) (compiled, error) {
	if typekey.Layout(fn.Signature) != signature {
		return compiled{}, errOtherType
	}
	l.nameLocalTypes(fn)
	return compiled{l.load(fn), l.unit.Dependencies}, nil
}

// functionSlot returns the one slot for a function of this name, type arguments and type.
func (s *Session) functionSlot(obj *types.Func, typeArgs []types.Type, signature *types.Signature) *run.Slot {
	expected := typekey.Layout(signature)
	key := obj.FullName() + " " + expected
	for _, arg := range typeArgs {
		key += " " + typekey.Layout(arg)
	}
	if s.slots[key] == nil {
		s.slots[key] = s.newSlot(obj.Name(), compiled{}, func() (compiled, error) {
			unit, err := s.notebook.Function(obj, typeArgs)
			if err != nil {
				return compiled{}, err
			}
			l := s.newLinker(unit, nil)
			return l.loadAs(l.entryValue(), expected)
		})
		s.slots[key].Origin = s.functionOrigin(obj, typeArgs)
	}
	return s.slots[key]
}

// entryValue returns the function that check.Entry returns.
func (l *linker) entryValue() *ssa.Function {
	entry := l.main.Func(check.Entry)
	if len(entry.AnonFuncs) > 0 {
		return entry.AnonFuncs[0]
	}
	instructions := entry.Blocks[0].Instrs
	return instructions[len(instructions)-1].(*ssa.Return).Results[0].(*ssa.MakeInterface).X.(*ssa.Function)
}

// methodSlot returns the one slot for a method in the method set of receiver, declared or promoted.
func (s *Session) methodSlot(receiver realize.Receiver, method *types.Func) *run.Slot {
	expected := typekey.Layout(method.Type())
	key := fmt.Sprintln(typekey.Layout(receiver.Type), receiver.Boxed, method.Id(), expected)
	if s.slots[key] == nil {
		s.slots[key] = s.newSlot("the method "+method.Name(), compiled{}, func() (compiled, error) {
			unit, latest, err := s.notebook.Type(receiver.Type, method.Name())
			if err != nil {
				return compiled{}, err
			}
			selection, err := lookUpMethod(latest, receiver.Boxed, method)
			if err != nil {
				return compiled{}, err
			}
			l := s.newLinker(unit, nil, selection)
			l.boxed = receiver.Boxed
			fn := l.main.Prog.MethodValue(selection)
			if fn.Blocks == nil {
				return compiled{}, fmt.Errorf("the value has the type %v as it was before it was redefined; run the cell that made it again", latest)
			}
			return l.loadAs(fn, expected)
		})
		s.slots[key].Origin = s.methodOrigin(method, receiver.Type, false)
	}
	return s.slots[key]
}

func lookUpMethod(receiver types.Type, boxed bool, method *types.Func) (*types.Selection, error) {
	in := func(t types.Type) *types.Selection { return types.NewMethodSet(t).Lookup(method.Pkg(), method.Name()) }
	holder := receiver
	if boxed {
		holder = receiver.(*types.Pointer).Elem()
	}
	switch {
	case in(holder) != nil:
		return in(receiver), nil
	case in(types.NewPointer(holder)) != nil:
		return nil, fmt.Errorf("it now takes a pointer, and this is a %v; run the cell that made the value again", holder)
	}
	return nil, fmt.Errorf("%v no longer has it", holder)
}

// Closure lowers a function that is part of the unit's own code.
func (l *linker) Closure(fn *ssa.Function) *run.Slot {
	if l.nested[fn] != nil {
		return l.nested[fn]
	}
	code := l.load(fn)
	if syntax, ok := fn.Syntax().(*ast.FuncLit); ok {
		literal := l.unit.Literal(syntax, capturedBy(fn), typeArguments(fn))
		l.nested[fn] = l.literalSlot(code, literal, closureKey(fn))
		l.nested[fn].Origin = &origin{session: l.Session, literal: literal}
	} else { // a wrapper or the body of a loop, which needs no definition that its function does not
		l.nested[fn] = l.machine.NewSlot(func() (*run.Code, error) { return code, nil })
		l.nested[fn].Origin = l.wrapperOrigin(fn)
	}
	return l.nested[fn]
}

// literalSlot is separate from Closure so that the slot does not keep the unit alive.
func (s *Session) literalSlot(code *run.Code, literal *check.Literal, expected []string) *run.Slot {
	return s.newSlot("a function literal", compiled{code, literal.Dependencies}, func() (compiled, error) {
		unit, err := s.notebook.Recheck(literal)
		if err != nil {
			return compiled{}, err
		}
		l := s.newLinker(unit, nil)
		if fn := l.entryValue(); slices.Equal(closureKey(fn), expected) {
			return compiled{l.load(fn), unit.Dependencies}, nil
		}
		return compiled{}, errOtherType
	})
}

func capturedBy(fn *ssa.Function) (variables []*types.Var) {
	for _, v := range fn.FreeVars {
		variables = append(variables, types.NewVar(token.NoPos, nil, v.Name(), v.Type().(*types.Pointer).Elem()))
	}
	return variables
}

// closureKey is equal for closures that can be called alike and capture alike.
func closureKey(fn *ssa.Function) []string {
	key := []string{typekey.Layout(fn.Signature)}
	for _, v := range fn.FreeVars {
		key = append(key, v.Name(), typekey.Layout(v.Type()))
	}
	return key
}

func typeArguments(fn *ssa.Function) map[string]types.Type {
	byName := map[string]types.Type{}
	for i, arg := range fn.TypeArgs() {
		byName[fn.TypeParams().At(i).Obj().Name()] = arg
	}
	return byName
}
