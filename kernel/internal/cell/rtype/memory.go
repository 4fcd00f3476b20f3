package rtype

import (
	"reflect"
	"unsafe"
)

// Type does with values of one type, given by their addresses, what compiled code
// does. It calls the runtime's entry points that Go has promised to keep.
type Type struct{ *header }

// Of returns t as a Type.
func Of(t reflect.Type) Type { return Type{headerOf(t)} }

// Slice is the layout of a slice.
type Slice struct {
	Data     unsafe.Pointer
	Len, Cap int
}

// New allocates a variable.
func (t Type) New() unsafe.Pointer { return mallocgc(t.size, t.header, true) }

// NewArray allocates n variables.
func (t Type) NewArray(n int) unsafe.Pointer { return newarray(t.header, n) }

// Grow returns s, which has no room for them, with more elements at its end. They must then be set.
func (t Type) Grow(s Slice, more int) Slice {
	return growslice(s.Data, s.Len+more, s.Cap, more, t.header)
}

// Copy assigns one variable to another.
func (t Type) Copy(to, from unsafe.Pointer) {
	switch plain := t.pointerBytes == 0; {
	case plain && t.size == WordSize:
		*(*uint64)(to) = *(*uint64)(from)
	case t.size == 1:
		*(*uint8)(to) = *(*uint8)(from)
	case plain && t.size == 2*WordSize:
		*(*[2]uint64)(to) = *(*[2]uint64)(from)
	default:
		typedmemmove(t.header, to, from)
	}
}

// CopySlice is copy.
func (t Type) CopySlice(to, from Slice) int { return typedslicecopy(t.header, to, from) }

// Clear zeroes a variable.
func (t Type) Clear(at unsafe.Pointer) { typedmemclr(t.header, at) }

// Equal is ==, and panics as that does.
func (t Type) Equal(x, y unsafe.Pointer) bool { return t.equal(x, y) }

// IsDirect reports whether an interface holds such a value itself, and not a pointer to it.
func (t Type) IsDirect() bool { return t.flags&flagDirect != 0 }

// Held returns the type of what an interface value with this first word holds, which is no type if it is nil.
func Held(first unsafe.Pointer, hasMethods bool) Type {
	if hasMethods && first != nil {
		return Type{(*methodTable)(first).dynamic}
	}
	return Type{(*header)(first)}
}

// FirstWord returns that of a value of the interface type t which holds a held, or nil if there can be none.
func (t Type) FirstWord(held Type, hasMethods bool) unsafe.Pointer {
	if hasMethods && held.header != nil {
		return getitab(t.header, held.header, true)
	}
	return unsafe.Pointer(held.header)
}

// Join is x + y + z, with less overhead than the runtime's for short strings.
func Join(x, y, z string) string {
	const short = 64
	n := len(x) + len(y) + len(z)
	if n > short || n == len(x) {
		return x + y + z
	}
	text := unsafe.Slice((*byte)(mallocgc(uintptr(n), nil, false)), n)
	copy(text, x)
	copy(text[len(x):], y)
	copy(text[len(x)+len(y):], z)
	return unsafe.String(unsafe.SliceData(text), n)
}

// Map is a map type.
type Map struct {
	*header
	keys keyKind
}

// keyKind chooses among the runtime's functions, as the compiler does.
type keyKind int

const (
	anyKeys keyKind = iota
	keys32
	keys64
	stringKeys
)

// MapOf returns t as a Map.
func MapOf(t reflect.Type) Map {
	const largestInline = 128
	m, key := Map{header: headerOf(t)}, t.Key()
	switch isInteger := key.Kind() <= reflect.Uintptr; {
	case t.Elem().Size() > largestInline:
	case isInteger && key.Size() == 4:
		m.keys = keys32
	case isInteger && key.Size() == 8:
		m.keys = keys64
	case key.Kind() == reflect.String:
		m.keys = stringKeys
	}
	return m
}

// New returns an empty map.
func (Map) New() unsafe.Pointer { return makemap() }

// Value returns the map m itself, and not a variable that holds it.
func (t Map) Value(m unsafe.Pointer) reflect.Value {
	words := [2]unsafe.Pointer{unsafe.Pointer(t.header), m}
	return reflect.ValueOf(*(*any)(unsafe.Pointer(&words)))
}

// Find returns the address of an element of the map m, which is only to be read if it is found.
func (t Map) Find(m, key unsafe.Pointer) (element unsafe.Pointer, found bool) {
	switch t.keys {
	case keys32:
		return mapaccess32(t.header, m, *(*uint32)(key))
	case keys64:
		return mapaccess64(t.header, m, *(*uint64)(key))
	case stringKeys:
		return mapaccessString(t.header, m, *(*string)(key))
	default:
		return mapaccess(t.header, m, key)
	}
}

// Insert returns the address of an element of the map m, which must then be set.
func (t Map) Insert(m, key unsafe.Pointer) unsafe.Pointer {
	switch t.keys {
	case keys32:
		return mapassign32(t.header, m, *(*uint32)(key))
	case keys64:
		return mapassign64(t.header, m, *(*uint64)(key))
	case stringKeys:
		return mapassignString(t.header, m, *(*string)(key))
	default:
		return mapassign(t.header, m, key)
	}
}

// Delete is delete.
func (t Map) Delete(m, key unsafe.Pointer) { mapdelete(t.header, m, key) }

// Entry returns the addresses of the key and the element that an iterator has reached.
func Entry(iterator *reflect.MapIter) (key, element unsafe.Pointer) {
	layout := (*struct {
		_            reflect.Value
		key, element unsafe.Pointer
	})(unsafe.Pointer(iterator))
	return layout.key, layout.element
}

//go:linkname mallocgc runtime.mallocgc
func mallocgc(size uintptr, t *header, zeroed bool) unsafe.Pointer

//go:linkname newarray runtime.newarray
func newarray(t *header, n int) unsafe.Pointer

//go:linkname growslice runtime.growslice
func growslice(data unsafe.Pointer, newLen, oldCap, more int, t *header) Slice

//go:linkname typedmemmove reflect.typedmemmove
func typedmemmove(t *header, to, from unsafe.Pointer)

//go:linkname typedmemclr reflect.typedmemclr
func typedmemclr(t *header, at unsafe.Pointer)

//go:linkname typedslicecopy reflect.typedslicecopy
func typedslicecopy(t *header, to, from Slice) int

//go:linkname getitab runtime.getitab
func getitab(asked, t *header, mayFail bool) unsafe.Pointer

//go:linkname mapdelete runtime.mapdelete
func mapdelete(t *header, m, key unsafe.Pointer)

//go:linkname makemap runtime.makemap_small
func makemap() unsafe.Pointer

//go:linkname mapaccess runtime.mapaccess2
func mapaccess(t *header, m, key unsafe.Pointer) (unsafe.Pointer, bool)

//go:linkname mapaccess32 runtime.mapaccess2_fast32
func mapaccess32(t *header, m unsafe.Pointer, key uint32) (unsafe.Pointer, bool)

//go:linkname mapaccess64 runtime.mapaccess2_fast64
func mapaccess64(t *header, m unsafe.Pointer, key uint64) (unsafe.Pointer, bool)

//go:linkname mapaccessString runtime.mapaccess2_faststr
func mapaccessString(t *header, m unsafe.Pointer, key string) (unsafe.Pointer, bool)

//go:linkname mapassign runtime.mapassign
func mapassign(t *header, m, key unsafe.Pointer) unsafe.Pointer

//go:linkname mapassign32 runtime.mapassign_fast32
func mapassign32(t *header, m unsafe.Pointer, key uint32) unsafe.Pointer

//go:linkname mapassign64 runtime.mapassign_fast64
func mapassign64(t *header, m unsafe.Pointer, key uint64) unsafe.Pointer

//go:linkname mapassignString runtime.mapassign_faststr
func mapassignString(t *header, m unsafe.Pointer, key string) unsafe.Pointer
