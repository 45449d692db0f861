package evidence_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

func TestPastedQuotes(t *testing.T) {
	for _, tc := range []struct{ name, inDoc, pasted string }{
		{"line breaks", "one two\nthree", "one\r\n  two three"},
		{"stray whitespace at the ends", "one two", "\tone two\n"},
		{"curly quotes", `it's "fine"`, "it’s “fine”"},
		{"straight quotes", "„so“ l’eau", `"so" l'eau`},
		{"dashes", "9–5 — or −3", "9-5 - or -3"},
		{"no-break spaces", "1\u00a0000\u202fkm", "1 000 km"},
		{"invisible characters", "hy\u00adphen\u200bated", "hyphenated"},
		{"decomposed", "café Việt", "cafe\u0301 Vie\u0323\u0302t"},
		{"composed", "\u1112\u1161\u11ab u\u0308", "한 ü"},
		{"ligatures and ellipses", "ﬁne…", "fine..."},
		{"full width", "共３０８个，好", "共308个,好"},
		{"wrapped Chinese", "三百\n个座位", "三百个座位"},
		{"rendered Markdown", "costs **308** in `all` cases", "costs 308 in all cases"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			doc := strategies.Document{ID: "a", Text: "Früher: " + tc.inDoc + " (end)"}
			for _, q := range []golden.Evidence{{Text: tc.pasted}, {Text: tc.pasted, Start: new(9)}, {Doc: "a", Text: tc.pasted, Start: new(9)}} {
				m := measure(t, []strategies.Document{doc}, []golden.Evidence{q}, nil)
				assert.Equal(t, tc.inDoc, m.Evidence[0].Of(doc.Text))
			}
			assert.Equal(t, 1.0, measure(t, nil, []golden.Evidence{{Text: tc.pasted}}, texts(doc.Text)).Recall)
		})
	}
}

func TestAWholeWordIsPreferred(t *testing.T) {
	doc := strategies.Document{ID: "a", Text: "13080 or 1,308 or 308."}
	assert.Equal(t, 18, measure(t, []strategies.Document{doc}, []golden.Evidence{{Text: "308"}}, nil).Evidence[0].Start)
	assert.Zero(t, measure(t, []strategies.Document{doc}, []golden.Evidence{{Text: "308"}}, []strategies.Chunk{chunk(doc, 0, 15)}).Recall)
	assert.Equal(t, 0, measure(t, []strategies.Document{doc}, []golden.Evidence{{Text: "130"}}, nil).Evidence[0].Start)
}

func TestResolveErrors(t *testing.T) {
	long := strings.Repeat(opening+" ", 5) + fact
	docs := append([]strategies.Document{{ID: "guides/long.md", Text: long + " 10² m"}}, both...)
	for _, tc := range []struct {
		quote golden.Evidence
		want  string
	}{
		{golden.Evidence{Text: " \u200b\n"}, "evidence has no text"},
		{golden.Evidence{Text: "The ferry has 380 seats on two decks"},
			`is not in Docs; the nearest passage is in "ferry.md" line 3:` + "\n  " + `{"doc": "ferry.md", "text": "The ferry has 308 seats on two decks, and a small café."}`},
		{golden.Evidence{Doc: harbour.ID, Text: "Showers behind chandlery take coins"}, `is not in "harbour.md"; the nearest passage is in "harbour.md" line 5`},
		{golden.Evidence{Text: strings.Replace(long, "308", "309", 1)}, `the evidence has "boat overnight costs 309 crowns in the" where the document has "boat overnight costs 308 crowns in the"`},
		{golden.Evidence{Text: "30 8"}, "is not in Docs"},
		{golden.Evidence{Text: "102 m"}, "is not in Docs"},
		{golden.Evidence{Text: "small cafe"}, `a small café."`},
		{golden.Evidence{Text: "it is HULL 308"}, `"It is hull 308."`},
		{golden.Evidence{Text: "zzzz"}, "no passage there resembles it"},
		{golden.Evidence{Doc: harbour.ID, Text: "hull 308"}, `is not in "harbour.md", but it is in "ferry.md" line 5`},
		{golden.Evidence{Doc: "long.md", Text: fact}, `names the document "long.md", which is not in Docs; closest IDs: "guides/long.md", `},
		{golden.Evidence{Doc: "fery.md", Text: fact}, `closest IDs: "ferry.md", `},
		{golden.Evidence{Doc: ferry.ID, Text: "hull", Start: new(3)}, `does not start at byte 3; it occurs at byte 73, in "ferry.md" line 5`},
		{golden.Evidence{Text: "ull", Start: new(73)}, "start counts bytes, not characters"},
		{golden.Evidence{Text: "hull", Start: new(1 << 30)}, "does not start at byte"},
		{golden.Evidence{Text: "hull", Start: new(-1)}, "negative start"},
		{golden.Evidence{Text: "\x1b[2J##[x"}, `"\x1b[2J##\[x"`},
	} {
		_, err := evidence.NewCorpus(docs).Resolve([]golden.Evidence{tc.quote})
		assert.ErrorContains(t, err, tc.want)
	}

	_, err := evidence.NewCorpus(nil).Resolve([]golden.Evidence{{}, {Text: "fine"}, {}})
	assert.Regexp(t, `^evidence 1 of 3 has no text.*\nevidence 3 of 3 has no text.*$`, err)
}

// A suite prints ten of its stale quotes, and must not pay for advice on the rest.
func TestAdviceWaitsUntilTheErrorIsPrinted(t *testing.T) {
	corpus := evidence.NewCorpus(both)
	for _, q := range []golden.Evidence{{Text: "The ferry has 380 seats"}, {Doc: "fery.md", Text: fact}, {Doc: ferry.ID, Text: "hull", Start: new(3)}} {
		refuse := func() error {
			_, err := corpus.Resolve([]golden.Evidence{q})
			return err
		}
		refused := testing.AllocsPerRun(10, func() { _ = refuse() })
		printed := testing.AllocsPerRun(10, func() { _ = refuse().Error() })
		assert.Greater(t, printed, refused+5, q.Text)
	}
}
