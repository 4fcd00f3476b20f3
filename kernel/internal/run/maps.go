package run

import (
	"reflect"
	"unicode/utf8"
)

// MakeMap returns the operation (), or (size hint).
func MakeMap(t reflect.Type) Operation {
	return func(in []reflect.Value) []reflect.Value {
		hint := 0
		if len(in) > 0 {
			hint = max(integer(in[0]), 0)
		}
		return one(reflect.MakeMapWithSize(t, hint))
	}
}

// Delete is the operation (map, key).
func Delete(in []reflect.Value) []reflect.Value {
	in[0].SetMapIndex(in[1], reflect.Value{})
	return nil
}

// Cursor is the state of a range over a map or a string.
type Cursor struct {
	over    reflect.Value
	entries *reflect.MapIter
	offset  int
}

// Range is the operation (map or string) that gives a *Cursor.
func Range(in []reflect.Value) []reflect.Value {
	cursor := &Cursor{over: in[0]}
	if in[0].Kind() == reflect.Map {
		cursor.entries = in[0].MapRange()
	}
	return one(reflect.ValueOf(cursor))
}

// NextEntry is the operation (cursor) that gives whether there is an entry, its key and its value.
func NextEntry(in []reflect.Value) []reflect.Value {
	c := in[0].Interface().(*Cursor)
	if c.entries.Next() {
		return []reflect.Value{reflect.ValueOf(true), c.entries.Key(), c.entries.Value()}
	}
	return []reflect.Value{reflect.ValueOf(false), reflect.Zero(c.over.Type().Key()), reflect.Zero(c.over.Type().Elem())}
}

// NextRune is NextEntry for a string.
func NextRune(c *Cursor) (ok bool, offset int, r rune) {
	r, size := utf8.DecodeRuneInString(c.over.String()[c.offset:])
	c.offset += size
	return size > 0, c.offset - size, r
}
