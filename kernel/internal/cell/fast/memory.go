package fast

import (
	"reflect"
	"unsafe"

	"github.com/planted/planted/kernel/internal/cell/form"
	"github.com/planted/planted/kernel/internal/cell/rtype"
	"github.com/planted/planted/kernel/internal/cell/run"
	"github.com/planted/planted/kernel/internal/cell/split"
)

// location is a place, as far as one instruction can reach it.
type location struct {
	typ    reflect.Type
	mode   mode
	base   int32 // the register with the pointer
	offset int32
	// Of an element: the register of the index, the bytes between elements, and the instruction's f.
	index, stride, extent int32
	site                  site // if reaching it can fail
}

type mode int

const (
	pointed    mode = iota // at the offset from base
	inSequence             // in the slice or string that lies extent bytes from base
	inArray                // in the array of that extent at base
	whole                  // inSequence, as a whole element
)

func inFrame(r register) location { return location{typ: r.typ, base: selfOffset, offset: r.at} }

func (l location) isInFrame() bool { return l.mode == pointed && l.base == selfOffset }

func (a *assembler) memory(statement form.Statement) {
	switch s := statement.(type) {
	case form.Move:
		a.move(s.To, a.read(s.From).at)
	case form.Relabel:
		if s.To.Type.Kind() == reflect.Interface && s.To.Type != s.From.Type { // == relies on the first word being the type's own
			a.box(form.Box{To: s.To, From: s.From})
		} else {
			a.move(s.To, a.read(s.From).at)
		}
	case form.Load:
		if from := a.follow(s.From); len(s.From.Path) == 0 {
			a.move(s.To, from.offset)
		} else {
			a.load(s.To, from)
		}
	case form.Store:
		if to := a.follow(s.To); len(s.To.Path) == 0 {
			a.copy(to, inFrame(a.read(s.From)))
		} else {
			a.store(to, a.read(s.From))
		}
	case form.Address:
		a.address(a.locate(s.To).at, a.follow(s.Of))
	case form.New:
		to, t := a.locate(s.To).at, rtype.Of(s.To.Type.Elem())
		a.step(func(f *frame) { *f.pointer(to) = t.New() })
	case form.Length:
		a.length(s)
	case form.Lookup:
		a.lookUp(s)
	case form.Update:
		a.store(a.insert(s), a.read(s.Element))
	}
}

// follow emits all of a path but what the instruction at its end can do itself.
func (a *assembler) follow(place form.Place) location {
	l := inFrame(a.read(place.Root))
	for _, step := range place.Path {
		switch step.Kind {
		case form.Pointee: // only ever of the root
			l = location{base: l.offset}
			if step.MayBeNil {
				l.site.at = &step.At
			}
		case form.Field:
			l.offset = narrow(uintptr(l.offset) + step.Field.Offset)
		case form.Element:
			l = a.element(l, step)
		}
		l.typ = step.Type
	}
	return l
}

func (a *assembler) element(of location, step form.Step) location {
	stride := narrow(step.Type.Size())
	if step.InRange(of.typ) {
		of.offset = narrow(int(of.offset) + run.Integer(step.Index.Constant)*int(stride))
		return of
	}
	if of.mode != pointed || isElsewhere(of.site.at, step.At) {
		of = a.settle(of)
	}
	l := location{
		mode: inSequence, base: of.base, extent: of.offset, index: a.read(step.Index).at, stride: stride,
		site: site{at: &step.At, unsigned: !isSigned(step.Index.Type)},
	}
	if of.typ.Kind() == reflect.Array {
		l.mode, l.offset, l.extent = inArray, of.offset, narrow(of.typ.Len())
	}
	return l
}

// isElsewhere reports whether two checks are too far apart to share an instruction, which has one position.
func isElsewhere(first *split.Position, second split.Position) bool {
	return first != nil && first.Line != second.Line
}

// settle puts the address of l into a spare register.
func (a *assembler) settle(l location) location {
	pointer := a.spare(pointerType)
	a.address(pointer, l)
	return location{typ: l.typ, base: pointer}
}

func (a *assembler) access(op opcode, value int32, l location) instruction {
	if l.site.at != nil {
		a.site = l.site
	}
	return instruction{sure: l.site.at == nil, op: op, a: value, b: l.base, c: l.index, d: l.stride, e: l.offset, f: l.extent, shift: signShift(l.typ)}
}

func (a *assembler) address(to int32, of location) {
	a.compute(a.access([...]opcode{pointed: opAddress, inSequence: opAddressField, inArray: opAddressInArray}[of.mode], to, of))
}

// access is the load and the store of a size in a mode.
type access struct {
	size uintptr
	mode mode
}

var accesses = map[access][2]opcode{
	{8, pointed}: {opLoad, opStore}, {4, pointed}: {opLoad32, opStore32}, {2, pointed}: {opLoad16, opStore16}, {1, pointed}: {opLoad8, opStore8},
	{8, whole}: {opLoadElement, opStoreElement}, {4, whole}: {opLoadElement32, opStoreElement32}, {1, whole}: {opLoadElement8, opStoreElement8},
	{8, inSequence}: {opLoadField, opStoreField}, {8, inArray}: {opLoadInArray, opStoreInArray},
}

func isScalar(t reflect.Type) bool {
	_, ok := accesses[access{t.Size(), pointed}]
	return ok && !rtype.HasPointers(t)
}

func isWord(t reflect.Type) bool { return t.Size() == wordSize && isScalar(t) }

// scalarAccess returns the load and the store of a scalar, and its location as they need it.
func (a *assembler) scalarAccess(l location) ([2]opcode, location) {
	if ops, ok := accesses[access{l.typ.Size(), whole}]; ok && l.mode == inSequence && uintptr(l.stride) == l.typ.Size() && l.offset == 0 {
		return ops, l
	}
	if _, ok := accesses[access{l.typ.Size(), l.mode}]; !ok {
		l = a.settle(l)
	}
	return accesses[access{l.typ.Size(), l.mode}], l
}

func (a *assembler) load(to form.Operand, from location) {
	switch {
	case from.isInFrame() && to.Type.Size()%wordSize == 0 && from.offset%wordSize == 0:
		a.move(to, from.offset)
	case isScalar(to.Type):
		ops, from := a.scalarAccess(from)
		i := a.access(ops[0], a.locate(to).at, from)
		i.brief = to.Brief
		a.compute(i)
	default:
		a.copy(inFrame(a.locate(to)), from)
	}
}

func (a *assembler) store(to location, from register) {
	if !isScalar(from.typ) || to.isInFrame() && from.typ.Size() == wordSize && to.offset%wordSize == 0 {
		a.copy(to, inFrame(from))
		return
	}
	ops, to := a.scalarAccess(to)
	a.emit(a.access(ops[1], from.at, to))
}

// copy assigns one location to another, of which at least one is in the frame. Scalars must be whole words there.
func (a *assembler) copy(to, from location) {
	const mostWords = 16
	t := to.typ
	if isScalar(t) {
		a.compute(instruction{op: opMove, a: to.offset, b: from.offset})
		return
	}
	plain := t.Size()%wordSize == 0 && t.Size() <= mostWords*wordSize
	for _, l := range []*location{&to, &from} {
		if l.mode != pointed || !plain && l.site.at != nil {
			*l = a.settle(*l)
		} else if l.site.at != nil {
			a.site = l.site
		}
	}
	if t.Size() == 0 && from.site.at == nil && to.site.at == nil {
		return
	}
	i := instruction{op: opCopyWords, a: to.base, d: to.offset, b: from.base, e: from.offset, c: int32(t.Size() / wordSize)}
	switch {
	case !plain:
		typ := rtype.Of(t)
		a.step(func(f *frame) { typ.Copy(unsafe.Add(*f.pointer(i.a), i.d), unsafe.Add(*f.pointer(i.b), i.e)) })
		return
	case t.Size() == wordSize:
		i.op = opCopyPointer
	case t.Kind() == reflect.Slice:
		i.op = opCopySlice
	case t.Kind() == reflect.String:
		i.op = opCopyString
	case t.Kind() == reflect.Interface:
		i.op = opCopyInterface
	case t.Size() == 2*wordSize && !rtype.HasPointers(t):
		i.op = opCopyPair
	}
	for _, offset := range rtype.PointerOffsets(t, 0) {
		i.f |= 1 << (offset / wordSize)
	}
	a.emit(i)
}
