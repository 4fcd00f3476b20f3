package lower

import (
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/planted/planted/kernel/internal/run"
)

// container lowers what is done with slices, arrays, strings and maps.
func (l *lowering) container(instruction ssa.Instruction) bool {
	switch i := instruction.(type) {
	case *ssa.MakeSlice:
		l.operate(l.results(i), run.MakeSlice(l.typeOf(i.Type())), l.useAll(i.Len, i.Cap))
	case *packed:
		l.operate(l.results(i.Slice), run.Pack(l.typeOf(i.Type())), l.useAll(i.elements...))
	case *ssa.Slice:
		given := run.Bounds{Low: i.Low != nil, High: i.High != nil, Max: i.Max != nil}
		l.operate(l.results(i), run.Slice(given), l.useAll(i.X, i.Low, i.High, i.Max))
	case *ssa.Index:
		sequence, length := l.load(i.X), -1
		if sequence.typ.Kind() == reflect.Array {
			length = sequence.typ.Len()
		}
		l.emit("%s = %s[%s]", l.define(i), sequence, l.checkedIndex(i, i.X, sequence, i.Index, length))
	case *ssa.MakeMap:
		l.operate(l.results(i), run.MakeMap(l.typeOf(i.Type())), l.useAll(i.Reserve))
	case *ssa.Lookup:
		l.lookup(i)
	case *ssa.MapUpdate:
		l.site(false)
		l.emit("%s[%s] = %s", l.use(i.Map), l.load(i.Key), l.use(i.Value))
	case *ssa.Range:
		l.operate(l.results(i), run.Range, l.useAll(i.X))
	case *ssa.Next:
		l.next(i)
	default:
		return false
	}
	return true
}

func (l *lowering) lookup(lookup *ssa.Lookup) {
	results, m, key := l.results(lookup), l.use(lookup.X), l.load(lookup.Index)
	l.site(false)
	if !lookup.CommaOk {
		l.emit("%s = %s[%s]", results[0], m, key)
		return
	}
	l.emit("%s = %s", results[0], l.zero(results[0].typ)) // yaegi leaves it alone if the key is missing
	l.emit("%s, %s = %s[%s]", results[0], results[1], m, key)
}

func (l *lowering) next(next *ssa.Next) {
	found, cursor := reflect.TypeFor[bool](), l.useAll(next.Iter)
	if next.IsString {
		l.call(l.results(next, found, intType, reflect.TypeFor[rune]()), l.symbol(reflect.ValueOf(run.NextRune)), cursor)
		return
	}
	m := l.typeOf(next.Iter.(*ssa.Range).X.Type())
	l.operate(l.results(next, found, m.Key(), m.Elem()), run.NextEntry, cursor)
}
