package extract

import (
	"cmp"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"

	"golang.org/x/tools/go/packages"
)

// comments maps "Name", "Type.Member" and "" (the package) to doc comments.
type comments map[string]string

func docComments(pkg *packages.Package) (comments, error) {
	fset := token.NewFileSet()
	var files []*ast.File
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(fset, name, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	parsed, err := doc.NewFromFiles(fset, files, pkg.PkgPath)
	if err != nil {
		return nil, err
	}
	c := comments{"": parsed.Doc}
	c.addFuncs("", parsed.Funcs)
	c.addValues(append(parsed.Consts, parsed.Vars...))
	for _, t := range parsed.Types {
		c[t.Name] = t.Doc
		c.addFuncs("", t.Funcs)
		c.addFuncs(t.Name+".", t.Methods)
		c.addValues(append(t.Consts, t.Vars...))
		c.addMembers(t.Name+".", t.Decl.Specs[0].(*ast.TypeSpec).Type)
	}
	return c, nil
}

func (c comments) addFuncs(prefix string, funcs []*doc.Func) {
	for _, f := range funcs {
		c[prefix+f.Name] = f.Doc
	}
}

func (c comments) addValues(groups []*doc.Value) {
	for _, group := range groups {
		for _, spec := range group.Decl.Specs {
			value := spec.(*ast.ValueSpec)
			for _, name := range value.Names {
				c[name.Name] = cmp.Or(value.Doc.Text(), value.Comment.Text(), group.Doc)
			}
		}
	}
}

func (c comments) addMembers(prefix string, t ast.Expr) {
	var members []*ast.Field
	switch t := t.(type) {
	case *ast.StructType:
		members = t.Fields.List
	case *ast.InterfaceType:
		members = t.Methods.List
	}
	for _, member := range members {
		for _, name := range member.Names {
			c[prefix+name.Name] = cmp.Or(member.Doc.Text(), member.Comment.Text())
		}
	}
}
