package symbols

import (
	"cmp"
	"go/token"
	"go/types"
	"path"
	"reflect"
	"strings"
)

// Reflection gives the checker the types of compiled values that come with no type data.
type Reflection struct {
	library  *Library
	named    map[reflect.Type]types.Type
	packages map[string]*types.Package
}

// NewReflection returns a Reflection that takes the types of the library's packages from it.
func NewReflection(library *Library) *Reflection {
	return &Reflection{library, map[reflect.Type]types.Type{}, map[string]*types.Package{}}
}

// Of returns the checker's type for t.
func (r *Reflection) Of(t reflect.Type) types.Type {
	switch {
	case t.Name() == "" || t.Kind() == reflect.UnsafePointer && t.PkgPath() == "unsafe":
		return r.underlying(t)
	case t.PkgPath() == "":
		return types.Universe.Lookup(t.Name()).Type()
	case r.named[t] != nil:
		return r.named[t]
	}
	if pkg, err := r.library.Import(t.PkgPath()); err == nil {
		if obj, ok := pkg.Scope().Lookup(t.Name()).(*types.TypeName); ok {
			return obj.Type()
		}
	}
	return r.declare(t)
}

func (r *Reflection) declare(t reflect.Type) types.Type {
	name, _, _ := strings.Cut(t.String(), ".")
	pkg := r.pkg(t.PkgPath(), name)
	named := types.NewNamed(types.NewTypeName(token.NoPos, pkg, t.Name(), nil), nil, nil)
	r.named[t] = named
	named.SetUnderlying(r.underlying(t))
	for method := range reflect.PointerTo(t).Methods() {
		var receiver types.Type = named
		if _, onValue := t.MethodByName(method.Name); !onValue {
			receiver = types.NewPointer(named)
		}
		signature := r.signature(method.Type, types.NewParam(token.NoPos, pkg, "", receiver))
		named.AddMethod(types.NewFunc(token.NoPos, pkg, method.Name, signature))
	}
	return named
}

func (r *Reflection) pkg(importPath, name string) *types.Package {
	if r.packages[importPath] == nil {
		r.packages[importPath] = types.NewPackage(importPath, cmp.Or(name, path.Base(importPath)))
	}
	return r.packages[importPath]
}

var channelDirections = map[reflect.ChanDir]types.ChanDir{
	reflect.BothDir: types.SendRecv, reflect.SendDir: types.SendOnly, reflect.RecvDir: types.RecvOnly,
}

func (r *Reflection) underlying(t reflect.Type) types.Type {
	switch t.Kind() {
	case reflect.Array:
		return types.NewArray(r.Of(t.Elem()), int64(t.Len()))
	case reflect.Chan:
		return types.NewChan(channelDirections[t.ChanDir()], r.Of(t.Elem()))
	case reflect.Func:
		return r.signature(t, nil)
	case reflect.Interface:
		var methods []*types.Func
		for method := range t.Methods() {
			methods = append(methods, types.NewFunc(token.NoPos, r.pkg(method.PkgPath, ""), method.Name, r.signature(method.Type, nil)))
		}
		return types.NewInterfaceType(methods, nil).Complete()
	case reflect.Map:
		return types.NewMap(r.Of(t.Key()), r.Of(t.Elem()))
	case reflect.Pointer:
		return types.NewPointer(r.Of(t.Elem()))
	case reflect.Slice:
		return types.NewSlice(r.Of(t.Elem()))
	case reflect.Struct:
		var fields []*types.Var
		var tags []string
		for field := range t.Fields() {
			fields = append(fields, types.NewField(token.NoPos, r.pkg(field.PkgPath, ""), field.Name, r.Of(field.Type), field.Anonymous))
			tags = append(tags, string(field.Tag))
		}
		return types.NewStruct(fields, tags)
	case reflect.UnsafePointer:
		return types.Typ[types.UnsafePointer]
	}
	return types.Universe.Lookup(t.Kind().String()).Type()
}

// signature takes t's first parameter for the receiver, if there is one.
func (r *Reflection) signature(t reflect.Type, receiver *types.Var) *types.Signature {
	var params, results []*types.Var
	for in := range t.Ins() {
		params = append(params, types.NewParam(token.NoPos, nil, "", r.Of(in)))
	}
	for out := range t.Outs() {
		results = append(results, types.NewParam(token.NoPos, nil, "", r.Of(out)))
	}
	if receiver != nil {
		params = params[1:]
	}
	return types.NewSignatureType(receiver, nil, nil, types.NewTuple(params...), types.NewTuple(results...), t.IsVariadic())
}
