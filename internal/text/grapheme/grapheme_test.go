package grapheme_test

import (
	"math/rand/v2"
	"testing"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/text/grapheme"
)

func TestLocalAnswersAgreeWithFullSegmentation(t *testing.T) {
	parts := []rune("a \r\n\u0301\u200d\u0600👩🏽🇳🇴क्िกำ\u1112\u1161\u11bc한渡\uff9e")
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text string
		for range r.IntN(12) {
			text += string(parts[r.IntN(len(parts))])
		}
		for clusters := graphemes.FromString(text); clusters.Next(); {
			start, end := clusters.Start(), clusters.End()
			for i := start; i < end; i++ {
				floor, ceil := grapheme.Floor(text, 0, i), grapheme.Ceil(text, 0, i+1)
				if floor != start || ceil != end {
					t.Fatalf("%+q: byte %d is in [%d:%d], not [%d:%d]", text, i, start, end, floor, ceil)
				}
			}
		}
	}
}

func TestTrimmingKeepsASpaceThatIsPartOfACluster(t *testing.T) {
	const text = "  \u0301a\u0600  "
	assert.Equal(t, 1, grapheme.TrimStart(text, 0, len(text)))
	assert.Equal(t, len(text)-1, grapheme.TrimEnd(text, 0, len(text)))
}
