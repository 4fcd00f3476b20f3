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
		l.operate(l.results(i), run.MakeSlice, l.useAll(i.Len, i.Cap))
	case *packed:
		l.operate(l.results(i.Slice), run.Pack, l.useAll(i.elements...))
	case *ssa.Slice:
		given := run.Bounds{Low: i.Low != nil, High: i.High != nil, Max: i.Max != nil}
		l.operate(l.results(i), run.Slice(given), l.useAll(i.X, i.Low, i.High, i.Max))
	case *ssa.Index:
		l.access("%s = %s", l.define(i), l.element(l.load(i.X), i.Index))
	case *ssa.MakeMap:
		l.operate(l.results(i), run.MakeMap, l.useAll(i.Reserve))
	case *ssa.Lookup:
		l.lookup(i)
	case *ssa.MapUpdate:
		l.mayFail(run.Site{})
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
	l.mayFail(run.Site{})
	if !lookup.CommaOk {
		l.emit("%s = %s[%s]", results[0], m, key)
		return
	}
	l.emit("%s = %s", results[0], l.zero(results[0].typ)) // yaegi leaves it alone if the key is missing
	l.emit("%s, %s = %s[%s]", results[0], results[1], m, key)
}

func (l *lowering) next(next *ssa.Next) {
	key, value := intType, reflect.TypeFor[rune]()
	if !next.IsString {
		m := l.typeOf(next.Iter.(*ssa.Range).X.Type())
		key, value = m.Key(), m.Elem()
	}
	l.operate(l.results(next, reflect.TypeFor[bool](), key, value), run.Next, l.useAll(next.Iter))
}
