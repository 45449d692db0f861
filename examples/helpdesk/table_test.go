package helpdesk

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
)

// An ordinary table test with testify needs no golden file.
func TestAnswers(t *testing.T) {
	bot := newBot(golden.Docs(t, "testdata/manual"), 3)
	for _, c := range []struct{ question, want string }{
		{"What does the Home plan cost?", "$6 a month."},
		{"How much free disk space does it need?", "200 MB."},
		{"Can I pay in Bitcoin?", "I don't know."},
	} {
		t.Run(c.question, func(t *testing.T) {
			got, err := bot.Answer(t.Context(), rag.Query{Text: c.question})
			require.NoError(t, err)
			sample := judge.Sample{Question: c.question, Expected: c.want, Generated: got.Text}
			for _, section := range got.Contexts {
				sample.Contexts = append(sample.Contexts, section.Text)
			}
			evaltest.AssertAnswer(t, judge.Offline{}, sample)
		})
	}
}
