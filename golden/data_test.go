package golden_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/testkit"
)

func TestPublicSetsPointIntoTheirCorpora(t *testing.T) {
	for set, want := range map[string]int{"xquad-en": 1190, "xquad-de": 1190, "xquad-zh": 1190, "chroma": 232} {
		t.Run(set, func(t *testing.T) {
			pairs := golden.Pairs(t, testkit.Data(t, set, "questions.jsonl"))
			require.Len(t, pairs, want)
			texts := map[string]string{}
			for _, d := range golden.Docs(t, testkit.Data(t, set, "corpus")) {
				texts[d.ID] = d.Text
			}
			for _, p := range pairs {
				require.NotEmpty(t, p.Evidence, p.ID)
				for _, e := range p.Evidence {
					found := strings.Contains(texts[e.Doc], e.Text)
					if e.Start != nil {
						found = strings.HasPrefix(texts[e.Doc][*e.Start:], e.Text)
					}
					require.True(t, found, "%s: %q", p.ID, e.Text)
				}
			}
		})
	}
}

func TestConversationsNameTheirPassages(t *testing.T) {
	r := &recorder{TB: t}
	pairs := golden.Pairs(r, testkit.Data(t, "conversations", "questions.jsonl"))
	inCorpus := map[string]bool{}
	for _, d := range golden.Docs(r, testkit.Data(t, "conversations", "corpus.jsonl")) {
		inCorpus[d.ID] = true
	}
	require.Empty(t, r.fatal+r.logs)
	require.Len(t, pairs, 208)
	require.Len(t, inCorpus, 432)
	unanswerable := 0
	for _, p := range pairs {
		if p.Unanswerable {
			unanswerable++
		}
		require.Equal(t, p.Unanswerable, len(p.Sources) == 0, p.ID)
		require.Len(t, p.History, strings.Count(p.Meta["history"], `"role":`), p.ID)
		for id := range p.Sources {
			require.True(t, inCorpus[id], id)
		}
	}
	require.Equal(t, 51, unanswerable)
}
