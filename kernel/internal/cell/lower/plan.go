package lower

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// plan is the order in which a function's instructions are lowered, and who uses their values.
type plan struct {
	blocks        []*ssa.BasicBlock // in reverse postorder, so that only loops jump backwards
	position      map[*ssa.BasicBlock]int
	instructions  map[*ssa.BasicBlock][]ssa.Instruction
	uses          map[ssa.Value]int
	crossesBlocks map[ssa.Value]bool
	extracts      map[ssa.Value][]*ssa.Extract
	// folded values have no register: their only user spells out the instruction that makes them.
	folded map[ssa.Value]ssa.Instruction
	// firstValue is what is stored in a variable before anything can read it or fail.
	firstValue   map[*ssa.Alloc]ssa.Value
	checked      map[ssa.Instruction]bool
	leavesDefers bool // to its frame
	// shares gives values the register of another, which saves moves on the edges of the graph.
	shares map[ssa.Value]ssa.Value
}

func newPlan(fn *ssa.Function) *plan {
	p := &plan{
		position: map[*ssa.BasicBlock]int{}, instructions: map[*ssa.BasicBlock][]ssa.Instruction{},
		uses: map[ssa.Value]int{}, crossesBlocks: map[ssa.Value]bool{},
		extracts: map[ssa.Value][]*ssa.Extract{}, folded: map[ssa.Value]ssa.Instruction{},
		firstValue: map[*ssa.Alloc]ssa.Value{}, checked: map[ssa.Instruction]bool{}, leavesDefers: leavesDefers(fn),
	}
	p.visit(fn.Blocks[0])
	slices.Reverse(p.blocks)
	spans := expressionSpans(fn)
	for i, block := range p.blocks {
		p.position[block] = i
		p.instructions[block] = reloadForStores(callsFirst(packArguments(gatherTables(block.Instrs)), spans))
		for _, instruction := range p.instructions[block] {
			p.countUses(instruction)
		}
	}
	p.findChecked()
	for _, block := range p.blocks {
		p.fold(p.instructions[block])
		p.findFirstValues(p.instructions[block])
	}
	p.shares = coalesce(p)
	for _, result := range p.resultVariables(fn) {
		p.crossesBlocks[result] = true
	}
	return p
}

func (p *plan) visit(block *ssa.BasicBlock) {
	if _, seen := p.position[block]; seen {
		return
	}
	p.position[block] = 0
	for _, next := range block.Succs { // the last ends up first, which saves a jump
		p.visit(next)
	}
	p.blocks = append(p.blocks, block)
}

func (p *plan) countUses(instruction ssa.Instruction) {
	_, isPhi := instruction.(*ssa.Phi)
	if isPhi {
		p.crossesBlocks[instruction.(ssa.Value)] = true
	}
	if extract, ok := instruction.(*ssa.Extract); ok {
		p.noteExtract(extract)
	}
	for _, v := range operands(instruction) {
		p.uses[v]++
		if source, ok := v.(ssa.Instruction); isPhi || ok && source.Block() != instruction.Block() {
			p.crossesBlocks[v] = true
		}
	}
}

func (p *plan) noteExtract(extract *ssa.Extract) {
	if extract.Block() != extract.Tuple.(ssa.Instruction).Block() {
		p.crossesBlocks[extract] = true
	}
	for _, other := range p.extracts[extract.Tuple] {
		if other.Index == extract.Index { // they will share a register
			p.crossesBlocks[other], p.crossesBlocks[extract] = true, true
		}
	}
	p.extracts[extract.Tuple] = append(p.extracts[extract.Tuple], extract)
}

func (p *plan) findFirstValues(instructions []ssa.Instruction) {
	for i, instruction := range instructions[1:] {
		variable, _ := instructions[i].(*ssa.Alloc)
		if store, ok := instruction.(*ssa.Store); ok && variable != nil && store.Addr == variable {
			p.firstValue[variable] = store.Val
		}
	}
}

func operands(instruction ssa.Instruction) (values []ssa.Value) {
	switch i := instruction.(type) {
	case *packed:
		return i.elements
	case *table:
		return []ssa.Value{i.array}
	}
	for _, v := range instruction.Operands(nil) {
		if *v != nil {
			values = append(values, *v)
		}
	}
	return values
}

// valueOf returns what an instruction computes, or nil.
func valueOf(instruction ssa.Instruction) ssa.Value {
	if arguments, ok := instruction.(*packed); ok {
		return arguments.Slice
	}
	v, _ := instruction.(ssa.Value)
	return v
}

// resultVariables lists what a function returns after its deferred calls. It is
// empty unless the function leaves those to its frame.
func (p *plan) resultVariables(fn *ssa.Function) (variables []ssa.Value) {
	if !p.leavesDefers {
		return nil
	}
	for _, instruction := range fn.Recover.Instrs {
		if load, ok := instruction.(*ssa.UnOp); ok {
			variables = append(variables, load.X)
		}
	}
	return variables
}
