package evidence_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/evidence"
)

func texts(contexts ...string) []evidence.Passage {
	passages := make([]evidence.Passage, len(contexts))
	for i, text := range contexts {
		passages[i].Text = text
	}
	return passages
}

func chunk(doc evidence.Doc, start, end int) evidence.Passage {
	return evidence.Passage{Doc: doc.ID, Start: start, End: end, Text: doc.Text[start:end]}
}

func measure(t *testing.T, docs []evidence.Doc, quotes []evidence.Quote, retrieved []evidence.Passage) evidence.Measurement {
	t.Helper()
	corpus := evidence.NewCorpus(docs)
	target, err := corpus.Resolve(quotes)
	require.NoError(t, err)
	return corpus.Measure(target, retrieved)
}

func TestArithmetic(t *testing.T) {
	doc := evidence.Doc{ID: "a", Text: "0123456789äöü一二三abcdefghij"}
	at := func(s string) int { return strings.Index(doc.Text, s) }
	for _, tc := range []struct {
		name      string
		quotes    []string
		retrieved []evidence.Passage
		e, h, r   float64
	}{
		{"characters are code points", []string{"äöü一二三"}, []evidence.Passage{chunk(doc, 8, at("二"))}, 6, 4, 6},
		{"overlapping chunks count once in H and fully in R", []string{"2345"}, []evidence.Passage{chunk(doc, 0, 5), chunk(doc, 3, 10)}, 4, 4, 12},
		{"the same chunk twice", []string{"2345"}, []evidence.Passage{chunk(doc, 0, 4), chunk(doc, 0, 4)}, 4, 2, 8},
		{"overlapping quotes count once", []string{"1234", "3456", "34"}, []evidence.Passage{chunk(doc, 0, 4)}, 6, 3, 4},
		{"a miss", []string{"abc"}, []evidence.Passage{chunk(doc, 0, 4)}, 3, 0, 4},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var quotes []evidence.Quote
			for _, q := range tc.quotes {
				quotes = append(quotes, evidence.Quote{Text: q})
			}
			m := measure(t, []evidence.Doc{doc}, quotes, tc.retrieved)
			assert.Equal(t, []float64{tc.h / tc.e, tc.h / tc.r, tc.h / (tc.r + tc.e - tc.h)}, []float64{m.Recall, m.Precision, m.IoU})
		})
	}
}

func TestNothingRetrievedScoresZero(t *testing.T) {
	for _, retrieved := range [][]evidence.Passage{nil, texts(""), texts(" \n")} {
		for _, docs := range [][]evidence.Doc{nil, {{ID: "a", Text: "some text"}}} {
			m := measure(t, docs, []evidence.Quote{{Text: "some text"}}, retrieved)
			assert.Equal(t, []float64{0, 0, 0}, []float64{m.Recall, m.Precision, m.IoU})
		}
	}
}
