package rtype

import (
	"reflect"
	"unsafe"
)

// Declared is a new type. It is made in steps, so that it can mention itself:
// Declare, then SetUnderlying, then SetMethods, which may be called again at any time.
type Declared struct {
	value, pointer descriptor
	entries        map[Signature]*entry // of every method that it has ever had
	complete       bool                 // it has been given its methods once
}

// Declaration is what must be known of a type before its parts exist.
type Declaration struct {
	String  string // as %T prints it
	PkgPath string
	Named   bool
	Local   bool // it mentions a type of a function's own, whose name says nothing of its identity
	// Shape has the kind and memory layout of the underlying type and, for a
	// function, as many parameters and results. What it points to is immaterial.
	Shape reflect.Type
}

// Declare returns a type that other types can already be built from.
func Declare(d Declaration) *Declared {
	t := &Declared{value: newDescriptor(d), entries: map[Signature]*entry{}}
	if kind := d.Shape.Kind(); kind != reflect.Interface && kind != reflect.Pointer { // those have no methods
		t.pointer = newDescriptor(Declaration{String: "*" + d.String, PkgPath: d.PkgPath, Local: d.Local, Shape: reflect.TypeFor[*byte]()})
		*(**header)(unsafe.Add(unsafe.Pointer(t.pointer.header), unsafe.Sizeof(header{}))) = t.value.header
		t.value.pointerToThis = register(unsafe.Pointer(t.pointer.header))
	}
	return t
}

// Type returns the declared type.
func (t *Declared) Type() reflect.Type { return t.value.reflectType() }

// SetUnderlying replaces the declaration's shape by the real underlying type.
func (t *Declared) SetUnderlying(underlying reflect.Type) {
	t.value.adopt(underlying)
	if underlying.Kind() != reflect.Struct || !isRegular(underlying) {
		return
	}
	size := underlying.Size() // reflect would hash and compare it field by field
	equal := func(x, y unsafe.Pointer) bool {
		return unsafe.String((*byte)(x), size) == unsafe.String((*byte)(y), size)
	}
	register(FuncValue(reflect.ValueOf(equal))) // the collector does not look into an arena
	t.value.flags, t.value.equal = t.value.flags|flagRegular, equal
}

func isRegular(structure reflect.Type) bool {
	var size uintptr
	for field := range structure.Fields() {
		if size += field.Type.Size(); field.Name == "_" || headerOf(field.Type).flags&flagRegular == 0 {
			return false
		}
	}
	return size == structure.Size()
}

// descriptor is a type's header, followed in memory by the part for its kind, the
// uncommon part and a function's parameters. Its methods lie further on in its arena.
type descriptor struct {
	*header
	uncommon *uncommon
	arena    *arena
	methods  []method
	spare    []method // the table before, to be used again
	hidden   map[*itab]*header
}

func newDescriptor(d Declaration) descriptor {
	uncommonAt := descriptorSize(d.Shape.Kind())
	rest := unsafe.Sizeof(uncommon{}) + uintptr(len(parameters(d.Shape)))*unsafe.Sizeof(uintptr(0))
	arena, base := allocate(uncommonAt + rest + unsafe.Sizeof(method{}))
	id := register(base)

	t := descriptor{header: (*header)(base), uncommon: (*uncommon)(unsafe.Add(base, uncommonAt)), arena: arena}
	*t.uncommon = uncommon{pkgPath: name{text: d.PkgPath}.offset(), methodsAt: uint32(rest)}
	t.hash, t.str = hashOf(d, id), name{text: d.String}.offset()
	if d.Named {
		t.flags = flagNamed
	}
	t.adopt(d.Shape)
	return t
}

// adopt copies everything from source but its identity.
func (t descriptor) adopt(source reflect.Type) {
	from := headerOf(source)
	register(unsafe.Pointer(from))
	identity := *t.header
	size := descriptorSize(source.Kind())
	copy(unsafe.Slice((*byte)(unsafe.Pointer(t.header)), size), unsafe.Slice((*byte)(unsafe.Pointer(from)), size))
	t.hash, t.str, t.pointerToThis = identity.hash, identity.str, identity.pointerToThis
	t.flags = from.flags&^(flagExtraStar|flagNamed) | flagUncommon | identity.flags&flagNamed

	if in := parameters(source); len(in) > 0 {
		copy(unsafe.Slice((**header)(unsafe.Add(unsafe.Pointer(t.uncommon), unsafe.Sizeof(uncommon{}))), len(in)), in)
	}
}

// parameters lists a function's parameters, then its results.
func parameters(t reflect.Type) (list []*header) {
	if t.Kind() != reflect.Func {
		return nil
	}
	for in := range t.Ins() {
		list = append(list, headerOf(in))
	}
	for out := range t.Outs() {
		list = append(list, headerOf(out))
	}
	return list
}
