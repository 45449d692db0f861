package retriever

import (
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

var suite = evaltest.Suite{
	Docs: []strategies.Document{
		{ID: "returns", Text: "Keep your receipt: we need it for any exchange."},
		{ID: "warranty", Text: "The warranty covers the motor for five years."},
		{ID: "delivery", Text: "Couriers deliver on weekdays between eight and six."},
		{ID: "care", Text: "Descale the kettle with vinegar once a month."},
	},
	Pairs: []golden.Pair{
		{Question: "Should I descale it?", Evidence: []golden.Evidence{{Text: "Descale the kettle"}}},
		{Question: "When do couriers come?", Evidence: []golden.Evidence{{Text: "on weekdays"}}},
		{Question: "How long is the waranty?", Evidence: []golden.Evidence{{Text: "five years"}}},
		{Question: "Is a reciept required for an exhange?", Evidence: []golden.Evidence{{Text: "Keep your receipt"}}}, //nolint:misspell // as a customer typed it
	},
}

func TestOwnRetriever(t *testing.T) {
	results := suite.Compare(t, map[string]evaltest.System{
		"bm25":     &rag.Pipeline{Docs: suite.Docs, TopK: 1},
		"trigrams": &rag.Pipeline{Docs: suite.Docs, TopK: 1, Retriever: Trigrams{}},
	})
	evaltest.Assert(t, results["trigrams"], evaltest.AtLeast(evaltest.EvidenceRecall, 1), evaltest.NoWorseThan(results["bm25"]))
}
