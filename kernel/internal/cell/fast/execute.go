package fast

import (
	"math"
	"unsafe"

	"gonum.org/v1/gonum/blas/blas64"

	"github.com/planted/planted/kernel/internal/cell/rtype"
	"github.com/planted/planted/kernel/internal/cell/run"
)

// execute runs the root frame's function, and the calls that it makes, in one loop.
//
// Its shape is what makes it quick, so measure any change. It is one switch, whose cases
// all leave by its end: one jump more for each instruction doubles the cost. f and next
// are found again after calling out, so that the compiler never saves them. What the
// cases use is small enough to be inlined, which Go stops doing if the function grows by much.
// And the jump through the table lies within 32 bytes of where the cases come back to.
func (f *frame) execute() {
	next, s := f.stack.entry, f.stack
	for {
		pc := next
		next = pc.next
		switch pc.op {
		case opMove | withPrelude:
			f.prelude(pc)
			fallthrough
		case opMove:
			*f.int(pc.a) = *f.int(pc.b)
		case opExtend:
			*f.int(pc.a) = pc.extend(*f.int(pc.b))
		case opAdd | withPrelude:
			f.prelude(pc)
			fallthrough
		case opAdd:
			*f.int(pc.a) = *f.int(pc.b) + *f.int(pc.c)
		case opElementThenAdd:
			*f.int(pc.first.a) = *(*int64)(f.element(pc.first, f.follow(pc.first, pc.first.b, pc.first.f), 8))
			*f.int(pc.a) = *f.int(pc.b) + *f.int(pc.c)
		case opSubtract | withPrelude:
			f.prelude(pc)
			fallthrough
		case opSubtract:
			*f.int(pc.a) = *f.int(pc.b) - *f.int(pc.c)
		case opMultiply | withPrelude:
			f.prelude(pc)
			fallthrough
		case opMultiply:
			*f.int(pc.a) = *f.int(pc.b) * *f.int(pc.c)
		case opDivide | withPrelude:
			f.prelude(pc)
			fallthrough
		case opDivide:
			*f.int(pc.a) = *f.int(pc.b) / f.divisor(pc)
		case opRemainder | withPrelude:
			f.prelude(pc)
			fallthrough
		case opRemainder:
			*f.int(pc.a) = *f.int(pc.b) % f.divisor(pc)
		case opDivideUnsigned:
			*f.uint(pc.a) = *f.uint(pc.b) / uint64(f.divisor(pc))
		case opRemainderUnsigned:
			*f.uint(pc.a) = *f.uint(pc.b) % uint64(f.divisor(pc))
		case opHalve | withPrelude:
			f.prelude(pc)
			fallthrough
		case opHalve:
			x, mask := *f.int(pc.b), *f.int(pc.c)
			*f.int(pc.a) = (x + x>>63&mask) >> (pc.shift & 63)
		case opLowBits | withPrelude:
			f.prelude(pc)
			fallthrough
		case opLowBits:
			x, mask := *f.int(pc.b), *f.int(pc.c)
			*f.int(pc.a) = (x+x>>63&mask)&mask - x>>63&mask
		case opAnd | withPrelude:
			f.prelude(pc)
			fallthrough
		case opAnd:
			*f.int(pc.a) = *f.int(pc.b) & *f.int(pc.c)
		case opOr:
			*f.int(pc.a) = *f.int(pc.b) | *f.int(pc.c)
		case opXor | withPrelude:
			f.prelude(pc)
			fallthrough
		case opXor:
			*f.int(pc.a) = *f.int(pc.b) ^ *f.int(pc.c)
		case opAndNot:
			*f.int(pc.a) = *f.int(pc.b) &^ *f.int(pc.c)
		case opShiftLeft:
			*f.int(pc.a) = *f.int(pc.b) << *f.uint(pc.c)
		case opShiftRight:
			*f.int(pc.a) = *f.int(pc.b) >> *f.uint(pc.c)
		case opShiftRightUnsigned | withPrelude:
			f.prelude(pc)
			fallthrough
		case opShiftRightUnsigned:
			*f.uint(pc.a) = *f.uint(pc.b) >> *f.uint(pc.c)
		case opMin | withPrelude:
			f.prelude(pc)
			fallthrough
		case opMin:
			*f.int(pc.a) = min(*f.int(pc.b), *f.int(pc.c))
		case opMax | withPrelude:
			f.prelude(pc)
			fallthrough
		case opMax:
			*f.int(pc.a) = max(*f.int(pc.b), *f.int(pc.c))

		case opAddFloat | withPrelude:
			f.prelude(pc)
			fallthrough
		case opAddFloat:
			*f.float(pc.a) = *f.float(pc.b) + *f.float(pc.c)
		case opElementThenAddFloat:
			*f.int(pc.first.a) = *(*int64)(f.element(pc.first, f.follow(pc.first, pc.first.b, pc.first.f), 8))
			*f.float(pc.a) = *f.float(pc.b) + *f.float(pc.c)
		case opSubtractFloat | withPrelude:
			f.prelude(pc)
			fallthrough
		case opSubtractFloat:
			*f.float(pc.a) = *f.float(pc.b) - *f.float(pc.c)
		case opElementThenSubtractFloat:
			*f.int(pc.first.a) = *(*int64)(f.element(pc.first, f.follow(pc.first, pc.first.b, pc.first.f), 8))
			*f.float(pc.a) = *f.float(pc.b) - *f.float(pc.c)
		case opMultiplyFloat | withPrelude:
			f.prelude(pc)
			fallthrough
		case opMultiplyFloat:
			*f.float(pc.a) = *f.float(pc.b) * *f.float(pc.c)
		case opElementThenMultiplyFloat:
			*f.int(pc.first.a) = *(*int64)(f.element(pc.first, f.follow(pc.first, pc.first.b, pc.first.f), 8))
			*f.float(pc.a) = *f.float(pc.b) * *f.float(pc.c)
		case opDivideFloat | withPrelude:
			f.prelude(pc)
			fallthrough
		case opDivideFloat:
			*f.float(pc.a) = *f.float(pc.b) / *f.float(pc.c)
		case opMinFloat:
			*f.float(pc.a) = min(*f.float(pc.b), *f.float(pc.c))
		case opMaxFloat:
			*f.float(pc.a) = max(*f.float(pc.b), *f.float(pc.c))
		case opSqrt:
			*f.float(pc.a) = math.Sqrt(*f.float(pc.b))
		case opToFloat | withPrelude:
			f.prelude(pc)
			fallthrough
		case opToFloat:
			*f.float(pc.a) = float64(*f.int(pc.b))
		case opToInt:
			*f.int(pc.a) = int64(*f.float(pc.b))
		case opProductPlus | withPrelude:
			f.prelude(pc)
			fallthrough
		case opProductPlus:
			*f.int(pc.a) = *f.int(pc.b)**f.int(pc.c) + *f.int(pc.d)
		case opProductPlusFloat | withPrelude:
			f.prelude(pc)
			fallthrough
		case opProductPlusFloat:
			*f.float(pc.a) = float64(*f.float(pc.b)**f.float(pc.c)) + *f.float(pc.d) // the conversion forbids fusing the two
		case opElementThenProductPlus:
			*f.int(pc.first.a) = *(*int64)(f.element(pc.first, f.follow(pc.first, pc.first.b, pc.first.f), 8))
			*f.float(pc.a) = float64(*f.float(pc.b)**f.float(pc.c)) + *f.float(pc.d)
		case opProductMinusFloat:
			*f.float(pc.a) = float64(*f.float(pc.b)**f.float(pc.c)) - *f.float(pc.d)
		case opMinusProductFloat:
			*f.float(pc.a) = *f.float(pc.d) - float64(*f.float(pc.b)**f.float(pc.c))
		case opProductTimesFloat:
			*f.float(pc.a) = *f.float(pc.b) * *f.float(pc.c) * *f.float(pc.d)
		case opProductOverFloat:
			*f.float(pc.a) = *f.float(pc.b) * *f.float(pc.c) / *f.float(pc.d)
		case opSumTimesFloat:
			*f.float(pc.a) = (*f.float(pc.b) + *f.float(pc.c)) * *f.float(pc.d)
		case opOverSumFloat:
			*f.float(pc.a) = *f.float(pc.d) / (*f.float(pc.b) + *f.float(pc.c))
		case opDifferenceOverFloat:
			*f.float(pc.a) = (*f.float(pc.b) - *f.float(pc.c)) / *f.float(pc.d)
		case opQuotientPlusFloat:
			*f.float(pc.a) = *f.float(pc.b) / *f.float(pc.c) + *f.float(pc.d)
		case opDifferenceTimesFloat:
			*f.float(pc.a) = (*f.float(pc.b) - *f.float(pc.c)) * *f.float(pc.d)

		case opAddress:
			*f.pointer(pc.a) = f.follow(pc, pc.b, pc.e)
		case opLoad | withPrelude:
			f.prelude(pc)
			fallthrough
		case opLoad:
			*f.int(pc.a) = *(*int64)(f.follow(pc, pc.b, pc.e))
		case opLoad8:
			*f.int(pc.a) = pc.extend(int64(*(*uint8)(f.follow(pc, pc.b, pc.e))))
		case opLoad16:
			*f.int(pc.a) = pc.extend(int64(*(*uint16)(f.follow(pc, pc.b, pc.e))))
		case opLoad32:
			*f.int(pc.a) = pc.extend(int64(*(*uint32)(f.follow(pc, pc.b, pc.e))))
		case opStore | withPrelude:
			f.prelude(pc)
			fallthrough
		case opStore:
			*(*int64)(f.follow(pc, pc.b, pc.e)) = *f.int(pc.a)
		case opStore8:
			*(*uint8)(f.follow(pc, pc.b, pc.e)) = *get[uint8](f, pc.a)
		case opStore16:
			*(*uint16)(f.follow(pc, pc.b, pc.e)) = *get[uint16](f, pc.a)
		case opStore32:
			*(*uint32)(f.follow(pc, pc.b, pc.e)) = *get[uint32](f, pc.a)
		case opIncreaseFloat:
			*(*float64)(f.follow(pc, pc.b, pc.e)) += *f.float(pc.a)
		case opLoadElement | withPrelude:
			f.prelude(pc)
			fallthrough
		case opLoadElement:
			*f.int(pc.a) = *(*int64)(f.element(pc, f.follow(pc, pc.b, pc.f), 8))
		case opElementThenLoad:
			*f.int(pc.first.a) = *(*int64)(f.element(pc.first, f.follow(pc.first, pc.first.b, pc.first.f), 8))
			*f.int(pc.a) = *(*int64)(f.element(pc, f.follow(pc, pc.b, pc.f), 8))
		case opLoadElement8 | withPrelude:
			f.prelude(pc)
			fallthrough
		case opLoadElement8:
			*f.int(pc.a) = pc.extend(int64(*(*uint8)(f.element(pc, f.follow(pc, pc.b, pc.f), 1))))
		case opLoadElement32:
			*f.int(pc.a) = pc.extend(int64(*(*uint32)(f.element(pc, f.follow(pc, pc.b, pc.f), 4))))
		case opStoreElement | withPrelude:
			f.prelude(pc)
			fallthrough
		case opStoreElement:
			*(*int64)(f.element(pc, f.follow(pc, pc.b, pc.f), 8)) = *f.int(pc.a)
		case opElementThenStore:
			*f.int(pc.first.a) = *(*int64)(f.element(pc.first, f.follow(pc.first, pc.first.b, pc.first.f), 8))
			*(*int64)(f.element(pc, f.follow(pc, pc.b, pc.f), 8)) = *f.int(pc.a)
		case opStoreElement8 | withPrelude:
			f.prelude(pc)
			fallthrough
		case opStoreElement8:
			*(*uint8)(f.element(pc, f.follow(pc, pc.b, pc.f), 1)) = *get[uint8](f, pc.a)
		case opStoreElement32:
			*(*uint32)(f.element(pc, f.follow(pc, pc.b, pc.f), 4)) = *get[uint32](f, pc.a)
		case opIncreaseElement | withPrelude:
			f.prelude(pc)
			fallthrough
		case opIncreaseElement:
			*(*int64)(f.element(pc, f.follow(pc, pc.b, pc.f), 8)) += *f.int(pc.a)
		case opElementThenIncrease:
			*f.int(pc.first.a) = *(*int64)(f.element(pc.first, f.follow(pc.first, pc.first.b, pc.first.f), 8))
			*(*int64)(f.element(pc, f.follow(pc, pc.b, pc.f), 8)) += *f.int(pc.a)
		case opIncreaseElementFloat | withPrelude:
			f.prelude(pc)
			fallthrough
		case opIncreaseElementFloat:
			*(*float64)(f.element(pc, f.follow(pc, pc.b, pc.f), 8)) += *f.float(pc.a)
		case opElementThenIncreaseFloat:
			*f.int(pc.first.a) = *(*int64)(f.element(pc.first, f.follow(pc.first, pc.first.b, pc.first.f), 8))
			*(*float64)(f.element(pc, f.follow(pc, pc.b, pc.f), 8)) += *f.float(pc.a)
		case opLoadInRow | withPrelude:
			f.prelude(pc)
			fallthrough
		case opLoadInRow:
			of := (*sequence)(f.follow(pc.first, pc.first.b, pc.first.f))
			row := pc.first.field(of.data, f.index(pc.first, of.len))
			*f.int(pc.a) = *(*int64)(f.element(pc, row, 8))
		case opStoreInRow | withPrelude:
			f.prelude(pc)
			fallthrough
		case opStoreInRow:
			of := (*sequence)(f.follow(pc.first, pc.first.b, pc.first.f))
			row := pc.first.field(of.data, f.index(pc.first, of.len))
			*(*int64)(f.element(pc, row, 8)) = *f.int(pc.a)
		case opAddressField | withPrelude:
			f.prelude(pc)
			fallthrough
		case opAddressField:
			of := (*sequence)(f.follow(pc, pc.b, pc.f))
			*f.pointer(pc.a) = pc.field(of.data, f.index(pc, of.len))
		case opLoadField | withPrelude:
			f.prelude(pc)
			fallthrough
		case opLoadField:
			of := (*sequence)(f.follow(pc, pc.b, pc.f))
			*f.int(pc.a) = *(*int64)(pc.field(of.data, f.index(pc, of.len)))
		case opStoreField:
			of := (*sequence)(f.follow(pc, pc.b, pc.f))
			*(*int64)(pc.field(of.data, f.index(pc, of.len))) = *f.int(pc.a)
		case opAddressInArray:
			*f.pointer(pc.a) = pc.field(f.follow(pc, pc.b, 0), f.index(pc, int(pc.f)))
		case opLoadInArray | withPrelude:
			f.prelude(pc)
			fallthrough
		case opLoadInArray:
			*f.int(pc.a) = *(*int64)(pc.field(f.follow(pc, pc.b, 0), f.index(pc, int(pc.f))))
		case opStoreInArray | withPrelude:
			f.prelude(pc)
			fallthrough
		case opStoreInArray:
			*(*int64)(pc.field(f.follow(pc, pc.b, 0), f.index(pc, int(pc.f)))) = *f.int(pc.a)
		case opLoadEntry | withPrelude:
			f.prelude(pc)
			fallthrough
		case opLoadEntry:
			if at := entry(*get[*blas64.General](f, pc.b), *f.int(pc.c), *f.int(pc.d)); at != nil {
				*f.float(pc.a) = *at
			} else {
				next = pc.taken
			}
		case opStoreEntry:
			if at := entry(*get[*blas64.General](f, pc.b), *f.int(pc.c), *f.int(pc.d)); at != nil {
				*at = *f.float(pc.a)
			} else {
				next = pc.taken
			}
		case opAddressThenPointer:
			of := (*sequence)(f.follow(pc.first, pc.first.b, pc.first.f))
			*f.pointer(pc.first.a) = pc.first.field(of.data, f.index(pc.first, of.len))
			fallthrough
		case opCopyPointer:
			*(*unsafe.Pointer)(f.follow(pc, pc.a, pc.d)) = *(*unsafe.Pointer)(f.follow(pc, pc.b, pc.e))
		case opAddressThenSlice:
			of := (*sequence)(f.follow(pc.first, pc.first.b, pc.first.f))
			*f.pointer(pc.first.a) = pc.first.field(of.data, f.index(pc.first, of.len))
			fallthrough
		case opCopySlice:
			*(*rtype.Slice)(f.follow(pc, pc.a, pc.d)) = *(*rtype.Slice)(f.follow(pc, pc.b, pc.e))
		case opAddressThenString:
			of := (*sequence)(f.follow(pc.first, pc.first.b, pc.first.f))
			*f.pointer(pc.first.a) = pc.first.field(of.data, f.index(pc.first, of.len))
			fallthrough
		case opCopyString:
			*(*string)(f.follow(pc, pc.a, pc.d)) = *(*string)(f.follow(pc, pc.b, pc.e))
		case opAddressThenInterface:
			of := (*sequence)(f.follow(pc.first, pc.first.b, pc.first.f))
			*f.pointer(pc.first.a) = pc.first.field(of.data, f.index(pc.first, of.len))
			fallthrough
		case opCopyInterface:
			*(*any)(f.follow(pc, pc.a, pc.d)) = *(*any)(f.follow(pc, pc.b, pc.e))
		case opAddressThenPair:
			of := (*sequence)(f.follow(pc.first, pc.first.b, pc.first.f))
			*f.pointer(pc.first.a) = pc.first.field(of.data, f.index(pc.first, of.len))
			fallthrough
		case opCopyPair:
			*(*[2]uint64)(f.follow(pc, pc.a, pc.d)) = *(*[2]uint64)(f.follow(pc, pc.b, pc.e))
		case opAddressThenWords:
			of := (*sequence)(f.follow(pc.first, pc.first.b, pc.first.f))
			*f.pointer(pc.first.a) = pc.first.field(of.data, f.index(pc.first, of.len))
			fallthrough
		case opCopyWords:
			pc.copyWords(f.follow(pc, pc.a, pc.d), f.follow(pc, pc.b, pc.e))
		case opAppend:
			slice := *f.slice(pc.b)
			*f.int(pc.d) = int64(slice.Len)
			if slice.Len += int(pc.c); uint(slice.Len) <= uint(slice.Cap) {
				*f.slice(pc.a) = slice
			} else {
				f, next = f.grow(pc)
			}
		case opAppendWord | withPrelude:
			f.prelude(pc)
			fallthrough
		case opAppendWord:
			slice := *f.slice(pc.b)
			if slice.Len < slice.Cap {
				*(*int64)(unsafe.Add(slice.Data, slice.Len*wordSize)) = *f.int(pc.e)
				slice.Len++
				*f.slice(pc.a) = slice
			} else {
				*f.int(pc.d) = int64(slice.Len)
				f, next = f.grow(pc)
			}

		case opIfTrue | withPrelude:
			f.prelude(pc)
			fallthrough
		case opIfTrue:
			if *get[bool](f, pc.b) {
				next = pc.taken
			}
		case opPointerThenIfEqual:
			*f.pointer(pc.first.d) = *(*unsafe.Pointer)(f.follow(pc.first, pc.first.b, pc.first.e))
			fallthrough
		case opIfEqual | withPrelude:
			f.prelude(pc)
			fallthrough
		case opIfEqual:
			if *f.int(pc.b) == *f.int(pc.c) {
				next = pc.taken
			}
		case opElementThenIfEqual:
			*f.int(pc.first.a) = *(*int64)(f.element(pc.first, f.follow(pc.first, pc.first.b, pc.first.f), 8))
			if *f.int(pc.b) == *f.int(pc.c) {
				next = pc.taken
			}
		case opIfLess | withPrelude:
			f.prelude(pc)
			fallthrough
		case opIfLess:
			if *f.int(pc.b) < *f.int(pc.c) {
				next = pc.taken
			}
		case opElementThenIfLess:
			*f.int(pc.first.a) = *(*int64)(f.element(pc.first, f.follow(pc.first, pc.first.b, pc.first.f), 8))
			if *f.int(pc.b) < *f.int(pc.c) {
				next = pc.taken
			}
		case opIfLessUnsigned:
			if *f.uint(pc.b) < *f.uint(pc.c) {
				next = pc.taken
			}
		case opIfEqualFloat:
			if *f.float(pc.b) == *f.float(pc.c) {
				next = pc.taken
			}
		case opIfLessFloat | withPrelude:
			f.prelude(pc)
			fallthrough
		case opIfLessFloat:
			if *f.float(pc.b) < *f.float(pc.c) {
				next = pc.taken
			}
		case opElementThenIfLessFloat:
			*f.int(pc.first.a) = *(*int64)(f.element(pc.first, f.follow(pc.first, pc.first.b, pc.first.f), 8))
			if *f.float(pc.b) < *f.float(pc.c) {
				next = pc.taken
			}
		case opIfAtMostFloat | withPrelude:
			f.prelude(pc)
			fallthrough
		case opIfAtMostFloat:
			if *f.float(pc.b) <= *f.float(pc.c) {
				next = pc.taken
			}
		case opIfByte:
			if *(*bool)(f.follow(pc.first, pc.first.b, pc.first.e)) {
				next = pc.taken
			}
		case opIfElement | withPrelude:
			f.prelude(pc)
			fallthrough
		case opIfElement:
			if *(*bool)(f.element(pc.first, f.follow(pc.first, pc.first.b, pc.first.f), 1)) {
				next = pc.taken
			}
		case opPointerThenIfStep:
			*f.pointer(pc.first.d) = *(*unsafe.Pointer)(f.follow(pc.first, pc.first.b, pc.first.e))
			fallthrough
		case opIfStep | withPrelude:
			f.prelude(pc)
			fallthrough
		case opIfStep:
			f.reach(pc)
			(*(*step)(unsafe.Pointer(&pc.data)))(f)
			if f, next = s.resume(); *get[bool](f, f.pc.b) {
				next = f.pc.taken
			}
		case opLoopIfLess | withPrelude:
			f.prelude(pc)
			fallthrough
		case opLoopIfLess:
			*f.int(pc.a) = *f.int(pc.d) + *f.int(pc.e)
			if *f.int(pc.b) < *f.int(pc.c) {
				next = pc.taken
			}
			if s.signalled() {
				f, next = f.poll(pc, next)
			}
		case opLoopIfEqual | withPrelude:
			f.prelude(pc)
			fallthrough
		case opLoopIfEqual:
			if *f.int(pc.b) == *f.int(pc.c) {
				next = pc.taken
			}
			if s.signalled() {
				f, next = f.poll(pc, next)
			}
		case opLoop | withPrelude:
			f.prelude(pc)
			fallthrough
		case opLoop, opPoll:
			if s.signalled() {
				f, next = f.poll(pc, next)
			}

		case opPointerThenStep:
			*f.pointer(pc.first.d) = *(*unsafe.Pointer)(f.follow(pc.first, pc.first.b, pc.first.e))
			fallthrough
		case opStep | withPrelude:
			f.prelude(pc)
			fallthrough
		case opStep:
			f.reach(pc)
			(*(*step)(unsafe.Pointer(&pc.data)))(f)
			f, next = s.resume()
		case opTrap:
			f.reach(pc)
			(*trap)(pc.data).run(f)
			if f, next = s.resume(); s.signalled() {
				f, next = s.noticeAndResume()
			}
		case opCallFloat:
			f.reach(pc)
			result := (*(*func(float64) float64)(unsafe.Pointer(&pc.data)))(*f.float(pc.b))
			f, next = s.resume()
			*f.float(f.pc.a) = result
		case opCallCompiled:
			f.reach(pc)
			pc.call().compiled.Make(pc.call().function, unsafe.Pointer(f))
			if f, next = s.resume(); s.signalled() {
				f, next = s.noticeAndResume()
			}
		case opCallShort | withPrelude:
			f.prelude(pc)
			fallthrough
		case opCallShort:
			f.reach(pc)
			in := &pc.call().compiled.Arguments
			bits, float := rtype.Short(pc.call().function)(
				*f.uint(in.Integers[0]), *f.uint(in.Integers[1]), *f.uint(in.Integers[2]), *f.uint(in.Integers[3]), *f.float(in.Floats[0]), *f.float(in.Floats[1]))
			f, next = s.resume()
			if *f.uint(f.pc.a), *f.float(f.pc.b) = bits, float; s.signalled() {
				f, next = s.noticeAndResume()
			}
		case opPointerThenCall:
			*f.pointer(pc.first.d) = *(*unsafe.Pointer)(f.follow(pc.first, pc.first.b, pc.first.e))
			fallthrough
		case opCall | withPrelude:
			f.prelude(pc)
			fallthrough
		case opCall:
			f.reach(pc)
			if last := f.callee(pc); last.isReady() && !s.signalled() {
				callee := s.push(last.frame, f, pc)
				pc.group.lend(callee.words(headSize), f)
				if f, next = callee, last.entry; pc.wide {
					f, next = f.lendRest(next)
				}
			} else {
				f, next = f.call(pc.call().slot, nil)
			}
		case opInterfaceThenInvoke:
			*get[any](f, pc.first.d) = *(*any)(f.follow(pc.first, pc.first.b, pc.first.e))
			fallthrough
		case opInvoke:
			f.reach(pc)
			if last := f.callee(pc); last.methods == *f.pointer(pc.b) && last.isReady() && !s.signalled() {
				callee := s.push(last.frame, f, pc)
				pc.group.lend(callee.words(headSize), f)
				if f, next = callee, last.entry; pc.wide {
					f, next = f.lendRest(next)
				}
			} else {
				f, next = f.invoke(pc.call())
			}
		case opPointerThenCallValue:
			*f.pointer(pc.first.d) = *(*unsafe.Pointer)(f.follow(pc.first, pc.first.b, pc.first.e))
			fallthrough
		case opCallValue | withPrelude:
			f.prelude(pc)
			fallthrough
		case opCallValue:
			f.reach(pc)
			last, closure := f.callee(pc), pc.call().shape.Closure(f.follow(pc, pc.b, 0))
			if closure != nil && closure.Slot == last.frame.bucket.slot && len(closure.Captured) <= run.FewCaptured && last.isReady() && !s.signalled() {
				callee := s.push(last.frame, f, pc)
				pc.group.lend(callee.words(headSize), f)
				lendCaptured(callee.words(pc.call().capturedAt), closure)
				if f, next = callee, last.entry; pc.wide {
					f, next = f.lendRest(next)
				}
			} else {
				f, next = f.callValue(pc.call(), *f.pointer(pc.b))
			}
		case opReturnWord | withPrelude:
			f.prelude(pc)
			fallthrough
		case opReturnWord:
			if f.caller == nil {
				*f.int(pc.a) = *f.int(pc.b)
				f.reach(pc)
				return
			}
			*(*int64)(unsafe.Pointer(f.result)) = *f.int(pc.b)
			f.forget(&pc.group)
			f, next = s.pop(f)
		case opReturnTruth | withPrelude:
			f.prelude(pc)
			fallthrough
		case opReturnTruth:
			if f.caller == nil {
				*f.int(pc.a) = *f.int(pc.b)
				f.reach(pc)
				return
			}
			*(*int64)(unsafe.Pointer(f.result)) = *f.int(pc.b)
			f.forget(&pc.group)
			if f, next = s.pop(f); next.op == opIfTrue {
				if pc, next = next, next.next; *get[bool](f, pc.b) {
					next = pc.taken
				}
			}
		case opReturnPointer:
			if f.caller == nil {
				*f.pointer(pc.a) = *f.pointer(pc.b)
				f.reach(pc)
				return
			}
			*(*unsafe.Pointer)(unsafe.Pointer(f.result)) = *f.pointer(pc.b)
			f.forget(&pc.group)
			f, next = s.pop(f)
		case opReturn:
			if f.caller != nil {
				f, next = f.leave(pc)
			} else if next = pc.taken; next == nil {
				f.reach(pc)
				return
			}
		}
	}
}
