package locate

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"github.com/ragtest/ragtest/internal/text/span"
)

// Each length of needle takes another path: a scan, the signatures or the samples.
func TestFindAgreesWithAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var docs []string
	for _, size := range []int{300_000, 0, 7, 40_000, 500} {
		text := make([]byte, size)
		for i := range text {
			text[i] = "abcdefgh"[random.IntN(8)]
		}
		docs = append(docs, string(text))
	}
	docs = append(docs, strings.Repeat(docs[4], 5))
	x := NewIndex(docs)

	for round := range 300 {
		doc := []int{0, 3, 4}[round%3]
		size := 2 + random.IntN(60)
		start := random.IntN(len(docs[doc]) - size)
		if doc == 0 && round%2 == 0 {
			start = (1+random.IntN(70))*blockSize - random.IntN(size) // across two blocks
		}
		needle := docs[doc][start : start+size]
		scope := []Place{Anywhere, In(doc), {doc, span.Span{Start: start + 1, End: start + 35_000}}}[random.IntN(3)]

		want, got := map[Place]int{}, map[Place]int{}
		for d, text := range docs {
			for at := 0; strings.Contains(text[at:], needle); at++ {
				at += strings.Index(text[at:], needle)
				if p := (Place{d, span.Span{Start: at, End: at + size}}); scope == Anywhere || p.Overlaps(scope) {
					want[p]++
				}
			}
		}
		for p := range x.Find(Fold(needle), scope) {
			got[p]++
		}
		require.Equal(t, want, got, "%q in %v", needle, scope)
	}
}

func TestFindAmongCopiesThatDifferAtAnEnd(t *testing.T) {
	const passage = "the ferry to the northern islands leaves from the old harbour"
	copies := strings.Repeat("a "+passage+" b. ", 3000)
	x := NewIndex([]string{copies, "c " + passage + " d", copies})
	for needle, want := range map[string]bool{"c " + passage: true, passage + " d": true, "e " + passage: false, passage + " e": false, "a " + passage + " d": false} {
		assert.Equal(t, want, x.contains(needle, Anywhere), needle)
	}
}

func TestNoMatchCrossesDocuments(t *testing.T) {
	const a, b = "the first document ends in this way", "and the second starts in that way"
	x := NewIndex([]string{a, b})
	assert.False(t, x.contains(a+b, Anywhere))
	pieces := x.Pieces(Fold(a+a+b+b), Anywhere)
	assert.Empty(t, pieces, "each is too short to be a piece alone")
}

func TestEveryLetterFoldsAsItsDecompositionDoes(t *testing.T) {
	for r := rune(0xC0); r < 0xD7A4; r++ {
		if s := string(r); unicode.IsLetter(r) && string(Fold(s).folded) != string(Fold(norm.NFD.String(s)).folded) {
			t.Errorf("%U folds to %q, and decomposed to %q", r, Fold(s).folded, Fold(norm.NFD.String(s)).folded)
		}
	}
}
