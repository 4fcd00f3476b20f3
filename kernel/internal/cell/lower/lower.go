// Package lower gives one function, in SSA form, the typed form that the engines run.
//
// go/ssa has by then spelled out what yaegi gets wrong: tuple assignments, named
// results, switches, loop variables, method values, embedding, range over
// functions and generic instances. Lowering is an allow-list of what is left.
package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/planted/planted/kernel/internal/cell/form"
	"github.com/planted/planted/kernel/internal/cell/rtype"
	"github.com/planted/planted/kernel/internal/cell/run"
	"github.com/planted/planted/kernel/internal/cell/split"
	"github.com/planted/planted/kernel/internal/cell/typekey"
)

// Linker supplies what a function refers to. Its methods panic with an error if they cannot.
type Linker interface {
	Type(types.Type) reflect.Type
	// Function returns a function that captures nothing, with a method's receiver as its first parameter.
	// It is either interpreted or compiled.
	Function(*ssa.Function) (interpreted *run.Slot, compiled reflect.Value)
	Closure(*ssa.Function) *run.Slot
	// Variable returns a pointer to the variable's address, which changes when it is declared again.
	Variable(*ssa.Global) reflect.Value
	Position(token.Pos) split.Position
	// IsBoxed reports whether the receiver of the method being lowered points to the value in an interface.
	IsBoxed() bool
}

// lowering is the state of lowering one function.
type lowering struct {
	*form.Function
	registers
	fn      *ssa.Function
	link    Linker
	machine *run.Machine
	plan    *plan
	types   map[types.Type]reflect.Type
	defers  []ownDefer
	pos     token.Pos // of the instruction being lowered, or the last that had one
}

// Function lowers fn. It panics with an error if fn has an instruction with no lowering.
func Function(fn *ssa.Function, machine *run.Machine, link Linker) *form.Function {
	fn, nilCheck := unwrap(fn)
	plan := newPlan(fn)
	l := &lowering{
		Function:  &form.Function{Name: displayName(fn), Wrapper: IsWrapper(fn), NeedsFrame: plan.leavesDefers},
		registers: newRegisters(), fn: fn, link: link, machine: machine, plan: plan,
		types: map[types.Type]reflect.Type{}, pos: fn.Pos(),
	}
	if l.receive(); nilCheck != nil {
		l.receiveThroughPointer(nilCheck)
	}
	if !plan.leavesDefers { // otherwise deferred calls can change the results after a return
		for _, t := range l.tuple(fn.Signature.Results()) {
			l.Results = append(l.Results, form.Result{Operand: l.fresh(t)})
		}
	}
	for i, block := range l.plan.blocks {
		l.block(i, block)
	}
	for _, variable := range plan.resultVariables(fn) {
		l.Results = append(l.Results, form.Result{Operand: l.values[variable], Indirect: !l.inRegister(variable)})
	}
	return l.Function
}

// receive gives registers to the parameters and to what the function captures.
func (l *lowering) receive() {
	for _, v := range l.fn.Params {
		l.values[v] = l.fresh(l.typeOf(v.Type()))
		l.Parameters = append(l.Parameters, l.values[v])
	}
	for _, v := range l.fn.FreeVars {
		l.values[v] = l.fresh(l.typeOf(v.Type()))
		captured := l.values[v]
		if l.Wrapper { // a method value has a copy of its receiver
			captured = l.fresh(reflect.PointerTo(captured.Type))
			l.emit(form.Load{To: l.values[v], From: pointeeOf(captured)})
		}
		l.Captured = append(l.Captured, captured)
	}
}

// Signature returns the type of fn as a function value.
func Signature(fn *ssa.Function, link Linker) reflect.Type {
	t := link.Type(fn.Signature)
	if receiver := fn.Signature.Recv(); receiver != nil {
		return rtype.WithReceiver(link.Type(receiver.Type()), t)
	}
	return t
}

// IsWrapper reports whether go/ssa made fn to adapt a method's receiver.
func IsWrapper(fn *ssa.Function) bool {
	kind, _, _ := strings.Cut(fn.Synthetic, " ")
	return kind == "wrapper" || kind == "bound" || kind == "thunk"
}

func displayName(fn *ssa.Function) string {
	if _, literal := fn.Syntax().(*ast.FuncLit); literal {
		return "a function literal"
	}
	if fn.Parent() != nil { // the body of a range over a function
		return displayName(fn.Parent())
	}
	if fn.Object() == nil || strings.HasPrefix(fn.Name(), "·") {
		return ""
	}
	if receiver := fn.Signature.Recv(); receiver != nil {
		name := types.TypeString(receiver.Type(), func(*types.Package) string { return "" })
		return strings.TrimPrefix(name, "*") + "." + fn.Object().Name()
	}
	return fn.Object().Name()
}

// instruction is the allow-list: each kind that is lowered, by the file that does it.
func (l *lowering) instruction(instruction ssa.Instruction) {
	if !l.arithmetic(instruction) && !l.memory(instruction) && !l.container(instruction) &&
		!l.conversion(instruction) && !l.calling(instruction) && !l.channel(instruction) {
		panic(split.Error{At: l.here(), Message: fmt.Sprintf("this construct (%T) is not supported in cells", instruction)})
	}
}

func (l *lowering) emit(statement form.Statement) { l.Body = append(l.Body, statement) }

// move copies a value to a register or, better, has the last statement put it there in the first place.
func (l *lowering) move(to, from operand) {
	if last := len(l.Body) - 1; from.Brief && from.Type == to.Type && last >= 0 {
		switch s := l.Body[last].(type) {
		case form.Load:
			if s.To.Is(from) {
				l.Body[last] = form.Load{To: to, From: s.From}
				return
			}
		case form.Binary:
			if s.To.Is(from) {
				l.Body[last] = form.Binary{To: to, Expression: s.Expression}
				return
			}
		}
	}
	l.emit(form.Move{To: to, From: from})
}

// emitIf makes what then emits depend on a comparison.
func (l *lowering) emitIf(test form.Expression, then func()) {
	outer := l.Body
	l.Body = nil
	then()
	l.Body = append(outer, form.If{Expression: test, Then: l.Body})
}

// here returns the position of the instruction being lowered.
func (l *lowering) here() split.Position { return l.link.Position(l.pos) }

// operate leaves a step to the runtime.
func (l *lowering) operate(results []operand, operation run.Operation, args []operand) {
	l.operateAs(nil, results, operation, args)
}

func (l *lowering) operateAs(meaning form.Meaning, results []operand, operation run.Operation, args []operand) {
	l.emit(form.Operate{Operation: operation, In: args, Out: results, At: l.here(), Meaning: meaning})
}

// failIf runs an operation (x) that panics, if x op zero is true.
func (l *lowering) failIf(x operand, op token.Token, failure run.Operation) {
	x.Brief = false // it is read again
	l.emitIf(form.Expression{X: x, Op: op, Y: form.Zero(x.Type)}, func() { l.operate(nil, failure, []operand{x}) })
}

func (l *lowering) typeOf(t types.Type) reflect.Type {
	if l.types[t] == nil {
		l.types[t] = l.lookUpType(t)
	}
	return l.types[t]
}

// lookUpType also knows the two types that go/ssa makes up.
func (l *lowering) lookUpType(t types.Type) reflect.Type {
	if !typekey.Mentions(t, func(obj types.Object) bool { return obj.Pkg() != nil && obj.Pkg().Path() == "$ssa" }) {
		return l.link.Type(t)
	}
	if pointer, ok := t.(*types.Pointer); ok {
		return reflect.PointerTo(l.typeOf(pointer.Elem()))
	}
	return map[string]reflect.Type{"rangeIter": reflect.TypeFor[*run.Cursor](), "deferStack": form.Frame.Type}[t.(*types.Named).Obj().Name()]
}
