package fast

import (
	"reflect"
	"unsafe"

	"github.com/planted/planted/kernel/internal/cell/form"
	"github.com/planted/planted/kernel/internal/cell/split"
)

// assembler is the state of translating one function.
type assembler struct {
	allocator
	fn        *function
	code      []instruction
	site      site          // of the instructions to come
	labels    map[label]int // the instruction after each
	made      label         // the last label that is no block's
	postponed []postponed
	spares    map[reflect.Type]int32
}

var (
	wordType    = reflect.TypeFor[int64]()
	pointerType = reflect.TypeFor[unsafe.Pointer]()
)

func newAssembler(fn *function) *assembler {
	return &assembler{
		allocator: newAllocator(&fn.layout), fn: fn, site: site{at: &split.Position{}},
		labels: map[label]int{}, spares: map[reflect.Type]int32{},
	}
}

// receive lays out the registers that a caller sets and reads.
func (a *assembler) receive(fn *form.Function) {
	a.fn.parameters = a.inGroups(fn.Parameters)
	for _, result := range fn.Results {
		a.fn.results, a.fn.indirect = append(a.fn.results, a.locate(result.Operand)), append(a.fn.indirect, result.Indirect)
	}
	a.fn.captured = a.inGroups(fn.Captured)
	a.extend(a.fn.parameters...)
}

func (a *assembler) inGroups(operands []form.Operand) []register {
	start := a.size
	registers := a.readAll(operands)
	for end := start + padded(a.size-start); a.size < end; {
		a.reserve(wordType)
	}
	return registers
}

func (a *assembler) finish() *function {
	a.fn.entry = a.resolve()
	a.allocator.finish()
	return a.fn
}

func (a *assembler) statements(list []form.Statement) {
	for ; len(list) > 0; list = list[1:] {
		if joined := a.join(list); joined > 0 {
			list = list[joined-1:]
			continue
		}
		statement := list[0]
		a.control(statement)
		a.memory(statement)
		a.computation(statement)
		if s, ok := statement.(form.Operate); ok {
			a.operate(s)
		}
	}
}

// at says where the instructions to come are in the source.
func (a *assembler) at(position split.Position) {
	if position != *a.site.at {
		a.site.at = &position
	}
}

// spare returns a register for use within one statement.
func (a *assembler) spare(t reflect.Type) int32 {
	if a.spares[t] == 0 {
		a.spares[t] = a.fresh(t).at
	}
	return a.spares[t]
}

// unused returns a register that nothing reads.
func (a *assembler) unused() int32 { return a.spare(reflect.TypeFor[uintptr]()) }

func (a *assembler) emit(i instruction) {
	a.flushAll()
	a.put(i)
}

// compute emits an instruction that writes one word, the register a, and nothing else.
func (a *assembler) compute(i instruction) {
	a.flush(func(m postponed) bool { return m.from.covers(i.a) || m.to.covers(i.a) })
	a.put(i)
}

func (a *assembler) put(i instruction) {
	i.site = a.site
	a.code = append(a.code, i)
}

// step is a piece of work that is too rare, or too long, to be an instruction.
type step func(*frame)

func (a *assembler) step(do step) {
	a.emit(instruction{op: opStep, data: *(*unsafe.Pointer)(unsafe.Pointer(&do))})
}
