package rtype

import (
	"encoding/binary"
	"go/token"
	"reflect"
	"unsafe"
)

// The types below mirror package internal/abi.

type header struct {
	size, pointerBytes uintptr
	hash               uint32
	flags              uint8
	align, fieldAlign  uint8
	kind               uint8
	equal              func(unsafe.Pointer, unsafe.Pointer) bool
	gcData             *byte
	str, pointerToThis offset
}

const (
	flagUncommon  = 1 << 0
	flagExtraStar = 1 << 1
	flagNamed     = 1 << 2
	flagRegular   = 1 << 3 // == and hashing look at its bytes, and at all of them
	flagDirect    = 1 << 5 // an interface holds the value itself, not a pointer to it
)

// uncommon follows the descriptor of a type that has a name or methods.
type uncommon struct {
	pkgPath         offset
	count, exported uint16
	methodsAt, _    uint32
}

type method struct{ name, signature, viaInterface, direct offset }

type interfaceDescriptor struct {
	header
	pkgPath *byte
	methods []interfaceMethod
}

type interfaceMethod struct{ name, signature offset }

type structDescriptor struct {
	header
	pkgPath *byte
	fields  []structField
}

type structField struct {
	name   *byte
	typ    *header
	offset uintptr
}

// words is an interface value.
type words struct{ typ, data unsafe.Pointer }

// offset refers to a name, a type or code. For types made at run time it is a
// key in the runtime's table, which also keeps the target alive.
type offset int32

//go:linkname register reflect.addReflectOff
func register(unsafe.Pointer) offset

func headerOf(t reflect.Type) *header { return (*header)((*words)(unsafe.Pointer(&t)).data) }

func (h *header) reflectType() reflect.Type {
	var value any
	(*words)(unsafe.Pointer(&value)).typ = unsafe.Pointer(h)
	return reflect.TypeOf(value)
}

func typeOffset(t reflect.Type) offset { return register(unsafe.Pointer(headerOf(t))) }

// descriptorSize is the size of the header together with the part particular to kind.
func descriptorSize(kind reflect.Kind) uintptr {
	const word = unsafe.Sizeof(uintptr(0))
	size := unsafe.Sizeof(header{})
	switch kind {
	case reflect.Func, reflect.Pointer, reflect.Slice:
		return size + word
	case reflect.Chan:
		return size + 2*word
	case reflect.Array:
		return size + 3*word
	case reflect.Interface, reflect.Struct:
		return size + 4*word
	case reflect.Map:
		return size + mapDescriptorWords*word
	default:
		return size
	}
}

// name is the name of a type, field or method.
type name struct {
	text, tag, pkgPath string
	embedded           bool
}

func (n name) encode() *byte {
	const exported, tagged, qualified, embedded = 1, 2, 4, 8
	b := append(binary.AppendUvarint([]byte{0}, uint64(len(n.text))), n.text...)
	if token.IsExported(n.text) {
		b[0] |= exported
	}
	if n.embedded {
		b[0] |= embedded
	}
	if n.tag != "" {
		b[0] |= tagged
		b = append(binary.AppendUvarint(b, uint64(len(n.tag))), n.tag...)
	}
	if n.pkgPath != "" {
		b[0] |= qualified
		b = binary.NativeEndian.AppendUint32(b, uint32(name{text: n.pkgPath}.offset()))
	}
	return &b[0]
}

func (n name) offset() offset { return register(unsafe.Pointer(n.encode())) }
