package lower

import (
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/planted/planted/kernel/internal/cell/form"
	"github.com/planted/planted/kernel/internal/cell/split"
)

func (l *lowering) memory(instruction ssa.Instruction) bool {
	switch i := instruction.(type) {
	case *ssa.Alloc:
		if !backsMake(i) {
			l.alloc(i)
		}
	case *ssa.UnOp:
		if i.Op != token.MUL {
			return false
		}
		l.emit(form.Load{To: l.define(i), From: l.place(i.X, i)})
	case *ssa.Store:
		store := form.Store{To: l.place(i.Addr, i), From: l.use(i.Val)}
		if isBlankField(i.Addr) { // it stays zero, whatever a literal gives it
			store.From = form.Zero(store.From.Type)
		}
		if len(store.To.Path) > 0 {
			l.emit(store)
		} else if !store.To.Root.Is(store.From) {
			l.move(store.To.Root, store.From)
		}
	case *table:
		l.fill(i)
	case *ssa.FieldAddr, *ssa.IndexAddr:
		l.emit(form.Address{To: l.define(valueOf(i)), Of: l.part(i)})
	case *ssa.Field:
		l.emit(form.Load{To: l.define(i), From: l.field(l.contents(i.X), i.X.Type(), i.Field)})
	default:
		return false
	}
	return true
}

func isBlankField(address ssa.Value) bool {
	field, ok := address.(*ssa.FieldAddr)
	return ok && pointee(field.X).Underlying().(*types.Struct).Field(field.Field).Name() == "_"
}

// largestRegister is the size past which a local variable is allocated, since a frame outlives its call.
const largestRegister = 512

// inRegister reports whether v is the address of a local variable that needs no allocation of its own.
func (l *lowering) inRegister(v ssa.Value) bool {
	variable, ok := v.(*ssa.Alloc)
	return ok && !variable.Heap && l.typeOf(v.Type()).Elem().Size() <= largestRegister
}

func (l *lowering) alloc(variable *ssa.Alloc) {
	if !l.inRegister(variable) {
		l.emit(form.New{To: l.define(variable)})
		return
	}
	t := l.typeOf(variable.Type()).Elem()
	first := l.plan.firstValue[variable]
	if parameter, ok := first.(*ssa.Parameter); ok && l.plan.uses[parameter] == 1 && variable.Block() == l.plan.blocks[0] {
		l.values[variable] = l.values[parameter] // the store then does nothing
		return
	}
	if l.values[variable] = l.fresh(t); first == nil && !isFullLiteral(variable) {
		l.emit(form.Move{To: l.values[variable], From: form.Zero(t)})
	}
}

// isFullLiteral reports whether a variable is the literal of a struct that gives every field a value.
func isFullLiteral(variable *ssa.Alloc) bool {
	fields, isStruct := pointee(variable).Underlying().(*types.Struct)
	set := map[int]bool{}
	for _, user := range *variable.Referrers() {
		if field, ok := user.(*ssa.FieldAddr); ok && len(*field.Referrers()) == 1 {
			if store, ok := (*field.Referrers())[0].(*ssa.Store); ok && store.Addr == field {
				set[field.Field] = true
			}
		}
	}
	return variable.Comment == "complit" && isStruct && len(set) == fields.NumFields()
}

// addressOperand returns the pointer through which an instruction reaches memory, or nil.
func addressOperand(instruction ssa.Instruction) ssa.Value {
	switch i := instruction.(type) {
	case *ssa.UnOp:
		return i.X
	case *ssa.Store:
		return i.Addr
	case *ssa.FieldAddr:
		return i.X
	case *ssa.IndexAddr:
		return i.X
	}
	return nil
}

func pointeeOf(pointer operand) form.Place {
	return form.Place{Root: pointer}.Then(form.Step{Kind: form.Pointee, Type: pointer.Type.Elem()})
}

// place returns what pointer points to, for the instruction that follows it.
func (l *lowering) place(pointer ssa.Value, user ssa.Instruction) form.Place {
	switch {
	case l.plan.folded[pointer] != nil:
		return l.part(l.plan.folded[pointer])
	case l.inRegister(pointer):
		return form.Place{Root: l.values[pointer]}
	}
	p := pointeeOf(l.use(pointer))
	if l.plan.mayBeNil(user) {
		p.Path[0].MayBeNil, p.Path[0].At = true, l.positionOf(user)
	}
	return p
}

// contents returns v as a place, which is where v would have been loaded from if that load is folded.
func (l *lowering) contents(v ssa.Value) form.Place {
	if load, ok := l.plan.folded[v].(*ssa.UnOp); ok {
		return l.place(load.X, load)
	}
	return form.Place{Root: l.use(v)}
}

// part returns the field or element that an instruction selects.
func (l *lowering) part(selection ssa.Instruction) form.Place {
	if field, ok := selection.(*ssa.FieldAddr); ok {
		return l.field(l.place(field.X, field), pointee(field.X), field.Field)
	}
	element := selection.(*ssa.IndexAddr)
	if isSlice(element.X) {
		return l.element(l.contents(element.X), element.Index, element)
	}
	return l.element(l.place(element.X, element), element.Index, element)
}

func (l *lowering) element(sequence form.Place, index ssa.Value, selection ssa.Instruction) form.Place {
	t := reflect.TypeFor[byte]()
	if sequence.Type().Kind() != reflect.String {
		t = sequence.Type().Elem()
	}
	return sequence.Then(form.Step{Kind: form.Element, Type: t, Index: l.use(index), At: l.positionOf(selection)})
}

// field finds a field by name, as a compiled struct may differ between platforms.
func (l *lowering) field(base form.Place, structType types.Type, index int) form.Place {
	t, declared := l.typeOf(structType), structType.Underlying().(*types.Struct).Field(index)
	field, ok := t.FieldByName(declared.Name())
	if !ok || declared.Name() == "_" {
		field = t.Field(index)
	}
	return base.Then(form.Step{Kind: form.Field, Type: l.typeOf(declared.Type()), Field: field})
}

func (l *lowering) positionOf(instruction ssa.Instruction) split.Position {
	if !instruction.Pos().IsValid() {
		return l.here()
	}
	return l.link.Position(instruction.Pos())
}

func pointee(pointer ssa.Value) types.Type {
	return pointer.Type().Underlying().(*types.Pointer).Elem()
}

func isSlice(v ssa.Value) bool {
	_, ok := v.Type().Underlying().(*types.Slice)
	return ok
}
