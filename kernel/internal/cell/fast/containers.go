package fast

import (
	"reflect"
	"unicode/utf8"
	"unsafe"

	"github.com/planted/planted/kernel/internal/cell/form"
	"github.com/planted/planted/kernel/internal/cell/rtype"
	"github.com/planted/planted/kernel/internal/cell/run"
)

func (a *assembler) length(s form.Length) {
	of := a.follow(s.Of)
	switch of.typ.Kind() {
	case reflect.Slice, reflect.String:
		if of.typ, of.offset = wordType, of.offset+wordSize; s.Capacity {
			of.offset += wordSize
		}
		a.load(s.To, of)
	case reflect.Map:
		a.step(apply(a.locate(s.To).at, of.offset, func(m map[int]int) int { return len(m) })) // all maps keep it alike
	default:
		measure := map[bool]func(reflect.Value) int{false: reflect.Value.Len, true: reflect.Value.Cap}[s.Capacity]
		operation := func(in, out []reflect.Value) { out[0].SetInt(int64(measure(in[0]))) }
		a.trap(a.newTrap(operation, []register{{of.offset, of.typ}}, []register{a.locate(s.To)}))
	}
}

func (a *assembler) lookUp(s form.Lookup) {
	a.at(s.At)
	t, m, key := rtype.MapOf(s.Map.Type), a.read(s.Map).at, a.read(s.Key).at
	to, element, found := a.locate(s.To[0]), rtype.Of(s.Map.Type.Elem()), a.unused()
	if len(s.To) > 1 {
		found = a.locate(s.To[1]).at
	}
	zero := element.New()
	a.step(func(f *frame) {
		at, ok := t.Find(*f.pointer(m), f.at(key))
		if !ok {
			at = zero
		}
		element.Copy(f.at(to.at), at)
		*get[bool](f, found) = ok
	})
	a.extend(to)
}

// insert returns where the element goes.
func (a *assembler) insert(s form.Update) location {
	a.at(s.At)
	t, m, key, element := rtype.MapOf(s.Map.Type), a.read(s.Map).at, a.read(s.Key).at, a.spare(pointerType)
	a.step(func(f *frame) { *f.pointer(element) = t.Insert(*f.pointer(m), f.at(key)) })
	return location{typ: s.Element.Type, base: element}
}

func (a *assembler) appendElements(to, from register, elements []register) {
	t, first := rtype.Of(to.typ.Elem()), a.spare(wordType)
	i := instruction{op: opAppend, a: to.at, b: from.at, c: narrow(len(elements)), d: first, data: unsafe.Pointer(&t)}
	if len(elements) == 1 && isWord(to.typ.Elem()) {
		i.op, i.e = opAppendWord, elements[0].at
	}
	a.emit(i)
	a.fill(to, first, elements)
}

func (a *assembler) pack(to register, elements []register) {
	t, n := rtype.Of(to.typ.Elem()), len(elements)
	a.step(func(f *frame) { *f.slice(to.at) = rtype.Slice{Data: t.NewArray(n), Len: n, Cap: n} })
	a.fill(to, a.word(0), elements)
}

// fill stores elements in a slice, from the index in the register first on.
func (a *assembler) fill(slice register, first int32, elements []register) {
	t := slice.typ.Elem()
	for i, element := range elements {
		a.store(location{
			typ: t, mode: inSequence, base: selfOffset, extent: slice.at, index: first, stride: narrow(t.Size()), offset: narrow(uintptr(i) * t.Size()),
		}, element)
	}
}

// elements returns a slice or a string as a slice.
func (f *frame) elements(at int32) rtype.Slice {
	of := get[sequence](f, at)
	return rtype.Slice{Data: of.data, Len: of.len, Cap: of.len}
}

func copySlice(count, to, from register) step {
	t := rtype.Of(to.typ.Elem())
	return func(f *frame) { *f.int(count.at) = int64(t.CopySlice(*f.slice(to.at), f.elements(from.at))) }
}

func appendSlice(to, from, rest register) step {
	t, size := rtype.Of(to.typ.Elem()), int(to.typ.Elem().Size())
	return func(f *frame) {
		slice, more := *f.slice(from.at), f.elements(rest.at)
		end := slice.Len
		if more.Len > slice.Cap-end {
			slice = t.Grow(slice, more.Len)
		}
		if slice.Len = end + more.Len; more.Len > 0 {
			t.CopySlice(rtype.Slice{Data: unsafe.Add(slice.Data, end*size), Len: more.Len}, more)
		}
		*f.slice(to.at) = slice
	}
}

func clearNumbers(slice register) step {
	size := int(slice.typ.Elem().Size())
	return func(f *frame) { clear(unsafe.Slice((*byte)(f.slice(slice.at).Data), f.slice(slice.at).Len*size)) }
}

func makeSlice(general *trap) step {
	to, length, capacity, element := general.out[0].at, general.in[0].at, general.in[1].at, general.out[0].typ.Elem()
	t, most := rtype.Of(element), uint64(1<<40/max(element.Size(), 1))
	return func(f *frame) {
		if n, room := *f.uint(length), *f.uint(capacity); n <= room && room <= most {
			*f.slice(to) = rtype.Slice{Data: t.NewArray(int(room)), Len: int(n), Cap: int(room)}
		} else {
			general.run(f)
		}
	}
}

func makeMap(general *trap) step {
	t, to := rtype.MapOf(general.out[0].typ), general.out[0].at
	return func(f *frame) { *f.pointer(to) = t.New() }
}

func remakeMap(general *trap) step {
	t, to := rtype.MapOf(general.out[0].typ), general.out[0].at
	return func(f *frame) {
		if m := *get[map[int]int](f, to); m == nil || len(m) > run.SmallMap { // all maps keep their length alike
			*f.pointer(to) = t.New()
		} else {
			t.Value(*f.pointer(to)).Clear()
		}
	}
}

// reslice returns the step of a slice expression.
func (a *assembler) reslice(general *trap, given run.Bounds) step {
	to, from, t := general.out[0].at, general.in[0].at, general.in[0].typ
	size, length, capacity := uint64(1), from+wordSize, from+wordSize
	isString, isArray := t.Kind() == reflect.String, t.Kind() == reflect.Pointer
	switch {
	case isArray:
		length = a.word(uint64(t.Elem().Len()))
		size, capacity = uint64(t.Elem().Elem().Size()), length
	case !isString:
		size, capacity = uint64(t.Elem().Size()), from+2*wordSize
	}
	bounds, rest := [3]int32{a.word(0), length, capacity}, general.in[1:]
	for i, present := range [3]bool{given.Low, given.High, given.Max} {
		if present {
			bounds[i], rest = rest[0].at, rest[1:]
		}
	}
	return func(f *frame) {
		data, low, high, most := *f.pointer(from), *f.uint(bounds[0]), *f.uint(bounds[1]), *f.uint(bounds[2])
		if low > high || high > most || most > *f.uint(capacity) || isArray && data == nil {
			general.run(f)
			return
		}
		if low < most { // a pointer past the end would keep its neighbour alive
			data = unsafe.Add(data, low*size)
		}
		if *f.pointer(to), *f.uint(to + wordSize) = data, high-low; !isString {
			*f.uint(to + 2*wordSize) = most - low
		}
	}
}

// beginRange returns the step that begins a range over a map or a string.
func beginRange(general *trap) step {
	over, to := general.in[0].at, general.out[0].at
	cursor := func(f *frame) *run.Cursor {
		c := get[*run.Cursor](f, to)
		if *c == nil {
			*c = &run.Cursor{}
		}
		return *c
	}
	if general.in[0].typ.Kind() == reflect.Map {
		t := rtype.MapOf(general.in[0].typ)
		return func(f *frame) { cursor(f).Entries.Reset(t.Value(*f.pointer(over))) }
	}
	return func(f *frame) {
		c := cursor(f)
		c.Text, c.Offset = *get[string](f, over), 0
	}
}

// nextEntry returns the step that goes on with a range over a map.
func nextEntry(general *trap) step {
	cursor, more, key, element := general.in[0].at, general.out[0].at, general.out[1].at, general.out[2].at
	keyType, elementType := rtype.Of(general.out[1].typ), rtype.Of(general.out[2].typ)
	return func(f *frame) {
		entries := &(*get[*run.Cursor](f, cursor)).Entries
		if *get[bool](f, more) = entries.Next(); *get[bool](f, more) {
			k, e := rtype.Entry(entries)
			keyType.Copy(f.at(key), k)
			elementType.Copy(f.at(element), e)
		}
	}
}

// nextRune returns the step that goes on with a range over a string.
func nextRune(general *trap) step {
	cursor, more, index, value := general.in[0].at, general.out[0].at, general.out[1].at, general.out[2].at
	return func(f *frame) {
		c := *get[*run.Cursor](f, cursor)
		r, size := utf8.DecodeRuneInString(c.Text[c.Offset:])
		*get[bool](f, more), *f.int(index), *f.int(value) = size > 0, int64(c.Offset), int64(r)
		c.Offset += size
	}
}
