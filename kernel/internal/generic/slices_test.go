package generic_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	ourcmp "github.com/planted/planted/kernel/internal/generic/cmp"
	ourslices "github.com/planted/planted/kernel/internal/generic/slices"
)

type (
	celsius  float64
	readings []celsius
	record   struct {
		key  int
		name string
	}
)

// twins maps a name to the library's function and its stand-in.
type twins map[string][2]any

func comparableTwins[S ~[]E, E comparable]() twins {
	return twins{
		"All":              {slices.All[S], ourslices.All[S]},
		"AppendSeq":        {slices.AppendSeq[S], ourslices.AppendSeq[S]},
		"Backward":         {slices.Backward[S], ourslices.Backward[S]},
		"Chunk":            {slices.Chunk[S], ourslices.Chunk[S]},
		"Clip":             {slices.Clip[S], ourslices.Clip[S]},
		"Clone":            {slices.Clone[S], ourslices.Clone[S]},
		"Compact":          {slices.Compact[S], ourslices.Compact[S]},
		"CompactFunc":      {slices.CompactFunc[S], ourslices.CompactFunc[S]},
		"Concat":           {slices.Concat[S], ourslices.Concat[S]},
		"Contains":         {slices.Contains[S], ourslices.Contains[S]},
		"ContainsFunc":     {slices.ContainsFunc[S], ourslices.ContainsFunc[S]},
		"Delete":           {slices.Delete[S], ourslices.Delete[S]},
		"DeleteFunc":       {slices.DeleteFunc[S], ourslices.DeleteFunc[S]},
		"Equal":            {slices.Equal[S], ourslices.Equal[S]},
		"Grow":             {slices.Grow[S], ourslices.Grow[S]},
		"Index":            {slices.Index[S], ourslices.Index[S]},
		"IndexFunc":        {slices.IndexFunc[S], ourslices.IndexFunc[S]},
		"Insert":           {slices.Insert[S], ourslices.Insert[S]},
		"IsSortedFunc":     {slices.IsSortedFunc[S], ourslices.IsSortedFunc[S]},
		"MaxFunc":          {slices.MaxFunc[S], ourslices.MaxFunc[S]},
		"MinFunc":          {slices.MinFunc[S], ourslices.MinFunc[S]},
		"Repeat":           {slices.Repeat[S], ourslices.Repeat[S]},
		"Replace":          {slices.Replace[S], ourslices.Replace[S]},
		"Reverse":          {slices.Reverse[S], ourslices.Reverse[S]},
		"SortFunc":         {slices.SortFunc[S], ourslices.SortFunc[S]},
		"SortStableFunc":   {slices.SortStableFunc[S], ourslices.SortStableFunc[S]},
		"Values":           {slices.Values[S], ourslices.Values[S]},
		"CompareFunc":      {slices.CompareFunc[S, S], ourslices.CompareFunc[S, S]},
		"EqualFunc":        {slices.EqualFunc[S, S], ourslices.EqualFunc[S, S]},
		"BinarySearchFunc": {slices.BinarySearchFunc[S, E, E], ourslices.BinarySearchFunc[S, E, E]},
		"Collect":          {slices.Collect[E], ourslices.Collect[E]},
		"SortedFunc":       {slices.SortedFunc[E], ourslices.SortedFunc[E]},
		"SortedStableFunc": {slices.SortedStableFunc[E], ourslices.SortedStableFunc[E]},
		"Or":               {cmp.Or[E], ourcmp.Or[E]},
	}
}

func orderedTwins[S ~[]E, E cmp.Ordered]() twins {
	return twins{
		"BinarySearch": {slices.BinarySearch[S], ourslices.BinarySearch[S]},
		"Compare":      {slices.Compare[S], ourslices.Compare[S]},
		"IsSorted":     {slices.IsSorted[S], ourslices.IsSorted[S]},
		"Max":          {slices.Max[S], ourslices.Max[S]},
		"Min":          {slices.Min[S], ourslices.Min[S]},
		"Sort":         {slices.Sort[S], ourslices.Sort[S]},
		"Sorted":       {slices.Sorted[E], ourslices.Sorted[E]},
		"cmp.Compare":  {cmp.Compare[E], ourcmp.Compare[E]},
		"cmp.Less":     {cmp.Less[E], ourcmp.Less[E]},
	}
}

func TestSlicesAndCmpAgreeWithTheLibrary(t *testing.T) {
	floats := readings{0, celsius(math.Copysign(0, -1)), 1, -2.5, celsius(math.NaN()), celsius(math.Inf(1))}
	compareTwins(t, comparableTwins[readings](), floats)
	compareTwins(t, orderedTwins[readings](), floats)
	compareTwins(t, orderedTwins[[]string](), []string{"", "a", "ab", "é"})
	compareTwins(t, orderedTwins[[]int8](), []int8{-128, 0, 1, 127})
	compareTwins(t, comparableTwins[[]record](), []record{{}, {1, "a"}, {1, "b"}, {2, "a"}})
	compareTwins(t, comparableTwins[[]any](), []any{nil, 1, 1.0, "a", []int{1}})
}

func compareTwins(t *testing.T, functions twins, pool any) {
	t.Helper()
	for name, pair := range functions {
		for seed := range uint64(300) {
			want, got := transcript(pair[0], pool, seed), transcript(pair[1], pool, seed)
			if got != want {
				t.Errorf("%s on %T, seed %d:\n got %s\nwant %s", name, pool, seed, got, want)
				break
			}
		}
	}
}

// A trial draws the arguments of one call and records all that the caller could observe.
type trial struct {
	rng    *rand.Rand
	pool   reflect.Value
	arrays []reflect.Value
	log    strings.Builder
}

func transcript(function, pool any, seed uint64) (text string) {
	tr := &trial{rng: rand.New(rand.NewPCG(seed, 0)), pool: reflect.ValueOf(pool)}
	defer func() { text = fmt.Sprint(tr.log.String(), " panic: ", recover(), " memory: ", tr.memory()) }()
	f := reflect.ValueOf(function)
	var arguments []reflect.Value
	for parameter := range f.Type().Ins() {
		arguments = append(arguments, tr.draw(parameter))
	}
	call := f.Call
	if f.Type().IsVariadic() {
		call = f.CallSlice
	}
	tr.observe(call(arguments))
	return ""
}

func (tr *trial) memory() (contents []any) {
	for _, array := range tr.arrays {
		contents = append(contents, array.Interface())
	}
	return contents
}

func (tr *trial) draw(t reflect.Type) reflect.Value {
	switch {
	case t == tr.pool.Type().Elem():
		return tr.pool.Index(tr.rng.IntN(tr.pool.Len()))
	case t.Kind() == reflect.Slice:
		return tr.drawSlice(t)
	case t.Kind() == reflect.Func && t.NumOut() == 0:
		values := tr.drawSlice(tr.pool.Type())
		return reflect.MakeFunc(t, func(yield []reflect.Value) []reflect.Value {
			for i := 0; i < values.Len() && yield[0].Call([]reflect.Value{values.Index(i)})[0].Bool(); {
				i++
			}
			return nil
		})
	case t.Kind() == reflect.Func:
		return reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value {
			tr.observe(in)
			return []reflect.Value{tr.draw(t.Out(0))}
		})
	case t.Kind() == reflect.Bool:
		return reflect.ValueOf(tr.rng.IntN(3) > 0)
	}
	return reflect.ValueOf(tr.rng.IntN(7) - 1)
}

// drawSlice gives nil, a part of an earlier argument's memory, or a new slice with spare capacity.
func (tr *trial) drawSlice(t reflect.Type) reflect.Value {
	shape := tr.rng.IntN(8)
	if shape == 0 {
		return reflect.Zero(t)
	}
	if shape < 3 && len(tr.arrays) > 0 && tr.arrays[0].CanConvert(t) {
		end := tr.rng.IntN(tr.arrays[0].Len() + 1)
		return tr.arrays[0].Slice(tr.rng.IntN(end+1), end).Convert(t)
	}
	size := tr.rng.IntN(9)
	if shape == 7 {
		size += 30 // past the length at which sorting changes its method
	}
	array := reflect.MakeSlice(t, size, size)
	for i := range size {
		array.Index(i).Set(tr.draw(t.Elem()))
	}
	tr.arrays = append(tr.arrays, array)
	return array.Slice(0, max(0, size-tr.rng.IntN(4)))
}

func (tr *trial) observe(values []reflect.Value) {
	for _, v := range values {
		switch v.Kind() {
		case reflect.Func:
			v.Call([]reflect.Value{tr.draw(v.Type().In(0))})
		case reflect.Slice:
			shares := slices.IndexFunc(tr.arrays, func(a reflect.Value) bool { return v.Cap() > 0 && a.Pointer() == v.Pointer() })
			fmt.Fprintf(&tr.log, "%#v cap %d in array %d; ", v, v.Cap(), shares)
		default:
			fmt.Fprintf(&tr.log, "%#v; ", v)
		}
	}
}
