package lower

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/planted/planted/kernel/internal/cell/form"
	"github.com/planted/planted/kernel/internal/cell/run"
)

func (l *lowering) block(position int, block *ssa.BasicBlock) {
	if position > 0 {
		l.emit(form.Label{Block: position})
	}
	start := len(l.Body)
	for _, instruction := range l.plan.instructions[block] {
		if instruction.Pos().IsValid() {
			l.pos = instruction.Pos()
		}
		switch last := instruction.(type) {
		case *ssa.Phi, *ssa.Extract: // their registers are written by others
		case *ssa.Jump:
			l.jump(block, 0, len(l.Body) > start)
		case *ssa.If:
			l.emitIf(l.condition(last.Cond), func() { l.jump(block, 0, false) })
			l.jump(block, 1, true)
		case *ssa.Return:
			for i, result := range l.Results {
				l.move(result.Operand, l.use(last.Results[i]))
			}
			l.emit(form.Return{})
		case *ssa.Panic:
			l.raise(last)
			l.emit(form.Return{})
		default:
			if l.plan.folded[valueOf(instruction)] == nil {
				l.instruction(instruction)
			}
		}
		l.expire()
	}
}

func (l *lowering) raise(instruction *ssa.Panic) {
	raise := run.Raise
	if !instruction.Pos().IsValid() { // go/ssa made it up
		raise = run.RaiseFault
	}
	l.operate(nil, raise, l.useAll(instruction.X))
}

func phis(block *ssa.BasicBlock) (list []*ssa.Phi) {
	for _, instruction := range block.Instrs {
		phi, ok := instruction.(*ssa.Phi)
		if !ok {
			break
		}
		list = append(list, phi)
	}
	return list
}

func (l *lowering) condition(v ssa.Value) form.Expression {
	if l.plan.folded[v] != nil {
		return l.binary(v.(*ssa.BinOp))
	}
	truth := l.use(v)
	return form.Expression{X: truth, Op: token.NEQ, Y: form.Zero(truth.Type)}
}

// jump takes an edge of the graph. Each jump backwards listens for an interrupt.
func (l *lowering) jump(from *ssa.BasicBlock, edge int, mayFallThrough bool) {
	to := from.Succs[edge]
	l.assignPhis(from, edge)
	distance := l.plan.position[to] - l.plan.position[from]
	if distance <= 0 {
		l.Loops = true
		l.emit(form.Jump{Block: l.plan.position[to], Backwards: true, At: l.here()})
	} else if distance != 1 || !mayFallThrough {
		l.emit(form.Jump{Block: l.plan.position[to]})
	}
}

// assignPhis gives the variables of the next block their values, all at once.
func (l *lowering) assignPhis(from *ssa.BasicBlock, edge int) {
	to := from.Succs[edge]
	incoming := slices.Index(to.Preds, from)
	var moves []form.Move
	for _, phi := range phis(to) {
		target, source := l.define(phi), l.use(phi.Edges[incoming])
		if source.Is(target) {
			continue
		}
		if slices.ContainsFunc(moves, func(m form.Move) bool { return m.To.Is(source) }) { // it will have been overwritten
			saved := l.temporary(source.Type)
			l.emit(form.Move{To: saved, From: source})
			source = saved
		}
		moves = append(moves, form.Move{To: target, From: source})
	}
	for _, move := range moves {
		l.emit(move)
	}
}
