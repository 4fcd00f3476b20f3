package generic_test

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"

	ourerrors "github.com/planted/planted/kernel/internal/generic/errors"
	ouriter "github.com/planted/planted/kernel/internal/generic/iter"
	ourmaps "github.com/planted/planted/kernel/internal/generic/maps"
	ourrand "github.com/planted/planted/kernel/internal/generic/math/rand/v2"
	ourreflect "github.com/planted/planted/kernel/internal/generic/reflect"
	oursync "github.com/planted/planted/kernel/internal/generic/sync"
)

// agree fails unless use gives the same results or panic with the library's function and with ours.
func agree[F any](t *testing.T, library, ours F, use func(F) any) {
	t.Helper()
	want, got := outcome(func() any { return use(library) }), outcome(func() any { return use(ours) })
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func outcome(f func() any) (text string) {
	defer func() {
		if r := recover(); r != nil {
			text = fmt.Sprint("panic: ", r)
		}
	}()
	return fmt.Sprintf("%#v", f())
}

func list(values ...any) []any { return values }

type table map[float64]int

func TestMapsAgreeWithTheLibrary(t *testing.T) {
	type pairs = iter.Seq2[float64, int]
	tables := []table{nil, {}, {1: 0}, {2: 0}, {1: 2, 3: 4}, {1: 2, 3: 5}, {math.NaN(): 1}}
	for _, a := range tables {
		agree(t, maps.Clone[table], ourmaps.Clone, func(f func(table) table) any {
			twin := f(a)
			text := fmt.Sprintf("%#v", twin)
			clear(twin)
			return list(text, len(a))
		})
		agree(t, maps.All[table], ourmaps.All, func(f func(table) pairs) any { return list(maps.Collect(f(a)), firstOnly(f(a))) })
		agree(t, maps.Keys[table], ourmaps.Keys, func(f func(table) iter.Seq[float64]) any { return slices.Sorted(f(a)) })
		agree(t, maps.Values[table], ourmaps.Values, func(f func(table) iter.Seq[int]) any { return slices.Sorted(f(a)) })
		agree(t, maps.Collect[float64, int], ourmaps.Collect, func(f func(pairs) map[float64]int) any { return f(maps.All(a)) })
		agree(t, maps.DeleteFunc[table], ourmaps.DeleteFunc, func(f func(table, func(float64, int) bool)) any {
			return edited(a, func(m table) { f(m, func(k float64, v int) bool { return k == 1 || v == 1 }) })
		})
		for _, b := range tables[:len(tables)-1] {
			agree(t, maps.Equal[table, table], ourmaps.Equal, func(f func(a, b table) bool) any { return f(a, b) })
			agree(t, maps.EqualFunc[table, table], ourmaps.EqualFunc, func(f func(table, table, func(x, y int) bool) bool) any {
				return f(a, b, func(x, y int) bool { return x <= y })
			})
			agree(t, maps.Copy[table, table], ourmaps.Copy, func(f func(a, b table)) any { return edited(a, func(m table) { f(m, b) }) })
			agree(t, maps.Insert[table], ourmaps.Insert, func(f func(table, pairs)) any { return edited(a, func(m table) { f(m, maps.All(b)) }) })
		}
	}
}

func edited(m table, edit func(table)) table {
	m = maps.Clone(m)
	edit(m)
	return m
}

func firstOnly(seq iter.Seq2[float64, int]) (calls int) {
	seq(func(float64, int) bool { calls++; return false })
	return calls
}

func TestPullAgreesWithTheLibrary(t *testing.T) {
	for stopAt := range 5 {
		for _, values := range [][]any{nil, {1, nil, "c"}} {
			agree(t, iter.Pull[any], ouriter.Pull, func(pull func(iter.Seq[any]) (func() (any, bool), func())) any {
				next, stop := pull(slices.Values(values))
				return steps(stopAt, stop, func() any { return list(next()) })
			})
			agree(t, iter.Pull2[int, any], ouriter.Pull2, func(pull func(iter.Seq2[int, any]) (func() (int, any, bool), func())) any {
				next, stop := pull(slices.All(values))
				return steps(stopAt, stop, func() any { return list(next()) })
			})
		}
		agree(t, iter.Pull[int], ouriter.Pull, func(pull func(iter.Seq[int]) (func() (int, bool), func())) any {
			next, stop := pull(func(yield func(int) bool) { _ = yield(1) && yield(2) && yield(slices.Min([]int{})) })
			return steps(stopAt, stop, func() any { return list(next()) })
		})
	}
}

func steps(stopAt int, stop func(), next func() any) (seen []string) {
	for i := range 5 {
		if i == stopAt {
			stop()
		}
		seen = append(seen, outcome(next))
	}
	return seen
}

func TestOnceAgreesWithTheLibrary(t *testing.T) {
	for _, divisor := range []int{0, 2} {
		agree(t, sync.OnceValue[int], oursync.OnceValue, func(once func(func() int) func() int) any {
			calls := 0
			f := once(func() int { calls++; return 6 / divisor })
			return steps(-1, nil, func() any { return list(f(), calls) })
		})
		agree(t, sync.OnceValues[int, int], oursync.OnceValues, func(once func(func() (int, int)) func() (int, int)) any {
			calls := 0
			f := once(func() (int, int) { calls++; return 6 / divisor, calls })
			return steps(-1, nil, func() any { return list(f()) })
		})
	}
}

func TestAsTypeAgreesWithTheLibrary(t *testing.T) {
	inner := &fs.PathError{Op: "open", Err: fs.ErrNotExist}
	for _, err := range []error{nil, fs.ErrClosed, inner, errors.Join(fs.ErrClosed, fmt.Errorf("a: %w", inner))} {
		agree(t, errors.AsType[*fs.PathError], ourerrors.AsType, func(f func(error) (*fs.PathError, bool)) any { return list(f(err)) })
		agree(t, errors.AsType[error], ourerrors.AsType, func(f func(error) (error, bool)) any { return list(f(err)) })
	}
}

func TestReflectAgreesWithTheLibrary(t *testing.T) {
	agree(t, reflect.TypeFor[error], ourreflect.TypeFor[error], func(f func() reflect.Type) any { return f().String() })
	fields := reflect.ValueOf(struct {
		Count      int
		Full, None any
		hidden     int
	}{Count: 1, Full: 2})
	for _, v := range []reflect.Value{{}, fields, fields.Field(0), fields.Field(1), fields.Field(2), fields.Field(3)} {
		agree(t, reflect.TypeAssert[int], ourreflect.TypeAssert, func(f func(reflect.Value) (int, bool)) any { return list(f(v)) })
		agree(t, reflect.TypeAssert[any], ourreflect.TypeAssert, func(f func(reflect.Value) (any, bool)) any { return list(f(v)) })
	}
}

func TestNAgreesWithTheLibrary(t *testing.T) {
	for _, n := range []int8{-1, 0, 1, 3} {
		agree(t, rand.N[int8], ourrand.N, func(f func(int8) int8) any {
			seen := map[int8]bool{}
			for range 500 {
				seen[f(n)] = true
			}
			return seen
		})
	}
}
