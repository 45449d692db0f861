package claims

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

func TestCopyIndexAgreesWithScan(t *testing.T) {
	parts := []string{"Boats go. ", "Boats go. ", "Boats go far. ", "Boats go\n", "Boats go.", "Boat sgo! ", "Pay 5. ", "Pay 5.3. ", "Pay 5\n", "船来。", "go "}
	r, copied := rand.New(rand.NewPCG(1, 1)), 0
	write := func(parts []string) string {
		var text strings.Builder
		for range 1 + r.IntN(20) {
			text.WriteString(parts[r.IntN(len(parts))])
		}
		return text.String()
	}
	for range 2000 {
		few := parts[r.IntN(len(parts)):]
		few = few[:1+r.IntN(len(few))]
		passage := write(few)
		source := words.Read(words.English, passage, write(few), passage)
		raw := []string{write(few), passage, passage + write(few)}[r.IntN(3)]
		text := words.Read(words.English, strings.Replace(raw[:1+r.IntN(len(raw))], " ", "  ", r.IntN(9)))
		scan, indexed := checker{source: source}, checker{source: source, copies: &copyIndex{source: source}}
		for _, sentence := range text.Sentences {
			quote, rest := text.Quote(sentence), text.Raw[text.Words[sentence.From].Start:]
			require.Equal(t, slices.Collect(scan.placesOf(quote)), slices.Collect(indexed.placesOf(quote)), "%q in %q", quote, source.Raw)
			for _, later := range []bool{false, true} {
				want := scan.copiedSentencesLen(rest, later)
				require.Equal(t, want, indexed.copiedSentencesLen(rest, later), "%q in %q, later: %v", rest, source.Raw, later)
				copied += min(want, 1)
			}
		}
	}
	assert.Greater(t, copied, 1000)
}

func TestCopyIndexKeepsTheFirstPlaces(t *testing.T) {
	source := words.Read(words.English, strings.Repeat("Boats go. ", 2*maxOccurrences))
	places := (&copyIndex{source: source}).placesOf("go")
	assert.Len(t, places, maxOccurrences)
	assert.Equal(t, slices.Collect((&checker{source: source}).placesOf("go")), places)
}
