package evidence_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

const (
	opening = "The harbour office opens at seven on weekdays."
	fact    = "Mooring a boat overnight costs 308 crowns in the summer season."
	closing = "Showers are behind the chandlery and take coins."
	twice   = "Refunds are paid within thirty days of a written request."
)

var (
	harbour = strategies.Document{ID: "harbour.md", Text: "# Harbour\n\n## Fees\n\n" + opening + " " + fact + " " + closing + "\n\n" + twice + " Ask at the desk.\n"}
	ferry   = strategies.Document{ID: "ferry.md", Text: "# Ferry\n\nThe ferry has 308 seats on two decks, and a small café.\n\nIt is hull 308.\n\n" +
		"Tickets can be returned until noon. " + twice + "\n\n## Plan A\n\nPay in cash.\n\n## Plan B\n\nPay in cash.\n"}
	both = []strategies.Document{harbour, ferry}
)

func rewrap(s string) string { return strings.ReplaceAll(s, " ", "\r\n\t ") }

func share(part, whole string) float64 { return float64(len(part)) / float64(len(whole)) }

// These hold whether or not the documents are known.
func TestPlainStrings(t *testing.T) {
	const start, rest = "Mooring a boat overnight", "costs 308 crowns in the summer season."
	for _, tc := range []struct {
		name     string
		contexts []string
		recall   float64
	}{
		{"as it is", []string{opening + " " + fact}, 1},
		{"other whitespace", []string{rewrap(opening + " " + fact)}, 1},
		{"lower case", []string{strings.ToLower(opening + " " + fact)}, 1},
		{"emphasis", []string{strings.Replace(fact, "308", "**308**", 1)}, 1},
		{"headings in front", []string{"Harbour > Fees\n\n" + fact + " " + closing}, 1},
		{"in tags", []string{`<doc id="3">` + fact + "</doc>"}, 1},
		{"joined with another", []string{"Tickets can be returned until noon.\n\n" + fact + "\n---\n" + opening}, 1},
		{"cut, and both halves retrieved", []string{rest + " " + closing, opening + " " + start}, 1},
		{"cut after one word", []string{opening + " Mooring", fact[8:]}, 1},
		{"cut inside a word", []string{opening + " Moo", fact[3:]}, 1},
		{"cut, and the halves joined the wrong way round", []string{rest + " " + closing + "\n\n" + opening + " " + start}, 1},
		{"a chunk that ends in the quote", []string{opening + " " + start}, share(start, fact)},
		{"a chunk that starts in the quote", []string{"Fees\n" + rest + " " + closing}, share(rest, fact)},
		{"a chunk within the quote", []string{"boat overnight costs 308 crowns"}, share("boat overnight costs 308 crowns", fact)},
		{"the neighbours", []string{opening, closing}, 0},
		{"the neighbours, joined", []string{"Tickets can be returned until noon.\n" + closing + "\n" + opening}, 0},
		{"chance words", []string{"A boat in the summer season costs more, and mooring a boat is hard."}, 0},
		{"one word", []string{"the"}, 0},
		{"a chance word at the edge", []string{"Nobody has written a word about Mooring"}, 0},
		{"another sentence of the same pattern", []string{"Mooring a boat overnight costs nothing at all during winter."}, 0},
	} {
		for mode, docs := range map[string][]strategies.Document{"docs": both, "no docs": nil} {
			t.Run(tc.name+"/"+mode, func(t *testing.T) {
				m := measure(t, docs, []golden.Evidence{{Text: fact}}, texts(tc.contexts...))
				assert.InDelta(t, tc.recall, m.Recall, 1e-9)
				assert.LessOrEqual(t, m.Precision, 1.0)
			})
		}
	}
}

func TestOnlyTheRightOccurrenceCounts(t *testing.T) {
	number := golden.Evidence{Doc: harbour.ID, Text: "308"}
	second := golden.Evidence{Doc: ferry.ID, Text: twice}
	planB := golden.Evidence{Doc: ferry.ID, Text: "Pay in cash.", Start: new(strings.LastIndex(ferry.Text, "Pay in"))}
	for _, tc := range []struct {
		name    string
		quote   golden.Evidence
		passage strategies.Chunk
		recall  float64
	}{
		{"its own sentence", number, strategies.Chunk{Text: fact}, 1},
		{"a short part of it", number, strategies.Chunk{Text: "[1] costs 308 crowns"}, 1},
		{"another document", number, strategies.Chunk{Text: "The ferry has 308 seats on two decks"}, 0},
		{"a short passage from there", number, strategies.Chunk{Text: "It is hull 308."}, 0},
		{"that with a label", number, strategies.Chunk{Text: "[ferry.md] It is hull 308."}, 0},
		{"a label", number, strategies.Chunk{Text: "Page 308\n\n" + twice}, 0},
		{"a label next to the evidence's neighbour", number, strategies.Chunk{Text: "Page 308\n\n" + closing}, 0},
		{"the bare number from a named document", number, strategies.Chunk{Doc: ferry.ID, Text: "308"}, 0},
		{"text from outside the documents", number, strategies.Chunk{Text: "Expect a bill of 308 or so"}, 1},
		{"a longer number there", number, strategies.Chunk{Text: "Expect 13080, or 1,308, or 308.5"}, 0},
		{"any document, if none is named", golden.Evidence{Text: "308"}, strategies.Chunk{Text: "It is hull 308."}, 1},
		{"a repeated sentence by its neighbour", second, strategies.Chunk{Text: "until noon. " + twice}, 1},
		{"its twin", second, strategies.Chunk{Text: twice + " Ask at the desk."}, 0},
		{"its twin under a heading", second, strategies.Chunk{Text: "Fees\n" + rewrap(twice+" Ask at the desk.")}, 0},
		{"its twin by document", second, strategies.Chunk{Doc: harbour.ID, Text: twice}, 0},
		{"either twin alone", second, strategies.Chunk{Text: twice}, 1},
		{"either twin under a heading", second, strategies.Chunk{Text: "Handbook\n\n" + twice}, 1},
		{"by its heading", planB, strategies.Chunk{Text: "Ferry > Plan B\nPay in cash."}, 1},
		{"the twin by its heading", planB, strategies.Chunk{Text: "Ferry > Plan A\nPay in cash."}, 0},
		{"the twin by its offsets", planB, chunk(ferry, strings.Index(ferry.Text, "Pay in"), strings.Index(ferry.Text, "\n\n## Plan B")), 0},
		{"the twin by offsets around reformatted text", planB,
			strategies.Chunk{Doc: ferry.ID, Start: strings.Index(ferry.Text, "Pay in"), End: strings.Index(ferry.Text, "## Plan B"), Text: "Pay  in cash."}, 0},
		{"offsets that claim the evidence", number, strategies.Chunk{Doc: harbour.ID, End: len(harbour.Text), Text: closing}, 0},
		{"offsets that miss it", number, strategies.Chunk{Doc: harbour.ID, Start: 1, End: 9, Text: fact}, 1},
		{"offsets out of range", number, strategies.Chunk{Doc: harbour.ID, Start: -4, End: 1 << 20, Text: fact}, 1},
		{"an ID of the system's own", number, strategies.Chunk{Doc: "7f3a", End: len(fact), Text: fact}, 1},
	} {
		t.Run(tc.name, func(t *testing.T) {
			assert.Equal(t, tc.recall, measure(t, both, []golden.Evidence{tc.quote}, []strategies.Chunk{tc.passage}).Recall)
		})
	}
}

func TestMarkupAroundAShortQuote(t *testing.T) {
	doc := strategies.Document{ID: "a", Text: opening + " | 308 | " + closing}
	assert.Equal(t, 1.0, measure(t, []strategies.Document{doc, ferry}, []golden.Evidence{{Doc: "a", Text: "308"}}, texts(opening+"\t308\t"+closing)).Recall)
}

func TestOneContextIsInOnePlace(t *testing.T) {
	quotes := []golden.Evidence{{Doc: harbour.ID, Text: twice}, {Doc: ferry.ID, Text: twice}}
	assert.Equal(t, 0.5, measure(t, both, quotes, texts(twice)).Recall)
	assert.Equal(t, 1.0, measure(t, both, quotes, texts(twice, twice)).Recall)
}

func TestTextThatOccursVeryOften(t *testing.T) {
	var docs []strategies.Document
	for _, unit := range strings.Fields(strings.Repeat("a b c d e f g h i j ", 30)) {
		id := unit + strings.Repeat("x", len(docs)/10)
		docs = append(docs, strategies.Document{ID: id, Text: "Unit " + id + ". " + twice + " " + closing + " " + opening})
	}
	for _, n := range []int{0, 150, 299} {
		own, other := docs[n], docs[(n+1)%len(docs)]
		quotes := []golden.Evidence{{Doc: own.ID, Text: twice}}
		assert.Equal(t, 1.0, measure(t, docs, quotes, texts(twice+" "+closing)).Recall)
		assert.Equal(t, 1.0, measure(t, docs, quotes, texts("Heading\n"+own.Text)).Recall)
		assert.Equal(t, 0.0, measure(t, docs, quotes, texts("Heading\n"+other.Text)).Recall)
		assert.Equal(t, 1.0, measure(t, docs, []golden.Evidence{{Text: twice}}, []strategies.Chunk{chunk(own, 0, len(own.Text))}).Recall)
	}
}

func TestWithoutDocuments(t *testing.T) {
	for _, tc := range []struct {
		name    string
		quotes  []golden.Evidence
		passage strategies.Chunk
		recall  float64
	}{
		{"another document", []golden.Evidence{{Doc: "a/x.md", Text: "308"}}, strategies.Chunk{Doc: "b/x.md", Text: "308"}, 0},
		{"the same by its full path", []golden.Evidence{{Doc: "a/x.md", Text: "308"}}, strategies.Chunk{Doc: `C:\docs\a\x.md`, Text: "308"}, 1},
		{"another word", []golden.Evidence{{Text: "US"}}, strategies.Chunk{Text: "Tell us, or the BUS."}, 0},
		{"Chinese", []golden.Evidence{{Text: "三百"}}, strategies.Chunk{Text: "船上有三百个座位"}, 1},
		{"a quote in a quote", []golden.Evidence{{Text: "308"}, {Text: fact}, {Text: opening}}, strategies.Chunk{Text: fact}, share(fact, fact+opening)},
		{"quotes that overlap by their offsets", []golden.Evidence{{Text: fact[20:], Start: new(120)}, {Text: fact[:40], Start: new(100)}}, strategies.Chunk{Text: fact[:30]}, share(fact[:30], fact)},
	} {
		t.Run(tc.name, func(t *testing.T) {
			assert.Equal(t, tc.recall, measure(t, nil, tc.quotes, []strategies.Chunk{tc.passage}).Recall)
		})
	}
}
