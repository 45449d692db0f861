package kernel

import (
	"math"

	"github.com/ragtest/ragtest/internal/infer/kernel/numerics"
)

// The kernels in plain Go. A row's length is a positive multiple of Align.
//
// Each product is inside float32(), which forbids the compiler to fuse it with
// a later sum, as it would on arm64.

const plainPanelColumns = 16

var plain = &Set{
	Name: "plain", tileRows: 1, panelColumns: plainPanelColumns,
	multiplyPanel: multiplyPanel, widen: widen, gelu: gelu, softmax: softmax, layerNorm: layerNorm,
}

// multiplyPanel sets dst to start + a×panel. Strides are in bytes. The assembly
// prefetches from ahead, and moves it by aheadStep at each step of each tile.
func multiplyPanel(dst, start, a, panel []float32, dstStride, startStride, aStride, rows, depth int, _ uintptr, _ int) {
	type panelRow = [plainPanelColumns]float32
	for i := range rows {
		sums := panelRow(start[i*(startStride/floatBytes):])
		for k, factor := range a[i*(aStride/floatBytes):][:depth] {
			wide := float64(factor)
			values := (*panelRow)(panel[k*plainPanelColumns:])
			for j := range sums {
				// This is fma's common case, since the compiler does not inline it.
				if sum := wide*float64(values[j]) + float64(sums[j]); !mayBeHalfway(sum) {
					sums[j] = float32(sum)
				} else {
					sums[j] = fma(factor, values[j], sums[j])
				}
			}
		}
		copy(dst[i*(dstStride/floatBytes):], sums[:])
	}
}

func widen(dst []float32, src []Half) {
	for i := range dst {
		dst[i] = src[i].Float32()
	}
}

// gelu uses GELU(x) = max(x, 0) + GELU(-|x|).
func gelu(x []float32) {
	for i, value := range x {
		negative := math.Float32frombits(math.Float32bits(value) | 1<<31)
		positivePart := float32((value - negative) * 0.5)
		negative = max(numerics.GELUFloor, negative)
		x[i] = fma(negative, exp2(polynomial(negative, numerics.LogNormalCDF[:])), positivePart)
	}
}

// softmax works in base 2.
func softmax(x []float32, scale float32) {
	greatest := float32(math.Inf(-1))
	for _, value := range x {
		greatest = max(greatest, value)
	}
	var sums lanes
	for i, value := range x {
		x[i] = exp2(max(numerics.SoftmaxFloor, float32((value-greatest)*scale)))
		sums[i%len(sums)] += x[i]
	}
	inverse := 1 / sums.total()
	for i := range x {
		x[i] = float32(x[i] * inverse)
	}
}

// layerNorm normalises x + addend. minusOnes is 0 in the padding, which keeps
// that out of the variance.
func layerNorm(x, addend, gain, bias, minusOnes []float32, count, epsilon float32) {
	var sums, squares lanes
	for i := range x {
		x[i] += addend[i]
		sums[i%len(sums)] += x[i]
	}
	mean := sums.total() / count
	for i := range x {
		x[i] = fma(minusOnes[i], mean, x[i])
		squares[i%len(squares)] = fma(x[i], x[i], squares[i%len(squares)])
	}
	// A square root, unlike a sum, is not harmed by being rounded twice.
	inverse := 1 / float32(math.Sqrt(float64(squares.total()/count+epsilon)))
	for i := range x {
		x[i] = fma(float32(x[i]*inverse), gain[i], bias[i])
	}
}

// lanes are the partial sums of a row.
type lanes [numerics.Lanes]float32

func (l *lanes) total() float32 {
	for half := len(l) / 2; half > 0; half /= 2 {
		for i := range half {
			l[i] += l[i+half]
		}
	}
	return l[0]
}

// exp2 returns 2^x, for x from -126 to 127.
func exp2(x float32) float32 {
	rounded := x + numerics.Rounder
	fraction := x - (rounded - numerics.Rounder)
	return float32(polynomial(fraction, numerics.Exp2[:]) * math.Float32frombits(math.Float32bits(rounded)<<23))
}

func polynomial(x float32, coefficients []float32) float32 {
	sum := coefficients[0]
	for _, c := range coefficients[1:] {
		sum = fma(sum, x, c)
	}
	return sum
}
