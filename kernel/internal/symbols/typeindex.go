package symbols

import (
	"reflect"
	"slices"
)

// typeIndex finds the compiled types that have no symbol of their own:
// unexported ones, internal ones and instances of generic ones. A cell can only
// meet such a type through a symbol that mentions it, so the symbols are searched.
type typeIndex struct {
	byName   map[typeName]reflect.Type
	seen     map[reflect.Type]bool
	searched map[string]bool
}

type typeName struct{ path, name string }

// Type returns the compiled type that reflect knows by this package path and name, or nil.
func (l *Library) Type(path, name string) reflect.Type {
	wanted := typeName{path, name}
	if t := l.named.byName[wanted]; t != nil {
		return t
	}
	for _, candidate := range l.mentioned(path) {
		l.search(candidate)
		if t := l.named.byName[wanted]; t != nil {
			return t
		}
	}
	return nil
}

// Learn makes t and every type that it mentions known to Type.
func (l *Library) Learn(t reflect.Type) { l.named.add(t) }

// mentioned lists first, then every package that the imported ones refer to.
func (l *Library) mentioned(first string) []string {
	paths := []string{first}
	for path := range l.types {
		paths = append(paths, path)
	}
	slices.Sort(paths[1:])
	return paths
}

func (l *Library) search(path string) {
	p := l.byPath[path]
	if p == nil || l.named.searched[path] {
		return
	}
	l.named.searched[path] = true
	for _, value := range p.Values() {
		l.named.add(reflect.TypeOf(value))
	}
}

func (x *typeIndex) add(t reflect.Type) {
	if x.seen[t] {
		return
	}
	x.seen[t] = true
	if t.Name() != "" {
		x.byName[typeName{t.PkgPath(), t.Name()}] = t
		x.add(reflect.PointerTo(t))
	}
	for method := range t.Methods() {
		x.add(method.Type)
	}
	switch t.Kind() {
	case reflect.Map:
		x.add(t.Key())
		x.add(t.Elem())
	case reflect.Array, reflect.Chan, reflect.Pointer, reflect.Slice:
		x.add(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			x.add(field.Type)
		}
	case reflect.Func:
		for in := range t.Ins() {
			x.add(in)
		}
		for out := range t.Outs() {
			x.add(out)
		}
	}
}
