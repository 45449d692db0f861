package main

import "fmt"

// neon is arm64's vector unit. Go's assembler lacks most of its floating-point
// instructions, so those are written as words.
type neon struct{ listing }

func newNEON() *neon {
	return &neon{listing{dimensions: shape{name: "NEON", vectorBytes: 16, tileRows: 6, tileVectors: 4, rowsPerPointer: 1}}}
}

// neonTable is the register that points at the constants.
const neonTable = "R15"

type encoding struct {
	name string
	bits uint32 // with four float32 lanes, and all registers 0
}

var neonOperations = map[operation]encoding{
	add:       {"fadd", 0x4e20d400},
	subtract:  {"fsub", 0x4ea0d400},
	multiply:  {"fmul", 0x6e20dc00},
	divide:    {"fdiv", 0x6e20fc00},
	maximum:   {"fmax", 0x4e20f400},
	bitwiseOr: {"orr", 0x4ea01c00},
}

// word writes an instruction by its encoding, with its operands as a comment.
func (n *neon) word(e encoding, registers ...vector) {
	operands := ""
	for i, v := range registers {
		e.bits |= uint32(v) << [...]int{0, 5, 16}[i]
		operands += fmt.Sprintf(" v%d", v)
	}
	n.emit("WORD $%#08x // %s%s", e.bits, e.name, operands)
}

func (n *neon) address(a address) string { return fmt.Sprintf("%d(R%d)", a.offset, a.base) }

func (n *neon) begin(name string, parameters ...parameter) {
	n.declare(name, parameters)
	n.emit("MOVD $constants<>(SB), %s", neonTable)
}

func (n *neon) end()                             { n.emit("RET") }
func (n *neon) argument(dst scalar, name string) { n.emit("MOVD %s, R%d", n.frame(name), dst) }
func (n *neon) move(dst, src scalar)             { n.emit("MOVD R%d, R%d", src, dst) }
func (n *neon) advance(dst, by scalar)           { n.emit("ADD R%d, R%d", by, dst) }
func (n *neon) prefetchToL1(a address)           { n.emit("PRFM %s, PLDL1KEEP", n.address(a)) }
func (n *neon) prefetchToL2(a address)           { n.emit("PRFM %s, PLDL2KEEP", n.address(a)) }

func (n *neon) advanceBy(dst scalar, by int) {
	if by < 0 {
		n.emit("SUB $%d, R%d", -by, dst)
	} else {
		n.emit("ADD $%d, R%d", by, dst)
	}
}

func (n *neon) jumpIfBelow(s scalar, limit int, label string) {
	n.emit("CMP $%d, R%d", limit, s)
	n.emit("BLT %s", label)
}

func (n *neon) jumpIfAbove(s scalar, limit int, label string) {
	n.emit("CMP $%d, R%d", limit, s)
	n.emit("BGT %s", label)
}

func (n *neon) load(dst vector, src address)         { n.emit("FMOVQ %s, F%d", n.address(src), dst) }
func (n *neon) loadFactor(dst vector, src address)   { n.emit("FMOVS %s, F%d", n.address(src), dst) }
func (n *neon) store(dst address, src vector)        { n.emit("FMOVQ F%d, %s", src, n.address(dst)) }
func (n *neon) apply(op operation, dst, a, b vector) { n.word(neonOperations[op], dst, a, b) }
func (n *neon) squareRoot(dst, src vector)           { n.word(encoding{"fsqrt", 0x6ea1f800}, dst, src) }
func (n *neon) addProduct(dst, a, b vector)          { n.word(encoding{"fmla", 0x4e20cc00}, dst, a, b) }

func (n *neon) addScaled(dst, a, factor vector) {
	n.word(encoding{"fmla by lane 0", 0x4f801000}, dst, a, factor)
}

func (n *neon) loadHalves(dst vector, src address) {
	n.emit("FMOVD %s, F%d", n.address(src), dst)
	n.word(encoding{"fcvtl", 0x0e217800}, dst, dst)
}

func (n *neon) floatArgument(dst vector, name string) {
	n.emit("FMOVS %s, F%d", n.frame(name), dst)
	n.emit("VDUP V%d.S[0], V%d.S4", dst, dst)
}

func (n *neon) constant(dst vector, value float32) {
	n.emit("FMOVQ %d(%s), F%d // %v", n.constantOffset(value), neonTable, dst, value)
}

func (n *neon) shiftLeft(dst, src vector, bits int) {
	n.emit("VSHL $%d, V%d.S4, V%d.S4", bits, src, dst)
}

// swap rotates, which comes to the same for a source that repeats.
func (n *neon) swap(dst, src vector, bytes int) {
	n.emit("VEXT $%d, V%d.B16, V%d.B16, V%d.B16", bytes, src, src, dst)
}
