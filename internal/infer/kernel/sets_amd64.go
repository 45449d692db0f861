//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func assemblySets() []*Set {
	var sets []*Set
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		sets = append(sets, avx512)
	}
	// Every processor with these two also has F16C, which package cpu does not report.
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		sets = append(sets, avx2)
	}
	return sets
}

var avx512 = &Set{
	Name: "AVX-512", tileRows: 12, panelColumns: 32,
	multiplyPanel: multiplyPanelAVX512, widen: widenAVX512, gelu: geluAVX512, softmax: softmaxAVX512, layerNorm: layerNormAVX512,
}

var avx2 = &Set{
	Name: "AVX2", tileRows: 6, panelColumns: 16,
	multiplyPanel: multiplyPanelAVX2, widen: widenAVX2, gelu: geluAVX2, softmax: softmaxAVX2, layerNorm: layerNormAVX2,
}

func multiplyPanelAVX512(dst, start, a, panel []float32, dstStride, startStride, aStride, rows, depth int, ahead uintptr, aheadStep int)
func widenAVX512(dst []float32, src []Half)
func geluAVX512(x []float32)
func softmaxAVX512(x []float32, scale float32)
func layerNormAVX512(x, addend, gain, bias, minusOnes []float32, count, epsilon float32)

func multiplyPanelAVX2(dst, start, a, panel []float32, dstStride, startStride, aStride, rows, depth int, ahead uintptr, aheadStep int)
func widenAVX2(dst []float32, src []Half)
func geluAVX2(x []float32)
func softmaxAVX2(x []float32, scale float32)
func layerNormAVX2(x, addend, gain, bias, minusOnes []float32, count, epsilon float32)
