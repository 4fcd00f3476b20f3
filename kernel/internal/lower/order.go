package lower

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Go leaves open whether `x + f()` reads x before or after f has changed it.
// go/ssa reads first, and the Go compiler calls first. Code such as
// `total += next()` or `nodes[i].left = grow()` relies on the compiler's choice
// without its author knowing, so this file makes that choice too.

// span is the statement, or the expression in a statement's header, that is evaluated as one.
type span struct{ from, to token.Pos }

func (s span) contains(pos token.Pos) bool { return s.from <= pos && pos < s.to }

// expressionSpans maps the position of each call and receive to its span.
func expressionSpans(fn *ssa.Function) map[token.Pos]span {
	spans := map[token.Pos]span{}
	var visit func(ast.Node) bool
	visit = func(outer ast.Node) bool {
		switch outer.(type) {
		case ast.Expr, *ast.AssignStmt, *ast.ReturnStmt, *ast.SendStmt, *ast.ValueSpec:
		default:
			return true
		}
		ast.Inspect(outer, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.CallExpr:
				spans[node.Lparen] = span{outer.Pos(), outer.End()}
			case *ast.UnaryExpr:
				spans[node.OpPos] = span{outer.Pos(), outer.End()}
			case *ast.FuncLit:
				return false
			}
			return true
		})
		return false
	}
	switch syntax := fn.Syntax().(type) {
	case nil:
	case *ast.FuncLit:
		ast.Inspect(syntax.Body, visit)
	default:
		ast.Inspect(syntax, visit)
	}
	return spans
}

// callsFirst moves each call ahead of the reads in its span that it does not need.
func callsFirst(instructions []ssa.Instruction, spans map[token.Pos]span) (out []ssa.Instruction) {
	for _, instruction := range instructions {
		s, ok := spans[instruction.Pos()]
		if !ok || !hasEffects(instruction) {
			out = append(out, instruction)
			continue
		}
		start := len(out)
		for start > 0 && (!out[start-1].Pos().IsValid() || s.contains(out[start-1].Pos())) {
			start--
		}
		before, after := partition(out[start:], instruction)
		out = append(append(append(out[:start], before...), instruction), after...)
	}
	return out
}

func hasEffects(instruction ssa.Instruction) bool {
	switch i := instruction.(type) {
	case *ssa.Call:
		builtin, ok := i.Call.Value.(*ssa.Builtin)
		return !ok || builtin.Name() == "append" || builtin.Name() == "copy"
	case *ssa.UnOp:
		return i.Op == token.ARROW
	}
	return false
}

// partition divides the instructions ahead of call into those that must stay there, and the rest.
func partition(instructions []ssa.Instruction, call ssa.Instruction) (before, after []ssa.Instruction) {
	needed := map[ssa.Value]bool{}
	need := func(instruction ssa.Instruction) {
		for _, v := range operands(instruction) {
			needed[v] = true
		}
	}
	need(call)
	for _, instruction := range slices.Backward(instructions) {
		if canWait(instruction, needed) {
			after = append(after, instruction)
		} else {
			before = append(before, instruction)
			need(instruction)
		}
	}
	slices.Reverse(before)
	slices.Reverse(after)
	return before, after
}

func canWait(instruction ssa.Instruction, needed map[ssa.Value]bool) bool {
	if needed[valueOf(instruction)] {
		return false
	}
	switch i := instruction.(type) {
	case *ssa.UnOp:
		return i.Op != token.ARROW && i.Pos().IsValid()
	case *ssa.BinOp, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Index:
		return i.Pos().IsValid() || literalOf(valueOf(i)) != nil // they can fail, so must not leave an earlier statement
	case *ssa.Field, *ssa.Convert, *ssa.ChangeType, *ssa.ChangeInterface, *ssa.MakeInterface:
		return true
	case *ssa.Lookup:
		return !i.CommaOk
	case *ssa.Store:
		literal := literalOf(i.Addr)
		return literal != nil && !needed[literal]
	case *ssa.Slice:
		return literalOf(i.X) != nil
	}
	return false
}

// literalOf returns the composite literal that an address lies in, or nil.
func literalOf(address ssa.Value) ssa.Value {
	switch v := address.(type) {
	case *ssa.FieldAddr:
		return literalOf(v.X)
	case *ssa.IndexAddr:
		return literalOf(v.X)
	case *ssa.Alloc:
		if v.Comment == "slicelit" || v.Comment == "complit" {
			return v
		}
	}
	return nil
}
