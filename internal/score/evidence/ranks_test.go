package evidence_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

func TestRanks(t *testing.T) {
	const (
		ferry  = "The ferry leaves the north pier at seven every morning."
		fares  = "Children under six travel free with an adult."
		dogs   = "Dogs must stay on the open deck during the crossing."
		coffee = "The kiosk sells coffee and newspapers until noon."
	)
	docs := []strategies.Document{{ID: "a", Text: ferry + " " + fares + " " + dogs}, {ID: "b", Text: coffee}}
	for _, tc := range []struct {
		name             string
		quotes, contexts []string
		want             []int
	}{
		{"nothing retrieved", []string{ferry, dogs}, nil, []int{0, 0}},
		{"one chunk holds both", []string{ferry, fares}, []string{coffee, ferry + " " + fares}, []int{2, 2}},
		{"the first chunk counts", []string{dogs, ferry}, []string{ferry, coffee, ferry, dogs}, []int{4, 1}},
		{"a part is enough", []string{ferry}, []string{coffee, ferry[26:], ferry}, []int{2}},
		{"a blank context takes a rank", []string{dogs, fares}, []string{" ", dogs}, []int{2, 0}},
		{"a quote inside another has its own rank", []string{dogs, fares, ferry + " " + fares}, []string{ferry, coffee, fares}, []int{0, 3, 1}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var quotes []golden.Evidence
			for _, q := range tc.quotes {
				quotes = append(quotes, golden.Evidence{Text: q})
			}
			assert.Equal(t, tc.want, measure(t, docs, quotes, texts(tc.contexts...)).Ranks)
			assert.Equal(t, tc.want, measure(t, nil, quotes, texts(tc.contexts...)).Ranks, "without documents")
		})
	}

	copies := []strategies.Document{{ID: "old", Text: dogs + " " + coffee}, {ID: "new", Text: dogs + " " + fares}}
	t.Run("any occurrence of a quote counts", func(t *testing.T) {
		retrieved := []strategies.Chunk{chunk(copies[1], 0, len(dogs)), chunk(copies[0], 0, len(dogs))}
		assert.Equal(t, []int{1}, measure(t, copies, []golden.Evidence{{Text: dogs}}, retrieved).Ranks)
		assert.Equal(t, []int{2}, measure(t, copies, []golden.Evidence{{Doc: "old", Text: dogs}}, retrieved).Ranks)
	})
	t.Run("a later chunk does not take the rank of a text with copies", func(t *testing.T) {
		assert.Equal(t, []int{1}, measure(t, copies, []golden.Evidence{{Doc: "new", Text: dogs}}, texts(dogs, copies[1].Text)).Ranks)
	})
}
