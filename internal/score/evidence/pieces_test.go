package evidence_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

func TestEvidenceInPieces(t *testing.T) {
	type list = []strategies.Chunk
	at := func(s string) int { return strings.Index(harbour.Text, s) }
	end := at(closing) + len(closing)
	left, right := chunk(harbour, at(opening), at(" costs")), chunk(harbour, at("costs"), end)
	first, second := chunk(harbour, at(opening), at(closing)), chunk(harbour, at(fact), end)

	for _, tc := range []struct {
		name      string
		quotes    []string
		retrieved list
		before    string // the boundary; "" if the evidence is not in pieces
	}{
		{"both halves", []string{fact}, list{right, left}, "Mooring a boat overnight"},
		{"halves that overlap", []string{fact}, list{left, chunk(harbour, at("overnight"), end)}, "Mooring a boat overnight"},
		{"a shorter first piece too", []string{fact}, list{right, left, chunk(harbour, at(opening), at(" overnight"))}, "Mooring a boat overnight"},
		{"the second of two quotes", []string{opening, fact}, list{left, right}, "Mooring a boat overnight"},
		{"both halves, and the whole", []string{fact}, list{left, right, first}, ""},
		{"separate quotes, each whole", []string{opening, closing}, list{left, right}, ""},
		{"one quote inside another, which is whole", []string{opening + " " + fact, fact}, list{left, right, first}, ""},
		{"overlapping quotes, each whole", []string{opening + " " + fact, fact + " " + closing}, list{first, second}, ""},
	} {
		for form, as := range map[string]func(list) list{"offsets": slices.Clone[list], "strings": reformatted} {
			for corpus, docs := range map[string][]strategies.Document{"documents": both, "no documents": nil} {
				t.Run(tc.name+"/"+form+"/"+corpus, func(t *testing.T) {
					var quotes []golden.Evidence
					for _, text := range tc.quotes {
						quotes = append(quotes, golden.Evidence{Text: text, Start: new(at(text))})
					}
					d := diagnose(t, docs, quotes, as(tc.retrieved), nil)
					assert.Equal(t, tc.before, d.Before)
					if tc.before == "" {
						assert.Equal(t, evidence.Retrieved, d.Stage)
					} else {
						assert.Equal(t, evidence.InPieces, d.Stage)
					}
				})
			}
		}
	}
}

func TestAWholeCopyElsewhereIsNotInPieces(t *testing.T) {
	copied := strategies.Document{ID: "copy", Text: "Prices. " + fact}
	cut := strings.Index(harbour.Text, " costs")
	retrieved := []strategies.Chunk{chunk(harbour, 0, cut), chunk(harbour, cut, len(harbour.Text)), chunk(copied, 0, len(copied.Text))}
	docs := []strategies.Document{harbour, copied}
	for _, quotes := range [][]golden.Evidence{{{Text: fact}}, {{Doc: harbour.ID, Text: fact}}} {
		assert.Equal(t, evidence.InPieces, diagnose(t, docs, quotes, retrieved[:2], nil).Stage)
		assert.Equal(t, evidence.Retrieved, diagnose(t, docs, quotes, retrieved, nil).Stage)
	}
}

func TestAFullStopIsNoPiece(t *testing.T) {
	stop := strings.Index(harbour.Text, fact) + len(fact) - 1
	retrieved := []strategies.Chunk{chunk(harbour, 0, stop), chunk(harbour, stop, len(harbour.Text))}
	assert.Equal(t, evidence.Retrieved, diagnose(t, both, []golden.Evidence{{Text: fact}}, retrieved, nil).Stage)
}
