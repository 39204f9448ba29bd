package main

import (
	"fmt"
	"log"
	"slices"
	"strings"
)

// A reg is a virtual register: a general one, or a vector. It gets a number once its function is complete.
type reg struct {
	vector      bool
	number      int
	first, last int // the lines between which it is live
}

func (r *reg) String() string {
	if r.vector {
		return fmt.Sprint("F", r.number)
	}
	return fmt.Sprint("R", r.number)
}

// An asm collects one function at a time.
type asm struct {
	out    strings.Builder
	lines  []func() string
	regs   []*reg
	labels map[string]int
	loops  [][2]int
	params map[string]param
}

type param struct {
	offset int
	move   string
}

// function emits one whose parameters are named in order. One is 8 bytes, unless its name ends in :4 or :1.
func (a *asm) function(name, params string, body func()) {
	a.lines, a.regs, a.loops, a.labels, a.params = nil, nil, nil, map[string]int{}, map[string]param{}
	end := 0
	for field := range strings.FieldsSeq(params) {
		name, suffix, _ := strings.Cut(field, ":")
		size := map[string]int{"": 8, "4": 4, "1": 1}[suffix]
		align := size
		if name == "ret" {
			align = 8
		}
		end = (end + align - 1) / align * align
		a.params[name] = param{end, map[int]string{8: "MOVD", 4: "MOVWU", 1: "MOVB"}[size]}
		end += size
	}
	body()
	a.op("RET")
	a.allocate()
	fmt.Fprintf(&a.out, "\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", name, end)
	for _, line := range a.lines {
		fmt.Fprintln(&a.out, line())
	}
}

func (a *asm) allocate() {
	for _, r := range a.regs {
		for _, loop := range a.loops { // inner loops end first, so they come first
			if r.first < loop[0] && r.last >= loop[0] {
				r.last = max(r.last, loop[1])
			}
		}
	}
	const general, vectors = 16, 32 // the linker and the runtime keep some of the higher general ones
	for i, r := range a.regs {
		for slices.ContainsFunc(a.regs[:i], func(o *reg) bool {
			return o.vector == r.vector && o.number == r.number && o.last > r.first
		}) {
			r.number++
		}
		if r.number >= vectors || !r.vector && r.number >= general {
			log.Fatal("out of registers")
		}
	}
}

func (a *asm) gp() *reg  { return &reg{first: -1} }
func (a *asm) vec() *reg { return &reg{vector: true, first: -1} }

func (a *asm) emit(text func() string, uses ...*reg) {
	for _, r := range uses {
		r.last = len(a.lines)
		if r.first < 0 {
			r.first, a.regs = r.last, append(a.regs, r)
		}
	}
	a.lines = append(a.lines, text)
}

// op emits an instruction in Go's syntax. Each _ in the text stands for the next register.
func (a *asm) op(text string, regs ...*reg) {
	a.emit(func() string {
		for _, r := range regs {
			text = strings.Replace(text, "_", r.String(), 1)
		}
		return "\t" + text
	}, regs...)
}

// calc emits one whose last operand is a new general register, and returns that.
func (a *asm) calc(text string, regs ...*reg) *reg {
	r := a.gp()
	a.op(text+", _", append(regs, r)...)
	return r
}

func (a *asm) label(name string) {
	a.labels[name] = len(a.lines)
	a.emit(func() string { return name + ":" })
}

// jump emits a branch, which is the text followed by the label.
func (a *asm) jump(text, label string, regs ...*reg) {
	if start, back := a.labels[label]; back {
		a.loops = append(a.loops, [2]int{start, len(a.lines)})
	}
	a.op(text+" "+label, regs...)
}

func (a *asm) load(name string) *reg {
	return a.calc(fmt.Sprintf("%s %s+%d(FP)", a.params[name].move, name, a.params[name].offset))
}

func (a *asm) float(name string) *reg {
	v := a.vec()
	a.op(fmt.Sprintf("FMOVS %s+%d(FP), _", name, a.params[name].offset), v)
	return a.lane(v, 0)
}

func (a *asm) result(r *reg) {
	a.op(fmt.Sprintf("%s _, ret+%d(FP)", a.params["ret"].move, a.params["ret"].offset), r)
}

func (a *asm) advance(bytes int, pointers ...*reg) {
	for _, p := range pointers {
		a.op(fmt.Sprintf("ADD $%d, _", bytes), p)
	}
}

// repeat emits a loop over a parameter, which is at least 1.
func (a *asm) repeat(count string, body func()) {
	n := a.load(count)
	a.label("next")
	body()
	a.op("SUB $1, _", n)
	a.jump("CBNZ _,", "next", n)
}

// word returns the 32 bits at an address.
func (a *asm) word(base *reg, offset int) *reg {
	return a.calc(fmt.Sprintf("MOVWU %d(_)", offset), base)
}

// lowest returns the number of the lowest bit that is set.
func (a *asm) lowest(bits *reg) *reg { return a.calc("CLZ _", a.calc("RBIT _", bits)) }

// dropLowest clears that bit.
func (a *asm) dropLowest(bits *reg) { a.op("AND _, _", a.calc("SUB $1, _", bits), bits) }
