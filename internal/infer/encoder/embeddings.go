package encoder

import (
	"fmt"

	"github.com/ragtest/ragtest/internal/infer/kernel"
	"github.com/ragtest/ragtest/internal/infer/tokenizer"
)

// embeddings is norm(word + type + position) for each token.
type embeddings struct {
	// words stays in the file. It is up to 400 MB, of which few rows are ever read.
	words            tensor
	types, positions kernel.Matrix // with no rows if the model has none
	norm             kernel.LayerNorm
}

func (e *embeddings) check(input tokenizer.Encoding) error {
	for _, id := range input.IDs {
		if vocabulary := e.words.Shape[0]; id < 0 || int(id) >= vocabulary {
			return fmt.Errorf("has token %d, and the vocabulary has %d: is the tokenizer another model's?", id, vocabulary)
		}
	}
	for _, kind := range input.Types {
		if e.types.Rows > 0 && (kind < 0 || int(kind) >= e.types.Rows) {
			return fmt.Errorf("has token type %d, and the model has %d types", kind, e.types.Rows)
		}
	}
	return nil
}

func (e *embeddings) Forward(w *worker, s stack) (kernel.Matrix, error) {
	size := e.words.Shape[1]
	x, positions := w.hidden.Matrix(s.rows(), size), w.narrow.Matrix(s.rows(), size)
	for i, input := range s.inputs {
		for position, id := range input.IDs {
			row := s.starts[i] + position
			clear(x.PaddedRow(row))
			if err := e.words.readFloats(x.Row(row), int64(id)*int64(size), &w.fileRow); err != nil {
				return x, err
			}
			if e.types.Rows > 0 {
				addTo(x.Row(row), e.types.Row(typeAt(input, position)))
			}
			if e.positions.Rows > 0 {
				copy(positions.PaddedRow(row), e.positions.PaddedRow(position))
			} else {
				clear(positions.PaddedRow(row))
			}
		}
	}
	e.norm.Forward(x, positions)
	return x, nil
}

func typeAt(input tokenizer.Encoding, position int) int {
	if len(input.Types) == 0 {
		return 0
	}
	return int(input.Types[position])
}
