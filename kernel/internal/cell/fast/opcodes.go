package fast

// opcode says what an instruction does with its fields a to f. Most are registers, by their offsets.
type opcode uint8

// These compute the register a from b and c.
const (
	opMove   opcode = iota
	opExtend        // the low bits of b, with their sign
	opAdd
	opSubtract
	opMultiply
	opDivide
	opRemainder
	opDivideUnsigned
	opRemainderUnsigned
	opHalve   // divides by c+1, which is 1<<shift
	opLowBits // is the remainder of that
	opAnd
	opOr
	opXor
	opAndNot
	opShiftLeft
	opShiftRight
	opShiftRightUnsigned
	opMin
	opMax

	opAddFloat
	opSubtractFloat
	opMultiplyFloat
	opDivideFloat
	opMinFloat
	opMaxFloat
	opSqrt
	opToFloat
	opToInt

	// These have a third operand, d.
	opProductPlus
	opProductPlusFloat
	opProductMinusFloat
	opMinusProductFloat // d - b*c
	opProductTimesFloat
	opProductOverFloat
	opSumTimesFloat
	opOverSumFloat // d / (b+c)
	opDifferenceTimesFloat
	opDifferenceOverFloat
	opQuotientPlusFloat

	// These load a from, or store it to, the offset e from the pointer b.
	opAddress
	opLoad
	opLoad8
	opLoad16
	opLoad32
	opStore
	opStore8
	opStore16
	opStore32
	opIncreaseFloat // adds a to what is there

	// These do so at element number c of the slice or string at the offset f from the pointer b.
	opLoadElement
	opLoadElement8
	opLoadElement32
	opStoreElement
	opStoreElement8
	opStoreElement32
	opIncreaseElement
	opIncreaseElementFloat
	// These have that slice in an element of another, which first finds.
	opLoadInRow
	opStoreInRow
	// These go to the offset e in an element that is d bytes long,
	opAddressField
	opLoadField
	opStoreField
	// and these do so in the array of length f at the pointer b.
	opAddressInArray
	opLoadInArray
	opStoreInArray
	// These are At and Set of the matrix b, at row c and column d.
	opLoadEntry
	opStoreEntry

	// These copy to the offset d from the pointer a, from the offset e from the pointer b.
	opCopyPointer
	opCopySlice
	opCopyString
	opCopyInterface
	opCopyPair
	opCopyWords // c of them, where the bits of f mark the pointers

	opAppend     // a is b with c more elements of the type data, and d is the index of the first
	opAppendWord // and there is one, e, which the instruction taken stores

	// These go on with taken if their test of b and c holds.
	opIfTrue
	opIfEqual
	opIfLess
	opIfLessUnsigned
	opIfEqualFloat
	opIfLessFloat
	opIfAtMostFloat
	opIfByte    // the result of first, an opLoad8
	opIfElement // the result of first, an opLoadElement8
	opIfStep    // an opStep and then an opIfTrue

	// These listen for an interrupt.
	opLoopIfLess // sets a to d + e before its test
	opLoopIfEqual
	opLoop // a jump; only one that goes backwards remains an instruction
	opPoll

	opStep      // runs data, which is a step
	opTrap      // runs data, which is a *trap
	opCallFloat // a is data, a func(float64) float64, of b
	// For the other calls data is a *callSite, and a is the first result.
	opCallCompiled
	opCallShort // a takes its integer result and b its float
	// These have a callee register in d.
	opCall
	opInvoke    // a method of the interface b
	opCallValue // the function b

	opReturn // with results that lie b bytes past their registers, where the instruction taken would put them
	// This and opReturnWord return b as the function's only result, a.
	opReturnPointer
	opReturnTruth // and do the test that is likely to follow

	// These do the work of first, and then that of the opcode in pairs.
	opElementThenAdd
	opElementThenAddFloat
	opElementThenSubtractFloat
	opElementThenMultiplyFloat
	opElementThenProductPlus
	opElementThenLoad
	opElementThenStore
	opElementThenIncrease
	opElementThenIncreaseFloat
	opElementThenIfEqual
	opElementThenIfLess
	opElementThenIfLessFloat
	opAddressThenPointer
	opAddressThenSlice
	opAddressThenString
	opAddressThenInterface
	opAddressThenPair
	opAddressThenWords
	opInterfaceThenInvoke
	// These have a prelude too.
	opPointerThenIfEqual
	opPointerThenIfStep
	opPointerThenStep
	opPointerThenCall
	opPointerThenCallValue

	// With this the cases span all of a byte, so the switch needs no check.
	opReturnWord opcode = 127
)

// withPrelude marks an instruction that does its prelude first.
const withPrelude opcode = 128

// takesPrelude lists the opcodes that have such a case.
var takesPrelude = []opcode{
	opMove, opAdd, opSubtract, opMultiply, opDivide, opRemainder, opHalve, opLowBits, opAnd, opXor, opShiftRightUnsigned, opMin, opMax,
	opAddFloat, opSubtractFloat, opMultiplyFloat, opDivideFloat, opToFloat, opProductPlus, opProductPlusFloat,
	opLoad, opStore, opLoadElement, opLoadElement8, opStoreElement, opStoreElement8, opIncreaseElement, opIncreaseElementFloat,
	opLoadInRow, opStoreInRow, opAddressField, opLoadField, opLoadInArray, opStoreInArray, opLoadEntry, opAppendWord,
	opIfTrue, opIfEqual, opIfLess, opIfLessFloat, opIfAtMostFloat, opIfElement, opIfStep, opLoop, opLoopIfLess, opLoopIfEqual,
	opStep, opCallShort, opCall, opCallValue, opReturnWord, opReturnTruth,
}

var pairs = map[[2]opcode]opcode{
	{opLoadElement, opAdd}:                  opElementThenAdd,
	{opLoadElement, opAddFloat}:             opElementThenAddFloat,
	{opLoadElement, opSubtractFloat}:        opElementThenSubtractFloat,
	{opLoadElement, opMultiplyFloat}:        opElementThenMultiplyFloat,
	{opLoadElement, opProductPlusFloat}:     opElementThenProductPlus,
	{opLoadElement, opLoadElement}:          opElementThenLoad,
	{opLoadElement, opStoreElement}:         opElementThenStore,
	{opLoadElement, opIncreaseElement}:      opElementThenIncrease,
	{opLoadElement, opIncreaseElementFloat}: opElementThenIncreaseFloat,
	{opLoadElement, opIfEqual}:              opElementThenIfEqual,
	{opLoadElement, opIfLess}:               opElementThenIfLess,
	{opLoadElement, opIfLessFloat}:          opElementThenIfLessFloat,
	{opAddressField, opCopyPointer}:         opAddressThenPointer,
	{opAddressField, opCopySlice}:           opAddressThenSlice,
	{opAddressField, opCopyString}:          opAddressThenString,
	{opAddressField, opCopyInterface}:       opAddressThenInterface,
	{opAddressField, opCopyPair}:            opAddressThenPair,
	{opAddressField, opCopyWords}:           opAddressThenWords,
	{opCopyInterface, opInvoke}:             opInterfaceThenInvoke,
	{opCopyPointer, opIfEqual}:              opPointerThenIfEqual,
	{opCopyPointer, opIfStep}:               opPointerThenIfStep,
	{opCopyPointer, opStep}:                 opPointerThenStep,
	{opCopyPointer, opCall}:                 opPointerThenCall,
	{opCopyPointer, opCallValue}:            opPointerThenCallValue,
}

func (op opcode) branches() bool { return opIfTrue <= op && op <= opIfStep }

func (op opcode) returns() bool { return opReturn <= op && op <= opReturnTruth || op == opReturnWord }

func (op opcode) copies() bool { return opCopyPointer <= op && op <= opCopyWords }
