package assist

import (
	"go/types"
	"strconv"
	"strings"
)

// A candidate is a name with its meaning: an object, or else a package.
type candidate struct {
	name   string
	object types.Object
	owners []types.Type // of a member: the types whose documentation may describe it
	path   string
}

// Match is a name with what kind of thing it is, and its type.
type Match struct {
	Text, Kind, Signature string
}

func (c candidate) match() Match { return Match{c.name, c.kind(), c.signature()} }

func (c candidate) kind() string {
	switch obj := c.object.(type) {
	case nil:
		return "module" // the word for which JupyterLab has an icon
	case *types.Func:
		if obj.Signature().Recv() != nil {
			return "method"
		}
		return "function"
	case *types.Builtin:
		return "function"
	case *types.TypeName:
		return "type"
	case *types.Var:
		if obj.IsField() {
			return "field"
		}
		return "variable"
	}
	return "constant"
}

func (c candidate) signature() string {
	switch obj := c.object.(type) {
	case nil:
		return strconv.Quote(c.path)
	case *types.Builtin:
		return "func" + builtins[c.name].signature
	case *types.TypeName:
		switch t := obj.Type().Underlying().(type) {
		case *types.Struct:
			return "struct"
		case *types.Interface:
			return "interface"
		default:
			return typeString(t)
		}
	}
	return strings.TrimPrefix(typeString(c.object.Type()), "invalid type")
}

func typeString(t types.Type) string { return types.TypeString(t, qualifier) }

// qualifier spells a package as a cell would.
func qualifier(pkg *types.Package) string {
	if pkg.Path() == "main" || isPrelude(pkg) {
		return ""
	}
	return pkg.Name()
}
