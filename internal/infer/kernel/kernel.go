// Package kernel does a transformer's arithmetic, with AVX-512, AVX2, NEON or
// plain Go. The build tag purego leaves only the last.
//
// All give the same bits, since baselines travel between machines. plain.go
// defines the order of operations, and the assembly follows it. Each value of a
// product is one chain of fused multiply-adds, so it does not depend on the
// other rows or on how the work is split. NaN stays NaN, though its bits vary.
//
// Shapes that do not fit are a bug in the caller, and panic.
package kernel

import (
	"math"

	"github.com/ragtest/ragtest/internal/infer/kernel/numerics"
)

//go:generate go run ./gen

// A Set is the kernels for one instruction set.
type Set struct {
	Name string

	tileRows, panelColumns int // as in the generator's shape

	// These check nothing. Their contracts are in plain.go.
	multiplyPanel func(dst, start, a, panel []float32, dstStride, startStride, aStride, rows, depth int, ahead uintptr, aheadStep int)
	widen         func(dst []float32, src []Half)
	gelu          func(x []float32)
	softmax       func(x []float32, scale float32)
	layerNorm     func(x, addend, gain, bias, minusOnes []float32, count, epsilon float32)
}

// Available returns the sets that this machine can run: the fastest first, and
// plain Go last.
func Available() []*Set { return append(assemblySets(), plain) }

// Align is the multiple to which rows are padded.
const Align = numerics.Lanes

// Padded rounds n up to a multiple of Align.
func Padded(n int) int { return (n + Align - 1) / Align * Align }

// GELU replaces each x with x·Φ(x), the form that is defined by erf.
func (s *Set) GELU(m Matrix) {
	for i := range m.Rows {
		s.gelu(m.PaddedRow(i))
	}
}

// Softmax replaces each row with the softmax of scale times the row.
func (s *Set) Softmax(m Matrix, scale float32) {
	for i := range m.Rows {
		padding := m.PaddedRow(i)[m.Columns:]
		for j := range padding {
			padding[j] = float32(math.Inf(-1))
		}
	}
	for i := range m.Rows {
		s.softmax(m.PaddedRow(i), scale*math.Log2E)
	}
}

// Tanh replaces each x with its hyperbolic tangent, which package math rounds
// differently on different machines.
func (*Set) Tanh(m Matrix) {
	const saturated = 10
	for i := range m.Rows {
		row := m.Row(i)
		for j, x := range row {
			x = min(max(x, -saturated), saturated)
			row[j] = 1 - 2/(exp2(float32(x*(2*math.Log2E)))+1)
		}
	}
}

// A LayerNorm gives rows a mean of 0 and a variance of 1, and then a gain and a bias.
type LayerNorm struct {
	set                   *Set
	columns               int
	gain, bias, minusOnes []float32 // padded with zeros
	epsilon               float32   // added to the variance
}

// NewLayerNorm returns a LayerNorm for rows as long as gain and bias.
func (s *Set) NewLayerNorm(gain, bias []float32, epsilon float32) LayerNorm {
	size := Padded(len(gain))
	n := LayerNorm{s, len(gain), make([]float32, size), make([]float32, size), make([]float32, size), epsilon}
	for i := range gain {
		n.gain[i], n.bias[i], n.minusOnes[i] = gain[i], bias[i], -1
	}
	return n
}

// Forward replaces x with the normalised sum of x and addend. The padding of
// both must be zero, and stays so.
func (n LayerNorm) Forward(x, addend Matrix) {
	mustFit(x.Columns == n.columns && addend.Columns == n.columns && addend.Rows == x.Rows)
	for i := range x.Rows {
		n.set.layerNorm(x.PaddedRow(i), addend.PaddedRow(i), n.gain, n.bias, n.minusOnes, float32(n.columns), n.epsilon)
	}
}

func mustFit(fits bool) {
	if !fits {
		panic("kernel: the shapes do not fit")
	}
}
