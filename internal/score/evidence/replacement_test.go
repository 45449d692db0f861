package evidence_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

// offered reads the replacement for a stale quote as a user would paste it from a log. It is zero if there is none.
func offered(t *testing.T, corpus *evidence.Corpus, q golden.Evidence) (pasted golden.Evidence, message string) {
	t.Helper()
	_, err := corpus.Resolve([]golden.Evidence{q})
	require.ErrorIs(t, err, evidence.ErrStale)
	message, line, ok := strings.Cut(safetext.Block(err.Error()), "\n")
	if ok {
		require.NoError(t, yaml.Unmarshal([]byte(line), &pasted), line)
		assert.True(t, json.Valid([]byte(line)), line)
		_, err = corpus.Resolve([]golden.Evidence{pasted})
		assert.NoError(t, err, line)
	}
	return pasted, message
}

func TestTheReplacementOfAStaleQuote(t *testing.T) {
	long := "The rules are " + strings.Repeat("very, ", 300) + "very long, and end at 9."
	hostile := `Type "C:\new" # {a: b} ##[error]` + "\x1b\u202e 😀 to pay 5 euros."
	corpus := evidence.NewCorpus([]strategies.Document{
		{ID: "loans.md", Text: "# Loans\n\nYou may keep a book for weeks. A late book now costs 25 cents\na day. Films cost more. They are due after one week. Ask Dr. Lee.\n\n" + long + "\n\n" + hostile},
		{ID: "guides/rooms.md", Text: "Rooms are free. Book [a room](https://example.com/a/long/way) at [the desk](https://example.com/another/long/way) by 9. No food."},
	})
	const fine = "A late book now costs 25 cents a day."
	for _, tc := range []struct {
		name       string
		stale      golden.Evidence
		want       golden.Evidence
		wantsToSay string
	}{
		{"a number", golden.Evidence{Text: "A late book costs 20 cents a day."}, golden.Evidence{Doc: "loans.md", Text: fine}, `"loans.md" line 3`},
		{"part of a sentence", golden.Evidence{Text: "book costs 20 cents"}, golden.Evidence{Doc: "loans.md", Text: fine}, "nearest"},
		{"two sentences", golden.Evidence{Text: "Films cost more. They are due after two weeks."},
			golden.Evidence{Doc: "loans.md", Text: "Films cost more. They are due after one week."}, "nearest"},
		{"a start", golden.Evidence{Doc: "loans.md", Text: "A late book costs 20 cents a day.", Start: new(9)}, golden.Evidence{Doc: "loans.md", Text: fine, Start: new(40)}, "nearest"},
		{"long", golden.Evidence{Text: strings.Replace(long, "9", "8", 1)}, golden.Evidence{Doc: "loans.md", Text: long}, `where the document has "and end at 9."`},
		{"special characters", golden.Evidence{Text: strings.Replace(hostile, "5", "4", 1)}, golden.Evidence{Doc: "loans.md", Text: hostile}, "nearest"},
		{"rendered", golden.Evidence{Text: "Book a room at the desk by 10."},
			golden.Evidence{Doc: "guides/rooms.md", Text: "Book [a room](https://example.com/a/long/way) at [the desk](https://example.com/another/long/way) by 9."}, "nearest"},
		{"moved", golden.Evidence{Doc: "loans.md", Text: "No food."}, golden.Evidence{Doc: "guides/rooms.md", Text: "No food."}, "but it is in"},
		{"renamed", golden.Evidence{Doc: "rooms.md", Text: "Rooms are free."}, golden.Evidence{Doc: "guides/rooms.md", Text: "Rooms are free."}, "renamed, since"},
		{"renamed and edited", golden.Evidence{Doc: "fines.md", Text: "A late book costs 20 cents a day."}, golden.Evidence{Doc: "loans.md", Text: fine}, "renamed and edited"},
		{"removed document", golden.Evidence{Doc: "cafe.md", Text: "The café sells tea and buns."}, golden.Evidence{}, "may have been removed"},
		{"removed passage", golden.Evidence{Text: "The café sells tea and buns for a euro."}, golden.Evidence{}, "no passage there resembles it"},
	} {
		got, message := offered(t, corpus, tc.stale)
		assert.Equal(t, tc.want, got, tc.name)
		assert.Contains(t, message, tc.wantsToSay, tc.name)
	}
}

// TestReplacementsOnPublicData changes words of Chroma's quotes, and takes XQuAD's for quotes whose passage is gone.
func TestReplacementsOnPublicData(t *testing.T) {
	corpus := evidence.NewCorpus(golden.Docs(t, testkit.Data(t, "chroma", "corpus")))
	random := rand.New(rand.NewPCG(1, 1))
	for _, every := range []int{10, 4} {
		right, total := 0, 0
		for _, pair := range golden.Pairs(t, testkit.Data(t, "chroma", "questions.jsonl")) {
			words := strings.Fields(pair.Evidence[0].Text)
			edited := slices.Clone(words)
			for _, i := range random.Perm(len(words))[:(len(words)+every-1)/every] {
				edited[i] = "changed"
			}
			got, _ := offered(t, corpus, golden.Evidence{Text: strings.Join(edited, " ")})
			target, err := corpus.Resolve(pair.Evidence[:1])
			require.NoError(t, err)
			if total++; corpus.Measure(target, texts(got.Text)).Recall >= 0.9 {
				right++
			}
		}
		t.Logf("one word in %d changed: the offer holds 90%% of the passage for %d of %d", every, right, total)
		assert.Greater(t, float64(right), 0.9*float64(total))
	}

	wrong, foreign := 0, golden.Pairs(t, testkit.Data(t, "xquad-en", "questions.jsonl"))[:300]
	for _, pair := range foreign {
		if got, _ := offered(t, corpus, golden.Evidence{Text: pair.Question}); got.Text != "" {
			wrong++
		}
	}
	t.Logf("unrelated sentences: an offer for %d of %d", wrong, len(foreign))
	assert.Less(t, wrong, len(foreign)/5)
}
