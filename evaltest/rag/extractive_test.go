package rag_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/rag"
)

func TestExtractiveQuotesWhatAnswers(t *testing.T) {
	const fares = "## Ferry fares\n\n| Route | Adult fare |\n|---|---|\n| Skye | £4 |\n| St. Kilda. Summer only | £90 |\n"
	for name, c := range map[string]struct{ question, context, want string }{
		"one sentence":      {"When does the ferry sail?", "Buses run hourly. The ferry sails at noon. Taxis are rare.", "The ferry sails at noon."},
		"two sentences":     {"Who owns the ferry, and what is the fare?", "Buses run. Ann owns the ferry. The fare is £4. Taxis wait.", "Ann owns the ferry. The fare is £4."},
		"a pronoun":         {"When does the ferry sail?", "One ferry sails daily. It leaves at noon. Taxis wait.", "One ferry sails daily. It leaves at noon."},
		"a new paragraph":   {"When does the ferry sail?", "The ferry sails at noon.\n\nIt often rains.", "The ferry sails at noon."},
		"a table row":       {"What is the adult ferry fare to Skye?", fares, "| Skye | £4 |"},
		"a whole table row": {"What is the fare to Kilda?", fares, "| St. Kilda. Summer only | £90 |"},
		"under a heading":   {"What about ferry tickets?", "# Buses\n\nPay on board.\n\n# Ferry tickets\n\nPay at the pier.", "Pay at the pier."},
		"a plain heading":   {"Ferry tickets?", "Ferry tickets\n\nPay at the pier.", "Pay at the pier."},
		"an FAQ":            {"Can I bring a dog?", "Can I bring my dog along?\nYes, on a lead.\n\nIs there a café?\nNo.", "Yes, on a lead."},
		"a list":            {"What should I pack?", "Always pack these:\n\n- boots\n- a map\n\nTaxis wait.", "Always pack these:\n\n- boots\n- a map"},
		"a compound":        {"Wann endet mein Vertrag?", "Die Miete steigt. Der Arbeitsvertrag läuft bis Mai.", "Der Arbeitsvertrag läuft bis Mai."},
		"an inner plural":   {"أين كلب؟", "الجو حار. تنام الكلاب هنا.", "تنام الكلاب هنا."},
		"no spaces":         {"图书馆几点开门？", "公园很大。图书馆八点开门。超市在南边。", "图书馆八点开门。"},
		"nothing in common": {"Who is the mayor?", "The ferry is red.", "I don't know: nothing in the context matches the question."},
	} {
		got, err := rag.Extractive{}.Generate(t.Context(), rag.Query{Text: c.question}, loose("Gulls circle.", c.context))
		require.NoError(t, err)
		assert.Equal(t, c.want, got, name)
	}
}

func TestExtractiveSaysWhenNothingWasRetrieved(t *testing.T) {
	got, err := rag.Extractive{}.Generate(t.Context(), aboutOtters, nil)
	require.NoError(t, err)
	assert.Equal(t, "I don't know: no context was retrieved.", got)
}

func FuzzPipelineQuotesVerbatim(f *testing.F) {
	f.Add("# a\n|a|b|\n|-|-|\n|c. d|e|\nwhy:\n- f", "c why")
	f.Add("เก\u0e33\xff图书e\u0301 1,2.3 والكتاب", "书 كتاب \xff")
	f.Fuzz(func(t *testing.T, text, question string) {
		p := &rag.Pipeline{Docs: documents(text, "filler")}
		answer, err := p.Answer(t.Context(), rag.Query{Text: question})
		require.NoError(t, err)
		require.NotEmpty(t, answer.Text)
		if !strings.HasPrefix(answer.Text, "I don't know") {
			assert.Contains(t, strings.Join(textsOf(answer.Contexts), "\n"), answer.Text)
		}
	})
}
