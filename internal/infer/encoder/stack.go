package encoder

import (
	"iter"

	"github.com/ragtest/ragtest/internal/infer/kernel"
	"github.com/ragtest/ragtest/internal/infer/tokenizer"
)

// stackTokens is enough rows to hide the cost of reading the weights, and few
// enough to stay in a core's cache.
const stackTokens = 288

// A stack is several inputs that go through the model as one matrix, with a row
// for each token and no padding.
type stack struct {
	inputs []tokenizer.Encoding
	starts []int // the first row of each input, and then the number of rows
}

// stacks yields each stack with the index of its first input.
func stacks(inputs []tokenizer.Encoding) iter.Seq2[int, stack] {
	return func(yield func(int, stack) bool) {
		for first := 0; first < len(inputs); {
			s := stack{starts: []int{0}}
			for i, input := range inputs[first:] {
				rows := s.rows() + len(input.IDs)
				if i > 0 && rows > stackTokens {
					break
				}
				s = stack{inputs[first : first+i+1], append(s.starts, rows)}
			}
			if !yield(first, s) {
				return
			}
			first += len(s.inputs)
		}
	}
}

func (s stack) rows() int { return s.starts[len(s.inputs)] }

// rowsOf returns the rows of x that belong to input i.
func (s stack) rowsOf(i int, x kernel.Matrix) kernel.Matrix {
	return x.RowRange(s.starts[i], s.starts[i+1])
}

// tokens says which tokens a layer computes. A classifier reads only the first
// of each input, which spares most of the last layer.
type tokens int

const (
	allTokens tokens = iota
	firstTokens
)

// only returns the wanted rows of x, and where each input's are.
func (s stack) only(wanted tokens, x kernel.Matrix, buffer *kernel.Buffer) (kernel.Matrix, stack) {
	if wanted == allTokens {
		return x, s
	}
	firsts, starts := buffer.Matrix(len(s.inputs), x.Columns), make([]int, len(s.starts))
	for i := range s.inputs {
		copy(firsts.PaddedRow(i), x.PaddedRow(s.starts[i]))
		starts[i+1] = i + 1
	}
	return firsts, stack{s.inputs, starts}
}
