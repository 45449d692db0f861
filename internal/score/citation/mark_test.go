package citation_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/score/citation"
	"github.com/ragtest/ragtest/strategies"
)

func TestMarksStandWhereTheCitationsDo(t *testing.T) {
	contexts := []strategies.Chunk{{Text: "Refunds take 14 days."}, {Text: "Parcels take four."}}
	signs := map[citation.Status]string{citation.Found: "✓", citation.NotFound: "✗", citation.Unchecked: "?"}
	// Each sign follows a citation. The answer is the text without them.
	for _, want := range []string{
		"Soon [7]✗, or later [1, 9]✓✗ (Passage 4)✗ [fees.md]?. Really [7]✗.",
		"Read a[1] and `b[1]` first [1]✓.",
		"It takes days [1]✓[2]✓[1]✓.",
		"Soon [1, 9]✓✗.\r\nSoon [1, 9]✓✗.\r\n  Soon [2]✓.\nSoon [2]✓.",
		"```\nx = y [3]\n```\nSoon [3]✗.",
		"<think>Perhaps [2] says.</think>Soon [2]✓.",
		"退款需要十四天【1】✓。",
		"It takes 12 days.\nSources: 1, 2✓✓",
		"Nothing is cited.",
	} {
		text := strings.NewReplacer("✓", "", "✗", "", "?", "").Replace(want)
		got, done := "", 0
		for _, m := range citation.NewChecker(nil).Marks(text, contexts, nil) {
			got, done = got+text[done:m.End]+signs[m.Status], m.End
			assert.True(t, strings.HasSuffix(m.Text, m.Of(text)), "%q is at %q", m.Text, m.Of(text))
		}
		assert.Equal(t, want, got+text[done:])
	}
}

func TestEveryCitationOfTheLabelledAnswersIsPlaced(t *testing.T) {
	checker, placed := citation.NewChecker(load[strategies.Document](t, "corpus.yaml")), 0
	for _, l := range append(load[labelled](t, "answers.yaml"), load[labelled](t, "heldout.yaml")...) {
		for _, m := range checker.Marks(l.Answer, []strategies.Chunk{{Text: "Refunds take 14 days."}}, nil) {
			assert.True(t, m.Len() > 0 && strings.HasSuffix(m.Text, m.Of(l.Answer)), "%q in %q", m.Text, l.Answer)
			placed++
		}
	}
	assert.Greater(t, placed, 100)
}
