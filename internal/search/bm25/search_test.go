package bm25

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/text/terms"
	"github.com/ragtest/ragtest/strategies"
)

// randomPassages draws numbers for words, since those have no stems or related terms.
func randomPassages(random *rand.Rand, n, vocabulary int) []strategies.Chunk {
	zipf := rand.NewZipf(random, 1.1, 2, uint64(vocabulary))
	passages := make([]strategies.Chunk, n)
	doc := 0
	for i := range passages {
		var text []byte
		for range 5 + random.IntN(20) {
			text = fmt.Append(text, zipf.Uint64(), " ")
		}
		if random.IntN(8) == 0 {
			doc++
		}
		passages[i] = strategies.Chunk{Doc: fmt.Sprint(doc), Text: string(text)}
	}
	return passages
}

// textbook scores every passage from the definition, with no index.
func textbook(passages []strategies.Chunk, question []string, w Weights) []float64 {
	n, total := float64(len(passages)), 0.0
	for _, p := range passages {
		total += float64(len(strings.Fields(p.Text)))
	}
	scores := make([]float64, len(passages))
	for _, term := range question {
		counts, holders := make([]float64, len(passages)), 0.0
		for i, p := range passages {
			words := strings.Fields(p.Text)
			count := float64(len(words) - len(slices.DeleteFunc(slices.Clone(words), func(w string) bool { return w == term })))
			holders += min(count, 1)
			count /= 0.25 + 0.75*float64(len(words))*n/total
			counts[i] += count
			for d := 1; d <= maxDistance && i+d < len(passages) && passages[i+d].Doc == p.Doc; d++ {
				counts[i+d] += count * float64(w.Next) * math.Pow(float64(w.Fade), float64(d-1))
			}
			for d := 1; d <= maxDistance && i-d >= 0 && passages[i-d].Doc == p.Doc; d++ {
				counts[i-d] += count * float64(w.Previous) * math.Pow(float64(w.Fade), float64(d-1))
			}
		}
		for i, count := range counts {
			scores[i] += math.Log(1+(n-holders+0.5)/(holders+0.5)) * count / (count + 1.2)
		}
	}
	return scores
}

func TestSearchFollowsTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	passages := randomPassages(random, shortlist, 60)
	x, err := New(t.Context(), passages)
	require.NoError(t, err)
	for range 30 {
		question := strings.Fields(strings.Trim(fmt.Sprint(random.Perm(60)[:4]), "[]"))
		own := textbook(passages, question, Weights{})
		for _, w := range []Weights{{}, Default()} {
			want := textbook(passages, question, w)
			found := x.Search(strings.Join(question, " "), math.MaxInt, w)
			for i := range passages {
				assert.Equal(t, own[i] > 0, slices.Contains(found, int32(i)))
			}
			for i := 1; i < len(found); i++ {
				assert.GreaterOrEqual(t, want[found[i-1]]+1e-5, want[found[i]])
			}
		}
	}
}

func TestLargerKExtendsTheRanking(t *testing.T) {
	passages := randomPassages(rand.New(rand.NewPCG(3, 4)), 25_000, 12)
	x, err := New(t.Context(), passages)
	require.NoError(t, err)
	const question = "0 1 2 3 4 5 6 7 8 9 10 11 12"
	size := 0
	for _, c := range x.parse(terms.Question(question), askedNames{}, Default()) {
		size += c.size
	}
	require.Greater(t, size, postingBudget, "some terms must go unread")

	all := x.Search(question, math.MaxInt, Default())
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(all))), len(passages))
	for _, k := range []int{1, 5, 100, shortlist, shortlist + 1, 1000, len(passages) - 1} {
		assert.True(t, slices.Equal(all[:k], x.Search(question, k, Default())), k)
	}
}

func TestCountsStopWithoutSpillingOver(t *testing.T) {
	x, err := New(t.Context(), []strategies.Chunk{{Text: strings.Repeat("echo ", 1000)}, {Text: "silence"}})
	require.NoError(t, err)
	assert.Equal(t, []int32{0}, x.Search("echo", 5, Default()))
}

func TestCommonRelatedTermsDoNotOutrankTheTerm(t *testing.T) {
	passages := append(slices.Repeat([]strategies.Chunk{{Text: "marsh marsh"}}, 9), strategies.Chunk{Text: "marshland bird"})
	x, err := New(t.Context(), passages)
	require.NoError(t, err)
	assert.Equal(t, []int32{9, 0, 1}, x.Search("marshland", 3, Default()))
}

func TestLongHeadingsAreReadInPart(t *testing.T) {
	heading := "otter " + strings.Repeat("and ", longestHeading) + "heron"
	x, err := New(t.Context(), []strategies.Chunk{{Text: "text", Headings: []string{heading}}})
	require.NoError(t, err)
	assert.Len(t, x.Search("otter", 5, Default()), 1)
	assert.Empty(t, x.Search("heron", 5, Default()))
}

func TestNewStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := New(ctx, []strategies.Chunk{{Text: "text"}})
	assert.ErrorIs(t, err, context.Canceled)
}
