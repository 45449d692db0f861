package encoder

import "github.com/ragtest/ragtest/internal/infer/kernel"

// selfAttention is softmax(scale × Q×Kᵀ)×V for each head.
type selfAttention struct {
	kernels           *kernel.Set
	query, key, value linear
	heads, headSize   int
	scale             float32
	relative          []relativePositions // DeBERTa's, by head; nil in BERT
}

type attentionBuffers struct {
	keys, values, scores, result         kernel.Buffer
	contentToPosition, positionToContent kernel.Buffer
}

// queryBlock is how many queries are scored at a time, so that their scores stay
// in the cache. It is a multiple of every kernel's tile.
const queryBlock = 24

// Forward lets the rows of y, which are the first or all of each input, attend
// to the rows of x.
func (a *selfAttention) Forward(w *worker, y kernel.Matrix, ofY stack, x kernel.Matrix, ofX stack) kernel.Matrix {
	keysAndValues := w.wide.Matrix(2*x.Rows, x.Columns)
	k, v := keysAndValues.RowRange(0, x.Rows), keysAndValues.RowRange(x.Rows, 2*x.Rows)
	a.key.forwardInto(w, k, x)
	a.value.forwardInto(w, v, x)
	q := a.query.Forward(w, y, &w.narrow)

	perHead := 2 * int64(y.Rows) * int64(x.Rows/len(ofX.inputs)) * int64(a.headSize)
	w.share(a.heads, perHead, func(w *worker, from, to int) {
		for head := from; head < to; head++ {
			ofHead := func(m kernel.Matrix) kernel.Matrix { return m.ColumnRange(head*a.headSize, (head+1)*a.headSize) }
			for i := range ofX.inputs {
				a.attend(&w.attention, head, ofY.rowsOf(i, ofHead(q)), ofX.rowsOf(i, ofHead(k)), ofX.rowsOf(i, ofHead(v)))
			}
		}
	})
	return q
}

// attend replaces the queries of one head and one input with their results.
func (a *selfAttention) attend(b *attentionBuffers, head int, q, k, v kernel.Matrix) {
	keys := a.kernels.PackTransposed(b.keys.Floats(kernel.PackedSize(k.Columns, k.Rows)), k)
	values := a.kernels.Pack(b.values.Floats(kernel.PackedSize(v.Rows, v.Columns)), v)
	var positions positionScores
	if a.relative != nil {
		positions = a.relative[head].Forward(b, k, q.Rows)
	}
	for first := 0; first < q.Rows; first += queryBlock {
		queries := q.RowRange(first, min(first+queryBlock, q.Rows))

		scores := b.scores.Matrix(queries.Rows, k.Rows)
		kernel.Multiply(scores, queries, keys, nil, nil)
		if a.relative != nil {
			positions.addTo(scores, b, queries, first)
		}
		a.kernels.Softmax(scores, a.scale)

		// Not straight into queries, whose padding is the next head.
		result := b.result.Matrix(queries.Rows, v.Columns)
		kernel.Multiply(result, scores, values, nil, nil)
		queries.CopyFrom(result)
	}
}
