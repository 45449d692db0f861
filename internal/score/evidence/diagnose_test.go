package evidence_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

func TestDiagnose(t *testing.T) {
	at := func(s string) int { return strings.Index(harbour.Text, s) }
	// The chunker trimmed the space between left and right.
	left, right := chunk(harbour, 0, at(" costs")), chunk(harbour, at("costs"), at(closing)+len(closing))
	whole, elsewhere := chunk(harbour, at(opening), at(closing)), chunk(ferry, 0, 60)
	cut := evidence.Diagnosis{Stage: evidence.Cut, Quote: fact, Before: "Mooring a boat overnight", After: "costs 308 crowns in the summer season."}
	missed := func(rank int) evidence.Diagnosis {
		return evidence.Diagnosis{Stage: evidence.Missed, Quote: fact, Rank: rank}
	}
	type list = []strategies.Chunk

	for _, tc := range []struct {
		name                      string
		retrieved, layout, deeper list
		want                      evidence.Diagnosis
	}{
		{"retrieved whole", list{whole}, list{whole}, nil, evidence.Diagnosis{Stage: evidence.Retrieved, Quote: fact}},
		{"both sides of a cut", list{right, left}, list{left, right}, nil, evidence.Diagnosis{Stage: evidence.InPieces, Quote: fact, Before: cut.Before, After: cut.After}},
		{"the left side", list{left}, list{left, right}, nil, cut},
		{"the right side", list{right}, list{left, right}, nil, cut},
		{"neither side", list{elsewhere}, list{left, right, elsewhere}, nil, cut},
		{"the left side, with no layout", list{left}, nil, nil, cut},
		{"the right side, with no layout", list{right}, nil, nil, cut},
		{"neither side, with no layout", list{elsewhere}, nil, nil, missed(0)},
		{"whole but ranked low", list{elsewhere}, list{whole, elsewhere}, list{elsewhere, elsewhere, whole}, missed(3)},
		{"whole in an overlapping chunk", list{left}, list{left, whole, right}, list{left, right, whole}, missed(3)},
		{"in no chunk", list{elsewhere}, list{elsewhere}, list{elsewhere}, evidence.Diagnosis{Stage: evidence.Missed, Quote: fact, Dropped: true}},
		{"beyond the deeper ranking", list{elsewhere}, list{whole, elsewhere}, list{elsewhere}, missed(0)},
	} {
		for mode, form := range map[string]func(list) list{"offsets": slices.Clone[list], "strings": reformatted} {
			t.Run(tc.name+"/"+mode, func(t *testing.T) {
				corpus := evidence.NewCorpus(both)
				target, err := corpus.Resolve([]golden.Evidence{{Text: fact}})
				require.NoError(t, err)
				var layout *evidence.Layout
				if tc.layout != nil {
					layout = corpus.Layout(form(tc.layout))
				}
				searched := false
				got := corpus.Diagnose(target, form(tc.retrieved), layout, func() list { searched = true; return form(tc.deeper) })
				assert.Equal(t, tc.want, got)
				assert.Equal(t, tc.want.Stage == evidence.Missed, searched)
			})
		}
	}
}

func reformatted(passages []strategies.Chunk) []strategies.Chunk {
	var plain []strategies.Chunk
	for _, p := range passages {
		plain = append(plain, strategies.Chunk{Text: "Handbook\n\n" + rewrap(p.Text)})
	}
	return plain
}

func diagnose(t *testing.T, docs []strategies.Document, quotes []golden.Evidence, retrieved, all []strategies.Chunk) evidence.Diagnosis {
	t.Helper()
	corpus := evidence.NewCorpus(docs)
	target, err := corpus.Resolve(quotes)
	require.NoError(t, err)
	return corpus.Diagnose(target, retrieved, corpus.Layout(all), nil)
}

func TestDiagnoseWithoutEvidence(t *testing.T) {
	assert.Equal(t, evidence.Diagnosis{Stage: evidence.Unknown}, diagnose(t, both, nil, texts(fact), nil))
}

func TestACutIsShownShort(t *testing.T) {
	quote := opening + " " + fact + " " + closing
	d := diagnose(t, nil, []golden.Evidence{{Text: quote}}, texts(opening+" Mooring a boat overnight costs "), nil)
	assert.Equal(t, []string{"…Mooring a boat overnight costs", "308 crowns in the summer season.…"}, []string{d.Before, d.After})
}

func TestWhitespaceAtTheEndOfAQuoteIsNoCut(t *testing.T) {
	start := strings.Index(harbour.Text, fact)
	trimmed := []strategies.Chunk{chunk(harbour, start, start+len(fact))}
	quotes := []golden.Evidence{{Text: " " + fact + " "}}
	assert.Equal(t, evidence.Retrieved, diagnose(t, both, quotes, trimmed, trimmed).Stage)
	assert.Equal(t, evidence.Missed, diagnose(t, both, quotes, nil, trimmed).Stage)
	assert.Equal(t, evidence.Missed, diagnose(t, both, quotes, []strategies.Chunk{chunk(harbour, 0, start)}, nil).Stage)
}

func TestACutOutranksAMiss(t *testing.T) {
	d := diagnose(t, both, []golden.Evidence{{Text: closing}, {Text: fact}}, texts(opening+" Mooring a boat"), nil)
	assert.Equal(t, []any{evidence.Cut, fact}, []any{d.Stage, d.Quote})
}

func TestACutShowsBehindAHeadingOnTheSameLine(t *testing.T) {
	quote := opening + " " + fact + " " + closing
	for _, docs := range [][]strategies.Document{both, nil} {
		d := diagnose(t, docs, []golden.Evidence{{Text: quote}}, texts("# Harbour ## Fees costs 308 crowns in the summer season. "+closing), nil)
		assert.Equal(t, []any{evidence.Cut, "…on weekdays. Mooring a boat overnight"}, []any{d.Stage, d.Before})
	}
}

func TestChangedWordsAreNoCut(t *testing.T) {
	quote := opening + " " + fact
	for _, docs := range [][]strategies.Document{both, nil} {
		for old, changed := range map[string]string{"308": "999", "office": "hut", "summer": "winter"} {
			d := diagnose(t, docs, []golden.Evidence{{Text: quote}}, texts(strings.Replace(quote, old, changed, 1)), nil)
			assert.Equal(t, evidence.Missed, d.Stage, changed)
		}
	}
}
