package encoder

import "github.com/ragtest/ragtest/internal/infer/kernel"

// A layer is one block of a transformer's encoder.
type layer struct {
	attention       selfAttention
	attentionOutput linear
	attentionNorm   kernel.LayerNorm

	intermediate linear // with GELU
	output       linear
	outputNorm   kernel.LayerNorm
}

// Forward returns the next rows of the wanted tokens. It may overwrite x.
func (l *layer) Forward(w *worker, x kernel.Matrix, s stack, wanted tokens) kernel.Matrix {
	y, queries := s.only(wanted, x, &w.firsts)

	attended := l.attention.Forward(w, y, queries, x, s)
	l.attentionNorm.Forward(y, l.attentionOutput.Forward(w, attended, &w.wide))

	intermediate := l.intermediate.Forward(w, y, &w.wide)
	l.outputNorm.Forward(y, l.output.Forward(w, intermediate, &w.narrow))
	return y
}

// A head turns the row of each input's first token into logits.
type head struct {
	pooler     linear // with tanh in BERT, and GELU in DeBERTa
	classifier linear
}

func (h *head) Forward(w *worker, x kernel.Matrix) kernel.Matrix {
	return h.classifier.Forward(w, h.pooler.Forward(w, x, &w.wide), &w.narrow)
}

// A linear layer is activation(x×weights + bias).
type linear struct {
	weights    kernel.Packed
	bias       []float32           // padded
	activation func(kernel.Matrix) // or nil
}

// Forward returns its result in the buffer.
func (l *linear) Forward(w *worker, x kernel.Matrix, buffer *kernel.Buffer) kernel.Matrix {
	y := buffer.Matrix(x.Rows, l.weights.Columns)
	l.forwardInto(w, y, x)
	return y
}

// forwardInto shares the work by columns, so that each core reads other weights.
func (l *linear) forwardInto(w *worker, y, x kernel.Matrix) {
	strips := kernel.Padded(y.Columns) / kernel.Align
	w.share(strips, int64(x.Rows)*int64(x.Columns)*kernel.Align, func(w *worker, from, to int) {
		from, to = from*kernel.Align, min(to*kernel.Align, y.Columns)
		part := y.ColumnRange(from, to)
		kernel.Multiply(part, x, l.weights.ColumnRange(from, to), l.bias[from:], &w.panel)
		if l.activation != nil {
			l.activation(part)
		}
	})
}
