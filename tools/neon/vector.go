package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Go's assembler lacks most of NEON's arithmetic, so those instructions are written as words. Each has its usual
// spelling in a comment, which a test compares with what objdump makes of the word.

// encode emits an instruction whose registers go in the fields at bits 0, 5 and 16.
func (a *asm) encode(bits uint32, spelling string, regs ...*reg) *reg {
	a.emit(func() string {
		for i, r := range regs {
			bits |= uint32(r.number) << [...]int{0, 5, 16}[i]
			spelling = strings.Replace(spelling, "_", fmt.Sprint(r.number), 1)
		}
		return fmt.Sprintf("\tWORD $0x%08x // %s", bits, spelling)
	}, regs...)
	return regs[0]
}

// An opcode is an instruction on whole vectors.
type opcode struct {
	name, shape string
	bits        uint32
}

func opcodeOf(name string) opcode {
	base, shape, _ := strings.Cut(name, ".")
	if slices.Contains([]string{"and", "bic", "orr", "orn", "eor", "bit"}, name) {
		shape = "16b"
	} else if shape == "" {
		shape = "4s"
	}
	return opcode{base, shape, map[string]uint32{
		"fadd": 0x4e20d400, "fsub": 0x4ea0d400, "fmul": 0x6e20dc00, "fdiv": 0x6e20fc00,
		"fmla": 0x4e20cc00, "fmls": 0x4ea0cc00, "fmaxnm": 0x4e20c400, "fminnm": 0x4ea0c400,
		"fcmge": 0x6e20e400, "fcmgt": 0x6ea0e400, "cmtst": 0x4ea08c00,
		"and": 0x4e201c00, "bic": 0x4e601c00, "orr": 0x4ea01c00, "orn": 0x4ee01c00, "eor": 0x6e201c00,
		"bit":  0x6ea01c00,
		"zip1": 0x4e803800, "zip2": 0x4e807800, "zip1.2d": 0x4ec03800, "zip2.2d": 0x4ec07800,
		"scvtf": 0x4e21d800, "fsqrt": 0x6ea1f800, "fneg": 0x6ea0f800, "fabs": 0x4ea0f800,
	}[name]}
}

// into writes the result to the first register. fmla and fmls add the product of the others to it, or subtract that.
func (a *asm) into(name string, regs ...*reg) *reg {
	o := opcodeOf(name)
	operands := strings.Repeat(", v_."+o.shape, len(regs))
	return a.encode(o.bits, o.name+operands[1:], regs...)
}

// do returns the result in a new register.
func (a *asm) do(name string, regs ...*reg) *reg {
	return a.into(name, append([]*reg{a.vec()}, regs...)...)
}

func (a *asm) add(x, y *reg) *reg { return a.do("fadd", x, y) }
func (a *asm) sub(x, y *reg) *reg { return a.do("fsub", x, y) }
func (a *asm) mul(x, y *reg) *reg { return a.do("fmul", x, y) }

// dot may round once less than Go would.
func (a *asm) dot(x, y []*reg) *reg {
	sum := a.mul(x[0], y[0])
	for i := 1; i < len(x); i++ {
		a.into("fmla", sum, x[i], y[i])
	}
	return sum
}

// addTimes adds x times one lane of y to a sum.
func (a *asm) addTimes(sum, x, y *reg, lane int) {
	bits := 0x4f801000 | uint32(lane&1<<21|lane>>1<<11)
	a.encode(bits, fmt.Sprintf("fmla v_.4s, v_.4s, v_.s[%d]", lane), sum, x, y)
}

// lane returns one lane in all four.
func (a *asm) lane(v *reg, lane int) *reg {
	return a.encode(0x4e040400|uint32(lane)<<19, fmt.Sprintf("dup v_.4s, v_.s[%d]", lane), a.vec(), v)
}

// spread returns a general register's low word in all four lanes.
func (a *asm) spread(r *reg) *reg { return a.encode(0x4e040c00, "dup v_.4s, w_", a.vec(), r) }

func (a *asm) constant(x float32) *reg {
	return a.spread(a.calc(fmt.Sprintf("MOVD $%#x", math.Float32bits(x))))
}

// shuffle returns the bytes of a table that some indices name, or zeros for those that are past it.
func (a *asm) shuffle(table, indices *reg) *reg {
	return a.encode(0x4e000000, "tbl v_.16b, {v_.16b}, v_.16b", a.vec(), table, indices)
}

func (a *asm) read(base *reg, offset int) *reg {
	v := a.vec()
	a.op(fmt.Sprintf("FMOVQ %d(_), _", offset), base, v)
	return v
}

// rows reads one half of each of some rows.
func (a *asm) rows(base *reg, offset, count int) (vectors []*reg) {
	for i := range count {
		vectors = append(vectors, a.read(base, offset+i*row))
	}
	return vectors
}

func (a *asm) write(v, base *reg, offset int) { a.op(fmt.Sprintf("FMOVQ _, %d(_)", offset), v, base) }

func (a *asm) broadcast(base *reg, offset int) *reg {
	v := a.vec()
	a.op(fmt.Sprintf("FMOVS %d(_), _", offset), base, v)
	return a.lane(v, 0)
}

func (a *asm) writeLeast(v, base *reg, offset int) {
	a.op(fmt.Sprintf("FMOVS _, %d(_)", offset), a.encode(0x6eb0f800, "fminv s_, v_.4s", a.vec(), v), base)
}

// table declares constant words.
func (a *asm) table(name string, count int, value func(i int) uint32) {
	for i := range count {
		fmt.Fprintf(&a.out, "\nDATA %s<>+%d(SB)/4, $%#08x", name, 4*i, value(i))
	}
	fmt.Fprintf(&a.out, "\nGLOBL %s<>(SB), RODATA|NOPTR, $%d\n", name, 4*count)
}

// bitTable declares one with a bit in each word, for laneBits.
func (a *asm) bitTable(count int) { a.table("bits", count, func(i int) uint32 { return 1 << i }) }

func (a *asm) laneBits() [2]*reg {
	table := a.calc("MOVD $bits<>(SB)")
	return [2]*reg{a.read(table, 0), a.read(table, half)}
}

// mask returns a bit for each of eight lanes that is all ones. NEON has no one instruction for it.
func (a *asm) mask(lanes, bits [2]*reg) *reg {
	both := a.do("orr", a.do("and", lanes[0], bits[0]), a.do("and", lanes[1], bits[1]))
	return a.calc("FMOVS _", a.encode(0x4eb1b800, "addv s_, v_.4s", a.vec(), both))
}
