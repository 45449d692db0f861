package main

import "fmt"

// x86 is AVX-512 or AVX2, which differ in little but their registers.
type x86 struct {
	listing
	prefix string // of a vector register's name
}

func newAVX512() *x86 {
	return &x86{listing{dimensions: shape{name: "AVX512", vectorBytes: 64, tileRows: 12, tileVectors: 2, rowsPerPointer: 3}}, "Z"}
}

func newAVX2() *x86 {
	return &x86{listing{dimensions: shape{name: "AVX2", vectorBytes: 32, tileRows: 6, tileVectors: 2, rowsPerPointer: 3}}, "Y"}
}

var x86Scalars = [...]string{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15"}

var x86Operations = map[operation]string{
	add: "VADDPS", subtract: "VSUBPS", multiply: "VMULPS", divide: "VDIVPS", maximum: "VMAXPS", bitwiseOr: "VORPS",
}

func (x *x86) vector(v vector) string { return fmt.Sprint(x.prefix, int(v)) }

func (x *x86) address(a address) string {
	if a.times == 0 {
		return fmt.Sprintf("%d(%s)", a.offset, x86Scalars[a.base])
	}
	return fmt.Sprintf("%d(%s)(%s*%d)", a.offset, x86Scalars[a.base], x86Scalars[a.stride], a.times)
}

func (x *x86) begin(name string, parameters ...parameter) { x.declare(name, parameters) }

func (x *x86) end() {
	x.emit("VZEROUPPER")
	x.emit("RET")
}

func (x *x86) argument(dst scalar, name string) {
	x.emit("MOVQ %s, %s", x.frame(name), x86Scalars[dst])
}
func (x *x86) move(dst, src scalar)         { x.emit("MOVQ %s, %s", x86Scalars[src], x86Scalars[dst]) }
func (x *x86) advance(dst, by scalar)       { x.emit("ADDQ %s, %s", x86Scalars[by], x86Scalars[dst]) }
func (x *x86) advanceBy(dst scalar, by int) { x.emit("ADDQ $%d, %s", by, x86Scalars[dst]) }
func (x *x86) prefetchToL1(a address)       { x.emit("PREFETCHT0 %s", x.address(a)) }
func (x *x86) prefetchToL2(a address)       { x.emit("PREFETCHT1 %s", x.address(a)) }

func (x *x86) jumpIfBelow(s scalar, limit int, label string) {
	x.emit("CMPQ %s, $%d", x86Scalars[s], limit)
	x.emit("JLT %s", label)
}

func (x *x86) jumpIfAbove(s scalar, limit int, label string) {
	x.emit("CMPQ %s, $%d", x86Scalars[s], limit)
	x.emit("JGT %s", label)
}

func (x *x86) load(dst vector, src address)    { x.emit("VMOVUPS %s, %s", x.address(src), x.vector(dst)) }
func (x *x86) store(dst address, src vector)   { x.emit("VMOVUPS %s, %s", x.vector(src), x.address(dst)) }
func (x *x86) squareRoot(dst, src vector)      { x.emit("VSQRTPS %s, %s", x.vector(src), x.vector(dst)) }
func (x *x86) addScaled(dst, a, factor vector) { x.addProduct(dst, a, factor) }

func (x *x86) loadHalves(dst vector, src address) {
	x.emit("VCVTPH2PS %s, %s", x.address(src), x.vector(dst))
}

func (x *x86) loadFactor(dst vector, src address) {
	x.emit("VBROADCASTSS %s, %s", x.address(src), x.vector(dst))
}

func (x *x86) floatArgument(dst vector, name string) {
	x.emit("VBROADCASTSS %s, %s", x.frame(name), x.vector(dst))
}

func (x *x86) constant(dst vector, value float32) {
	x.emit("VBROADCASTSS constants<>+%d(SB), %s // %v", x.constantOffset(value), x.vector(dst), value)
}

func (x *x86) apply(op operation, dst, a, b vector) {
	x.emit("%s %s, %s, %s", x86Operations[op], x.vector(b), x.vector(a), x.vector(dst))
}

func (x *x86) addProduct(dst, a, b vector) {
	x.emit("VFMADD231PS %s, %s, %s", x.vector(b), x.vector(a), x.vector(dst))
}

func (x *x86) shiftLeft(dst, src vector, bits int) {
	x.emit("VPSLLD $%d, %s, %s", bits, x.vector(src), x.vector(dst))
}

func (x *x86) swap(dst, src vector, bytes int) {
	// Each selects among four parts: 2, 3, 0, 1 and 1, 0, 3, 2.
	const swapPairs, swapNeighbours = 0x4e, 0xb1
	from, to := x.vector(src), x.vector(dst)
	switch {
	case bytes == 4:
		x.emit("VPERMILPS $%#x, %s, %s", swapNeighbours, from, to)
	case bytes == 8:
		x.emit("VPERMILPS $%#x, %s, %s", swapPairs, from, to)
	case x.prefix == "Y":
		x.emit("VPERM2F128 $1, %s, %s, %s", from, from, to)
	case bytes == 16:
		x.emit("VSHUFF32X4 $%#x, %s, %s, %s", swapNeighbours, from, from, to)
	default:
		x.emit("VSHUFF32X4 $%#x, %s, %s, %s", swapPairs, from, from, to)
	}
}
