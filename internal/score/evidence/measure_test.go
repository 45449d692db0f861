package evidence_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

func texts(contexts ...string) []strategies.Chunk {
	passages := make([]strategies.Chunk, len(contexts))
	for i, text := range contexts {
		passages[i].Text = text
	}
	return passages
}

func chunk(doc strategies.Document, start, end int) strategies.Chunk {
	return strategies.Chunk{Doc: doc.ID, Start: start, End: end, Text: doc.Text[start:end]}
}

func measure(t *testing.T, docs []strategies.Document, quotes []golden.Evidence, retrieved []strategies.Chunk) evidence.Measurement {
	t.Helper()
	corpus := evidence.NewCorpus(docs)
	target, err := corpus.Resolve(quotes)
	require.NoError(t, err)
	return corpus.Measure(target, retrieved)
}

func TestArithmetic(t *testing.T) {
	doc := strategies.Document{ID: "a", Text: "0123456789äöü一二三abcdefghij"}
	at := func(s string) int { return strings.Index(doc.Text, s) }
	for _, tc := range []struct {
		name      string
		quotes    []string
		retrieved []strategies.Chunk
		e, h, r   float64
	}{
		{"characters are code points", []string{"äöü一二三"}, []strategies.Chunk{chunk(doc, 8, at("二"))}, 6, 4, 6},
		{"overlapping chunks count once in H and fully in R", []string{"2345"}, []strategies.Chunk{chunk(doc, 0, 5), chunk(doc, 3, 10)}, 4, 4, 12},
		{"the same chunk twice", []string{"2345"}, []strategies.Chunk{chunk(doc, 0, 4), chunk(doc, 0, 4)}, 4, 2, 8},
		{"overlapping quotes count once", []string{"1234", "3456", "34"}, []strategies.Chunk{chunk(doc, 0, 4)}, 6, 3, 4},
		{"a miss", []string{"abc"}, []strategies.Chunk{chunk(doc, 0, 4)}, 3, 0, 4},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var quotes []golden.Evidence
			for _, q := range tc.quotes {
				quotes = append(quotes, golden.Evidence{Text: q})
			}
			m := measure(t, []strategies.Document{doc}, quotes, tc.retrieved)
			assert.Equal(t, []float64{tc.h / tc.e, tc.h / tc.r, tc.h / (tc.r + tc.e - tc.h)}, []float64{m.Recall, m.Precision, m.IoU})
		})
	}
}

func TestNothingRetrievedScoresZero(t *testing.T) {
	for _, retrieved := range [][]strategies.Chunk{nil, texts(""), texts(" \n")} {
		for _, docs := range [][]strategies.Document{nil, {{ID: "a", Text: "some text"}}} {
			m := measure(t, docs, []golden.Evidence{{Text: "some text"}}, retrieved)
			assert.Equal(t, []float64{0, 0, 0}, []float64{m.Recall, m.Precision, m.IoU})
		}
	}
}
