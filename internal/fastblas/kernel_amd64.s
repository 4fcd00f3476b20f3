//go:build !noasm

#include "textflag.h"

// Both kernels keep a tile of sums in registers, two vectors for each row.
// A step of the depth, which is at least 1, loads one row of b's panel and adds
// its multiples by one column of a's panel. SI walks a, DI walks b, DX walks
// the rows of c, and BX is the distance between those in bytes.

// Ask for a row of c early: it is needed only after the loop.
#define FETCH(last) \
	PREFETCHT0 (AX);     \
	PREFETCHT0 last(AX); \
	ADDQ       BX, AX

#define ADD(offset, a, b0, b1, sum0, sum1) \
	VBROADCASTSD offset(SI), a; \
	VFMADD231PD  b0, a, sum0;   \
	VFMADD231PD  b1, a, sum1

// A row of c becomes sum*alpha + c.
#define STORE(half, alpha, sum0, sum1) \
	VFMADD213PD (DX), alpha, sum0;     \
	VFMADD213PD half(DX), alpha, sum1; \
	VMOVUPD     sum0, (DX);            \
	VMOVUPD     sum1, half(DX);        \
	ADDQ        BX, DX

// func updateAVX2(depth int, alpha float64, a, b, c *float64, stride int)
TEXT ·updateAVX2(SB), NOSPLIT, $0-48
	MOVQ depth+0(FP), CX
	MOVQ a+16(FP), SI
	MOVQ b+24(FP), DI
	MOVQ c+32(FP), DX
	MOVQ stride+40(FP), BX
	SHLQ $3, BX
	MOVQ DX, AX

#define START(sum0, sum1) FETCH(56); VXORPD sum0, sum0, sum0; VXORPD sum1, sum1, sum1
	START(Y0, Y1)
	START(Y2, Y3)
	START(Y4, Y5)
	START(Y6, Y7)
	START(Y8, Y9)
	START(Y10, Y11)
#undef START

	PCALIGN $32

step:
	VMOVUPD (DI), Y12
	VMOVUPD 32(DI), Y13
	ADD(0, Y14, Y12, Y13, Y0, Y1)
	ADD(8, Y15, Y12, Y13, Y2, Y3)
	ADD(16, Y14, Y12, Y13, Y4, Y5)
	ADD(24, Y15, Y12, Y13, Y6, Y7)
	ADD(32, Y14, Y12, Y13, Y8, Y9)
	ADD(40, Y15, Y12, Y13, Y10, Y11)
	ADDQ    $48, SI
	ADDQ    $64, DI
	DECQ    CX
	JNZ     step

	VBROADCASTSD alpha+8(FP), Y12
	STORE(32, Y12, Y0, Y1)
	STORE(32, Y12, Y2, Y3)
	STORE(32, Y12, Y4, Y5)
	STORE(32, Y12, Y6, Y7)
	STORE(32, Y12, Y8, Y9)
	STORE(32, Y12, Y10, Y11)
	VZEROUPPER
	RET

// func updateAVX512(depth int, alpha float64, a, b, c *float64, stride int)
TEXT ·updateAVX512(SB), NOSPLIT, $0-48
	MOVQ depth+0(FP), CX
	MOVQ a+16(FP), SI
	MOVQ b+24(FP), DI
	MOVQ c+32(FP), DX
	MOVQ stride+40(FP), BX
	SHLQ $3, BX
	MOVQ DX, AX

#define START(sum0, sum1) PREFETCHT0 64(AX); FETCH(120); VPXORQ sum0, sum0, sum0; VPXORQ sum1, sum1, sum1
	START(Z0, Z1)
	START(Z2, Z3)
	START(Z4, Z5)
	START(Z6, Z7)
	START(Z8, Z9)
	START(Z10, Z11)
	START(Z12, Z13)
	START(Z14, Z15)
	START(Z16, Z17)
	START(Z18, Z19)
	START(Z20, Z21)
	START(Z22, Z23)
#undef START

	PCALIGN $32

step:
	VMOVUPD (DI), Z24
	VMOVUPD 64(DI), Z25
	ADD(0, Z26, Z24, Z25, Z0, Z1)
	ADD(8, Z27, Z24, Z25, Z2, Z3)
	ADD(16, Z28, Z24, Z25, Z4, Z5)
	ADD(24, Z29, Z24, Z25, Z6, Z7)
	ADD(32, Z26, Z24, Z25, Z8, Z9)
	ADD(40, Z27, Z24, Z25, Z10, Z11)
	ADD(48, Z28, Z24, Z25, Z12, Z13)
	ADD(56, Z29, Z24, Z25, Z14, Z15)
	ADD(64, Z26, Z24, Z25, Z16, Z17)
	ADD(72, Z27, Z24, Z25, Z18, Z19)
	ADD(80, Z28, Z24, Z25, Z20, Z21)
	ADD(88, Z29, Z24, Z25, Z22, Z23)
	ADDQ    $96, SI
	ADDQ    $128, DI
	DECQ    CX
	JNZ     step

	VBROADCASTSD alpha+8(FP), Z24
	STORE(64, Z24, Z0, Z1)
	STORE(64, Z24, Z2, Z3)
	STORE(64, Z24, Z4, Z5)
	STORE(64, Z24, Z6, Z7)
	STORE(64, Z24, Z8, Z9)
	STORE(64, Z24, Z10, Z11)
	STORE(64, Z24, Z12, Z13)
	STORE(64, Z24, Z14, Z15)
	STORE(64, Z24, Z16, Z17)
	STORE(64, Z24, Z18, Z19)
	STORE(64, Z24, Z20, Z21)
	STORE(64, Z24, Z22, Z23)
	VZEROUPPER
	RET
