package fast

import (
	"go/token"
	"reflect"
	"slices"

	"github.com/planted/planted/kernel/internal/cell/form"
	"github.com/planted/planted/kernel/internal/cell/rtype"
)

// join does the first statements of a list as one, as the Go compiler does, and returns how many, or 0.
func (a *assembler) join(list []form.Statement) int {
	switch first := list[0].(type) {
	case form.Lookup:
		return a.modify(first, list)
	case form.Load:
		return a.increase(first, list[1:])
	case form.Binary:
		if len(list) > 1 && first.To.Brief {
			if second, ok := list[1].(form.Binary); ok && (a.concatenate(first, second) || a.chain(first, second)) {
				return 2
			}
		}
	}
	return 0
}

// modify does m[k] += y with one search of the map.
func (a *assembler) modify(lookup form.Lookup, list []form.Statement) int {
	old, key := lookup.To[0], lookup.Key.Type
	if len(lookup.To) > 1 || !old.Brief || !isInteger(key) && key.Kind() != reflect.String { // others may panic in the search
		return 0
	}
	const furthest = 8
	at := 1 // past the statements that compute y
	for at < min(len(list), furthest) && isAside(list[at], lookup) {
		at++
	}
	if at+1 >= len(list) {
		return 0
	}
	change, _ := list[at].(form.Binary)
	update, _ := list[at+1].(form.Update)
	if change.Op != token.ADD && change.Op != token.SUB || !change.X.Is(old) ||
		!update.Map.Is(lookup.Map) || !update.Key.Is(lookup.Key) || !update.Element.Is(change.To) {
		return 0
	}
	a.statements(list[1:at])
	switch kind := old.Type.Kind(); {
	case change.Op == token.ADD && kind == reflect.Int:
		tally[int](a, update, change)
	case change.Op == token.ADD && kind == reflect.Float64:
		tally[float64](a, update, change)
	default:
		element := a.insert(update)
		a.load(old, element)
		a.binary(change)
		a.store(element, a.read(change.To))
	}
	return at + 2
}

// tally adds to a count in a map, in one step.
func tally[T int | float64](a *assembler, update form.Update, change form.Binary) {
	a.at(update.At)
	t, m, key := rtype.MapOf(update.Map.Type), a.read(update.Map).at, a.read(update.Key).at
	more, sum := a.read(change.Y).at, a.locate(change.To).at
	a.step(func(f *frame) {
		count := (*T)(t.Insert(*f.pointer(m), f.at(key)))
		*count += *(*T)(f.at(more))
		*(*T)(f.at(sum)) = *count
	})
}

// isAside reports whether a statement can come before a lookup that it follows.
func isAside(statement form.Statement, lookup form.Lookup) bool {
	var to form.Operand
	var read []form.Operand
	switch s := statement.(type) {
	case form.Load:
		to, read = s.To, []form.Operand{s.From.Root}
		for _, step := range s.From.Path {
			read = append(read, step.Index)
		}
	case form.Convert:
		to, read = s.To, []form.Operand{s.From}
	case form.Binary:
		to, read = s.To, []form.Operand{s.X, s.Y}
	default:
		return false
	}
	return !to.Is(lookup.Map) && !to.Is(lookup.Key) && !slices.ContainsFunc(read, lookup.To[0].Is)
}

// increase does x[i] += y in one instruction.
func (a *assembler) increase(load form.Load, rest []form.Statement) int {
	if len(rest) < 2 || !load.To.Brief {
		return 0
	}
	sum, _ := rest[0].(form.Binary)
	store, _ := rest[1].(form.Store)
	t, path := load.To.Type, load.From.Path
	if sum.Op != token.ADD || !sum.X.Is(load.To) || !sum.To.Brief || !store.From.Is(sum.To) || !store.To.Is(load.From) ||
		len(path) == 0 || !isWord(t) || t.Kind() != reflect.Float64 && (!isInteger(t) || path[len(path)-1].Kind != form.Element) {
		return 0
	}
	ops, at := a.scalarAccess(a.follow(load.From))
	op := opIncreaseElement
	switch {
	case ops[0] == opLoadElement && t.Kind() == reflect.Float64:
		op = opIncreaseElementFloat
	case at.mode == pointed && t.Kind() == reflect.Float64:
		op = opIncreaseFloat
	case ops[0] != opLoadElement:
		a.load(load.To, at)
		a.binary(sum)
		a.store(at, a.read(sum.To))
		return 3
	}
	a.emit(a.access(op, a.read(sum.Y).at, at))
	return 3
}

// chained is two operators, of which the second takes the result of the first: on its right, if the side matters.
type chained struct {
	kind          reflect.Kind
	first, second token.Token
	right         bool
}

var chains = map[chained]opcode{
	{reflect.Int, token.MUL, token.ADD, false}:     opProductPlus,
	{reflect.Float64, token.MUL, token.ADD, false}: opProductPlusFloat,
	{reflect.Float64, token.MUL, token.SUB, false}: opProductMinusFloat,
	{reflect.Float64, token.MUL, token.SUB, true}:  opMinusProductFloat,
	{reflect.Float64, token.MUL, token.MUL, false}: opProductTimesFloat,
	{reflect.Float64, token.MUL, token.QUO, false}: opProductOverFloat,
	{reflect.Float64, token.ADD, token.MUL, false}: opSumTimesFloat,
	{reflect.Float64, token.ADD, token.QUO, true}:  opOverSumFloat,
	{reflect.Float64, token.SUB, token.MUL, false}: opDifferenceTimesFloat,
	{reflect.Float64, token.SUB, token.QUO, false}: opDifferenceOverFloat,
	{reflect.Float64, token.QUO, token.ADD, false}: opQuotientPlusFloat,
}

// chain does x*y + z and its like in one instruction, and reports whether it has.
func (a *assembler) chain(first, second form.Binary) bool {
	result, other := second.X, second.Y
	right := other.Is(first.To)
	if right {
		result, other = other, result
	}
	op, ok := chains[chained{first.To.Type.Kind(), first.Op, second.Op, right && second.Op != token.ADD && second.Op != token.MUL}]
	if ok = ok && result.Is(first.To); ok {
		a.compute(instruction{op: op, a: a.locate(second.To).at, b: a.read(first.X).at, c: a.read(first.Y).at, d: a.read(other).at})
	}
	return ok
}

// concatenate does x + y + z with one allocation, and reports whether it has.
func (a *assembler) concatenate(first, second form.Binary) bool {
	if first.To.Type.Kind() != reflect.String || second.Op != token.ADD || !second.X.Is(first.To) {
		return false
	}
	to, x, y, z := a.locate(second.To).at, a.read(first.X).at, a.read(first.Y).at, a.read(second.Y).at
	a.step(func(f *frame) {
		*get[string](f, to) = rtype.Join(*get[string](f, x), *get[string](f, y), *get[string](f, z))
	})
	return true
}
