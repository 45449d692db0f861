package evaltest

import (
	"context"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/strategies"
)

// System is the RAG system under test. Questions reach it concurrently.
type System interface {
	Answer(context.Context, rag.Query) (rag.Answer, error)
}

// SystemFunc adapts a function that returns an answer and the text it retrieved.
type SystemFunc func(ctx context.Context, question string) (answer string, contexts []string, err error)

// Answer calls f.
func (f SystemFunc) Answer(ctx context.Context, q rag.Query) (rag.Answer, error) {
	text, contexts, err := f(ctx, q.Text)
	answer := rag.Answer{Text: text}
	for _, c := range contexts {
		answer.Contexts = append(answer.Contexts, strategies.Chunk{Text: c})
	}
	return answer, err
}
