package lower

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/planted/planted/kernel/internal/run"
)

// operand is a register or a symbol.
type operand struct {
	name string
	typ  reflect.Type
	// yaegi folds what it computes from symbols alone, in its own way.
	symbol bool
}

func (o operand) String() string { return o.name }

var (
	frame   = operand{name: "frame", typ: reflect.TypeFor[*run.Frame]()}
	intType = reflect.TypeFor[int]()
)

// registers names everything that a lowered function has. yaegi allocates each
// register at every call, so those that are free again are used again.
type registers struct {
	values     map[ssa.Value]operand
	symbols    map[string]reflect.Value
	typeNames  map[reflect.Type]string
	parameters []operand
	locals     []operand // the results come first
	free       map[reflect.Type][]operand
	expiring   []operand // free once the present instruction is done
	reserved   map[reservation]operand
}

// reservation is the purpose of a register that is kept for one use.
type reservation struct {
	purpose string
	typ     reflect.Type
}

func newRegisters() registers {
	return registers{
		values: map[ssa.Value]operand{}, symbols: map[string]reflect.Value{}, typeNames: map[reflect.Type]string{},
		free: map[reflect.Type][]operand{}, reserved: map[reservation]operand{},
	}
}

func (r *registers) parameter(t reflect.Type) operand {
	r.parameters = append(r.parameters, operand{name: "p" + strconv.Itoa(len(r.parameters)), typ: t})
	return r.parameters[len(r.parameters)-1]
}

func (r *registers) fresh(t reflect.Type) operand {
	r.locals = append(r.locals, operand{name: "r" + strconv.Itoa(len(r.locals)), typ: t})
	return r.locals[len(r.locals)-1]
}

func (r *registers) borrow(t reflect.Type) operand {
	free := r.free[t]
	if len(free) == 0 {
		return r.fresh(t)
	}
	r.free[t] = free[:len(free)-1]
	return free[len(free)-1]
}

// temporary returns a register for the present instruction.
func (r *registers) temporary(t reflect.Type) operand {
	register := r.borrow(t)
	r.expiring = append(r.expiring, register)
	return register
}

func (r *registers) expire() {
	for _, register := range r.expiring {
		r.free[register.typ] = append(r.free[register.typ], register)
	}
	r.expiring = r.expiring[:0]
}

func (r *registers) reserve(purpose string, t reflect.Type) operand {
	key := reservation{purpose, t}
	if _, ok := r.reserved[key]; !ok {
		r.reserved[key] = r.fresh(t)
	}
	return r.reserved[key]
}

// zero returns a register that is never written.
func (r *registers) zero(t reflect.Type) operand { return r.reserve("zero", t) }

// symbol makes a value known to yaegi, which would take a nil pointer for a type.
func (r *registers) symbol(value reflect.Value) operand {
	name := "S" + strconv.Itoa(len(r.symbols))
	r.symbols[name] = value
	return operand{name: name, typ: value.Type(), symbol: true}
}

func (r *registers) typeName(t reflect.Type) string {
	if r.typeNames[t] == "" {
		r.typeNames[t] = r.symbol(reflect.Zero(reflect.PointerTo(t))).name
	}
	return r.typeNames[t]
}

// declaration opens the function. Registers are declared as results, which
// costs half of what a var does, as far as reflect's limit on a signature allows.
func (r *registers) declaration() string {
	const mostInSignature = 125
	declare := func(list []operand, format string) string {
		var b strings.Builder
		for _, register := range list {
			fmt.Fprintf(&b, format, register, r.typeName(register.typ))
		}
		return b.String()
	}
	asResults := min(len(r.locals), max(mostInSignature-len(r.parameters), 0))
	return fmt.Sprintf("func F(%s) (%sat int) {\n%s",
		declare(append([]operand{frame}, r.parameters...), "%s %s, "),
		declare(r.locals[:asResults], "%s %s, "), declare(r.locals[asResults:], "var %s %s\n"))
}
