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
