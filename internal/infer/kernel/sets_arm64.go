//go:build !purego

package kernel

func assemblySets() []*Set { return []*Set{neon} }

var neon = &Set{
	Name: "NEON", tileRows: 6, panelColumns: 16,
	multiplyPanel: multiplyPanelNEON, widen: widenNEON, gelu: geluNEON, softmax: softmaxNEON, layerNorm: layerNormNEON,
}

func multiplyPanelNEON(dst, start, a, panel []float32, dstStride, startStride, aStride, rows, depth int, ahead uintptr, aheadStep int)
func widenNEON(dst []float32, src []Half)
func geluNEON(x []float32)
func softmaxNEON(x []float32, scale float32)
func layerNormNEON(x, addend, gain, bias, minusOnes []float32, count, epsilon float32)
