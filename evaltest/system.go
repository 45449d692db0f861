package evaltest

import (
	"context"
	"testing"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/load/dataset"
	"github.com/ragtest/ragtest/strategies"
)

// System is the RAG system under test. Questions reach it concurrently.
type System interface {
	Answer(context.Context, rag.Query) (rag.Answer, error)
}

// SystemFunc adapts a function that returns an answer and the text it retrieved.
// The function sees only the question. For a conversation's History, or to say which
// document a context is from, use [QueryFunc].
type SystemFunc func(ctx context.Context, question string) (answer string, contexts []string, err error)

// Answer calls f.
func (f SystemFunc) Answer(ctx context.Context, q rag.Query) (rag.Answer, error) {
	if len(q.History) > 0 {
		modelcall.MeterOf(ctx).Warn("pairs have a history, which a SystemFunc does not see: use QueryFunc")
	}
	text, contexts, err := f(ctx, q.Text)
	answer := rag.Answer{Text: text}
	for _, c := range contexts {
		answer.Contexts = append(answer.Contexts, strategies.Chunk{Text: c})
	}
	return answer, err
}

// QueryFunc adapts a function that takes the whole query to a [System].
type QueryFunc func(context.Context, rag.Query) (rag.Answer, error)

// Answer calls f.
func (f QueryFunc) Answer(ctx context.Context, q rag.Query) (rag.Answer, error) { return f(ctx, q) }

// Answers returns a system that replies with the answers another program saved,
// in any format that [golden.Load] reads:
//
//	{"id": "late-fine", "answer": "20 cents a day.", "contexts": ["A late book costs 20 cents a day."]}
//
// The columns of ragas, deepeval, promptfoo and go-eval work too. A question is
// matched by its ID, or else by its text. One that has no answer in the file
// gets an error; a file that cannot be read ends the test.
func Answers(t testing.TB, path string) System {
	t.Helper()
	file, err := dataset.LoadAnswers(path)
	if err != nil {
		t.Fatalf("cannot load the saved answers: %v", err)
		return nil
	}
	for _, w := range file.Warnings {
		t.Logf("warning: %s", w)
	}
	return savedAnswers{file}
}

type savedAnswers struct{ file *dataset.Answers }

func (s savedAnswers) Answer(ctx context.Context, q rag.Query) (rag.Answer, error) {
	saved, err := s.file.Find(q.ID, q.Text, dataset.Turns(q.History)...)
	if err != nil {
		return rag.Answer{}, err
	}
	modelcall.ClockOf(ctx).NoteStored()
	if saved.Warning != "" {
		modelcall.MeterOf(ctx).Warn(saved.Warning)
	}
	answer := rag.Answer{Text: saved.Text}
	for _, c := range saved.Contexts {
		answer.Contexts = append(answer.Contexts, strategies.Chunk{Doc: c.Doc, Text: c.Text})
	}
	return answer, nil
}
