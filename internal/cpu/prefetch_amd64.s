//go:build !purego

#include "textflag.h"

TEXT ·read(SB), NOSPLIT, $0-16
	MOVQ from+0(FP), AX
	MOVQ bytes+8(FP), CX
	ADDQ AX, CX
	ANDQ $-64, AX

line:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	CMPQ       AX, CX
	JB         line
	RET

TEXT ·write(SB), NOSPLIT, $0-16
	MOVQ from+0(FP), AX
	MOVQ bytes+8(FP), CX
	ADDQ AX, CX
	ANDQ $-64, AX

line:
	BYTE $0x0f; BYTE $0x0d; BYTE $0x08 // PREFETCHW (AX), which Go's assembler lacks
	ADDQ $64, AX
	CMPQ AX, CX
	JB   line
	RET

TEXT ·gather(SB), NOSPLIT, $0-40
	MOVQ base+0(FP), AX
	MOVQ size+8(FP), BX
	MOVQ indices_base+16(FP), SI
	MOVQ indices_len+24(FP), CX
	LEAQ -1(AX)(BX*1), DI // an element may end in the next line

element:
	MOVL       (SI), DX
	IMULQ      BX, DX
	PREFETCHT0 (AX)(DX*1)
	PREFETCHT0 (DI)(DX*1)
	ADDQ       $4, SI
	DECQ       CX
	JNZ        element
	RET
