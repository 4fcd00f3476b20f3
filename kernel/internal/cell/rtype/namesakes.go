package rtype

import (
	"hash/crc32"
	"reflect"
	"slices"
)

// A type that is declared again with other fields has the hash of the one before, and so have
// the types that are built from the two. That tells them from unrelated types in one comparison.

func hashOf(d Declaration, id offset) uint32 {
	if d.Local {
		return uint32(id) * 2654435761
	}
	return crc32.ChecksumIEEE([]byte(d.String))
}

// Namesakes reports whether a and b are spelled alike, but rest on different declarations of a name.
func Namesakes(a, b reflect.Type) bool {
	return a != b && headerOf(a).hash == headerOf(b).hash && a.String() == b.String() && !embedOtherAliases(a, b)
}

// embedOtherAliases reports whether two unnamed structs differ in what their spelling leaves out.
func embedOtherAliases(a, b reflect.Type) bool {
	return a.Name() == "" && a.Kind() == reflect.Struct &&
		!slices.EqualFunc(slices.Collect(a.Fields()), slices.Collect(b.Fields()), func(x, y reflect.StructField) bool { return x.Name == y.Name })
}

// MayBe reports whether held could be t or a namesake of it.
func (t Type) MayBe(held Type) bool { return held.header != nil && held.hash == t.hash }
