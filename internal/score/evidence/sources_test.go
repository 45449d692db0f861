package evidence_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

const (
	footer   = "If this page did not help, write to our support team at any time."
	refunds  = "Refunds reach your card within five working days of our receiving the parcel. Gift cards are refunded as store credit."
	shipping = "Parcels leave the warehouse on the day after the order. Islands take two more days, and we do not ship to post boxes."
	invoices = "Invoices are sent on the first of each month to the billing address. Owners of an account can download older ones."
	warranty = "The warranty covers faults of manufacture for two years from the date of delivery. It does not cover batteries, cables, " +
		"or damage by water. Keep the receipt, since we ask for it with every claim."
)

var site = []strategies.Document{
	{ID: "help/refunds.md", Text: refunds + "\n\n" + footer},
	{ID: "help/shipping.md", Text: shipping + "\n\n" + footer},
	{ID: "billing/index.md", Text: invoices + "\n\n" + footer},
	{ID: "v1/index.md", Text: "Version one.\n\n" + warranty + "\n\n" + strings.Repeat("Old terms apply. ", 30)},
	{ID: "v2/index.md", Text: "Version two.\n\n" + warranty + "\n\n" + strings.Repeat("New rules hold. ", 30)},
	{ID: "contact", Text: footer},
	{ID: "3", Text: "Section three."},
}

func named(docs ...string) []strategies.Chunk {
	contexts := make([]strategies.Chunk, len(docs))
	for i, doc := range docs {
		contexts[i] = strategies.Chunk{Doc: doc, Text: "A summary that no document holds."}
	}
	return contexts
}

func TestDocuments(t *testing.T) {
	type grades = map[string]int
	for _, tc := range []struct {
		name     string
		contexts []strategies.Chunk
		sources  grades
		want     []string // nil: an error
	}{
		{"nothing retrieved", nil, nil, []string{}},
		{"by ID", named("contact", "v1/index.md"), nil, []string{"contact", "v1/index.md"}},
		{"more or less of the path", named("/srv/help/refunds.md", "refunds", `C:\v2\index.md`, "contact.html"), nil,
			[]string{"help/refunds.md", "help/refunds.md", "v2/index.md", "contact"}},
		{"an ambiguous name", named("index.md"), grades{"v2/index.md": 1}, nil},
		{"an ambiguous name and its text", []strategies.Chunk{{Doc: "index.md", Text: footer}}, nil, []string{"billing/index.md"}},
		{"digits are no extension", named("3.1"), grades{"3": 1}, nil},
		{"a foreign ID and its text", []strategies.Chunk{{Doc: "9f2c", Text: invoices}}, nil, []string{"billing/index.md"}},
		{"a foreign ID and foreign text", named("9f2c"), nil, nil},
		{"reformatted text", texts(strings.ToUpper(shipping), "Help > Refunds\n"+refunds, "Source: the handbook\n\nSection three."), nil,
			[]string{"help/shipping.md", "help/refunds.md", "3"}},
		{"blank contexts", texts("", " \n", "---"), nil, []string{"", "", ""}},
		{"foreign text", texts("Nothing like this is in the documents at all."), nil, nil},
		{"one copied sentence in foreign text", texts(strings.Repeat("Penguins huddle for warmth. ", 9) + refunds[:77]), grades{"help/refunds.md": 1}, nil},
		{"a shared passage goes to the relevant copy once", texts(warranty, warranty), grades{"v2/index.md": 1}, []string{"v2/index.md", "v1/index.md"}},
		{"so does a sentence of two pages", texts(warranty[:80]), grades{"v2/index.md": 1}, []string{"v2/index.md"}},
		{"the higher grade first", texts(warranty), grades{"v1/index.md": 1, "v2/index.md": 2}, []string{"v2/index.md"}},
		{"boilerplate earns nothing", texts(footer, footer), grades{"help/refunds.md": 1}, []string{"billing/index.md", "contact"}},
		{"nor does it beside other text", texts(shipping[56:] + " Also: " + footer), grades{"help/refunds.md": 1}, []string{"help/shipping.md"}},
		{"unless it is the document", texts(footer), grades{"contact": 1}, []string{"contact"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			got, err := evidence.NewCorpus(site).Documents(tc.contexts, tc.sources)
			if tc.want == nil {
				require.ErrorIs(t, err, evidence.ErrNoDocument)
				assert.ErrorContains(t, err, "context 1")
			}
			assert.Equal(t, tc.want, got)
		})
	}
}

func TestASentenceOfEveryPageEarnsNothing(t *testing.T) {
	got, err := evidence.NewCorpus(site[:2]).Documents(texts(footer), map[string]int{site[0].ID: 1})
	require.NoError(t, err)
	assert.Equal(t, []string{site[1].ID}, got)
}

func TestALongFooterOfManyPagesEarnsNothing(t *testing.T) {
	var docs []strategies.Document
	for i := range 300 {
		docs = append(docs, strategies.Document{ID: fmt.Sprint(i), Text: fmt.Sprintf("Page number %d is all about item %[1]d alone. ", i) + strings.Repeat("Filler. ", 60) + warranty})
	}
	for _, docs := range [][]strategies.Document{docs[:20], docs} {
		last := docs[len(docs)-1]
		got, err := evidence.NewCorpus(docs).Documents(texts(warranty, last.Text[:46]+"\n"+warranty), map[string]int{"0": 1})
		require.NoError(t, err)
		assert.NotEqual(t, "0", got[0])
		assert.Equal(t, last.ID, got[1], "the rest of a context tells its page")
	}
}

func TestDocumentsWithoutDocs(t *testing.T) {
	sources := map[string]int{"help/refunds.md": 1, "v1/terms.md": 1, "v2/terms.md": 0, "index.md": 1}
	for _, tc := range []struct {
		name     string
		contexts []strategies.Chunk
		want     []string // nil: an error
	}{
		{"spelled as the source", named("other.md", "refunds", "refunds", "/srv/v2/terms.md"), []string{"other.md", "help/refunds.md", "help/refunds.md", "v2/terms.md"}},
		{"a namesake beside the source itself", named("blog/index.md", "index.md"), []string{"blog/index.md", "index.md"}},
		{"two namesakes", named("blog/index.md", "shop/index.md"), nil},
		{"either of two sources", named("terms.md"), nil},
		{"no Doc", texts(refunds), nil},
		{"blank", texts(" "), []string{""}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			got, err := evidence.NewCorpus(nil).Documents(tc.contexts, sources)
			if tc.want == nil {
				require.ErrorIs(t, err, evidence.ErrNoDocument)
			}
			assert.Equal(t, tc.want, got)
		})
	}
}

func TestDocsOf(t *testing.T) {
	corpus := evidence.NewCorpus(site)
	assert.Equal(t, []string{"help/refunds.md"}, corpus.DocsOf(strategies.Chunk{Doc: "refunds.md"}))
	assert.Equal(t, []string{"v1/index.md", "v2/index.md"}, corpus.DocsOf(strategies.Chunk{Text: warranty}))
	assert.ElementsMatch(t, []string{"help/refunds.md", "billing/index.md"}, corpus.DocsOf(strategies.Chunk{Text: invoices + "\n" + refunds}))
	assert.Empty(t, corpus.DocsOf(named("elsewhere.md")[0]))
	assert.Equal(t, []string{"a.md"}, evidence.NewCorpus(nil).DocsOf(strategies.Chunk{Doc: "a.md"}))
	assert.Empty(t, evidence.NewCorpus(nil).DocsOf(strategies.Chunk{Text: refunds}))
}

func TestCheckSources(t *testing.T) {
	sources := map[string]int{"contact": 1, "help/refund.md": 2, "shipping": 1, "judged but gone": 0}
	require.NoError(t, evidence.NewCorpus(nil).CheckSources(sources))
	require.NoError(t, evidence.NewCorpus(site).CheckSources(map[string]int{"contact": 1, "judged but gone": 0}))

	err := evidence.NewCorpus(site).CheckSources(sources)
	require.Error(t, err)
	assert.Regexp(t, `^source "help/refund.md" .*: "help/refunds.md".*\nsource "shipping" .*: "help/shipping.md".*$`, err.Error())
}
