package evidence_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

// markedPage returns a document, and the part of it that stood between ⟦ and ⟧.
func markedPage(marked string) (doc strategies.Document, want string) {
	_, want, _ = strings.Cut(marked, "⟦")
	want, _, _ = strings.Cut(want, "⟧")
	text := "Früher war alles anders.\n\n" + strings.NewReplacer("⟦", "", "⟧", "").Replace(marked) + "\n\nThe end.\n\n[Fee List]: https://example.com/fees\n"
	return strategies.Document{ID: "page.md", Text: text}, want
}

func TestQuotesFromTheRenderedPage(t *testing.T) {
	for _, tc := range []struct{ name, source, copied string }{
		{"inline link", `⟦See [the fees](fees.md "Fees (2026)") first.⟧`, "See the fees first."},
		{"links at both ends", "[⟦Fees](a_(b).md) and [fines⟧](<c d.md>)", "Fees and fines"},
		{"wrapped link", "⟦See [the\nfees](fees.md){: .button} first.⟧", "See the fees first."},
		{"Hugo's link", `⟦See [fees]({{< ref "fees.md" >}}) first.⟧`, "See fees first."},
		{"reference links", "⟦See [fees][fee list], [Fee list][] or [fee list] first.⟧", "See fees, Fee list or fee list first."},
		{"autolinks", "⟦Ask <desk@example.com> or <https://example.com/a_b_> first.⟧", "Ask desk@example.com or https://example.com/a_b_ first."},
		{"image left out", "⟦Press [![a gear](gear.png)](x.md) to start.⟧", "Press to start."},
		{"image described", "⟦Press ![a gear](gear.png) to start.⟧", "Press a gear to start."},
		{"emphasis", "⟦It is _not_ __free__ for ___max_age___ days.⟧", "It is not free for max_age days."},
		{"code", "⟦Call `f[0](_x_)` or `<b>`, _never_ ``a`b``s.⟧", "Call f[0](_x_) or <b>, never a`bs."},
		{"escapes", "⟦Use \\[a\\](b) and \\_c\\_ for \\#1.\\\nThanks.⟧", "Use [a](b) and _c_ for #1.\nThanks."},
		{"entities", "⟦Caf&eacute;s &amp; bars cost 1&nbsp;000&#x20AC;⟧", "Cafés & bars cost 1 000€"},
		{"HTML", "⟦Press <kbd>Ctrl</kbd>+<kbd>C</kbd><br>on <a href=\"x\">H<sub>2</sub>O</a><!-- why --> as <user>.⟧", "Press Ctrl+C\non H2O as <user>."},
		{"component", `⟦It is <Badge type="tip">new</Badge> today.⟧`, "It is new today."},
		{"footnote left out", "⟦It is free[^1] today.⟧", "It is free today."},
		{"footnote", "⟦It is free[^1] today.⟧", "It is free1 today."},
		{"list", "⟦Bring:\n- a towel\n  + [x] a cap\n\n1. Pay.\n2) Swim.⟧", "Bring:\na towel\na cap\nPay.\nSwim."},
		{"pasted bullets", "- ⟦a towel\n- a cap⟧", "• a towel\n• a cap"},
		{"marks kept", "⟦1. Pay [here](a.md).\n2. Swim.⟧", "1. Pay here.\n2. Swim."},
		{"a year that starts a line", "- ⟦a\n\nIt _opened_ in\n1998. It grew.⟧", "a It opened in 1998. It grew."},
		{"block quote", "> ⟦No diving\n> > at all.⟧", "No diving at all."},
		{"headings", "## ⟦Fees ## {#fees}\n\nAdults\n------\n\n### C#\nFour euros.⟧", "Fees\nAdults\nC#\nFour euros."},
		{"table", "| ⟦Who | Fee |\n|---|--:|\n| `a\\|b` | 4 | 5⟧ |", "Who\tFee\na|b\t4\t5"},
		{"table without a frame", "⟦Who | Fee\n--- | ---\nAdults | 4⟧", "Who\tFee\nAdults\t4"},
		{"fenced code", "⟦Run _this_:\n\n```sh\n# a [b](c)\n- _d_⟧\n```", "Run this:\n# a [b](c)\n- _d_"},
		{"admonition", "!!! note\n\n    ⟦See [fees](a.md) first.⟧", "See fees first."},
		{"reStructuredText", "⟦See `the fees <https://example.com>`_, :ref:`fines <fine-list>` or :py:func:`~pool.open` first.⟧", "See the fees, fines or open first."},
		{"Chinese", "⟦请先看[收费表](fees.md)再_付款_。⟧", "请先看收费表再付款。"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			doc, want := markedPage(tc.source)
			docs, quotes := []strategies.Document{doc}, []golden.Evidence{{Text: tc.copied}}
			start := strings.Index(doc.Text, want)
			for _, q := range []golden.Evidence{quotes[0], {Doc: doc.ID, Text: tc.copied, Start: &start}} {
				assert.Equal(t, want, measure(t, docs, []golden.Evidence{q}, nil).Evidence[0].Of(doc.Text))
			}
			whole := []strategies.Chunk{chunk(doc, 0, len(doc.Text))}
			assert.Equal(t, measure(t, docs, []golden.Evidence{{Text: want}}, whole), measure(t, docs, quotes, whole))
			assert.Equal(t, 1.0, measure(t, docs, quotes, texts(doc.Text)).Recall, "the source as text")
			assert.Equal(t, 1.0, measure(t, docs, quotes, texts(strings.ReplaceAll(tc.copied, "•", ""))).Recall, "the page as text")
			assert.Zero(t, measure(t, docs, quotes, texts("Früher war alles anders.")).Recall)
			if tc.name != "fenced code" { // a passage does not show which side of a fence is code
				assert.Equal(t, 1.0, measure(t, nil, quotes, texts(doc.Text)).Recall, "without documents")
			}
		})
	}
}

func TestAChangedQuoteIsNotFoundByRendering(t *testing.T) {
	for _, tc := range []struct{ source, quote string }{
		{"It [costs](a.md) 45 euros.", "It costs 40 euros."},
		{"It [costs](a.md) 450 euros.", "It costs 45"},
		{"It [costs](a.md) 4.5 euros.", "It costs 4"},
		{"It is [not](a.md) free.", "It is free."},
		{"It is _not_ free.", "It is free."},
		{"It is _not_ able to.", "It is notable to."},
		{"It _is_ unable to.", "It is able to."},
		{"It _is_ for US only.", "It is for us only."},
		{"It _is_ ~~not~~ free.", "It is not free."},
		{"It _costs_ <del>60</del> 45.", "It costs 60"},
		{"It is 10<sup>2</sup> m.", "It is 102 m."},
		{"| 1 | 2 |\n|---|---|", "12"},
		{"1. Pay [here](a.md).\n2. Swim.", "1. Pay here.\n3. Swim."},
		{"See [fees](new.md) first.", "See [fees](old.md) first."},
		{"It is [free](not on Sundays) today.", "It is free today."},
		{"Read m[1][2] _now_.", "Read m1 now."},
		{"Set the _id field [now](a.md).", "Set the id field now."},
		{"Type <your name> _here_.", "Type here."},
		{"It is _cold_ at\n-5 degrees.", "It is cold at 5 degrees."},
		{"It is <5 or >9 _m_.", "It is 9 m."},
	} {
		doc, _ := markedPage(tc.source)
		quotes := []golden.Evidence{{Text: tc.quote}}
		_, err := evidence.NewCorpus([]strategies.Document{doc}).Resolve(quotes)
		assert.ErrorIs(t, err, evidence.ErrStale, tc.source)
		assert.Less(t, measure(t, nil, quotes, texts(tc.source)).Recall, 1.0, tc.source)
	}
}

func TestAQuoteThatIsWrittenOutKeepsItsPlace(t *testing.T) {
	doc := strategies.Document{ID: "a", Text: "See [the fees](a.md) first. Or: See the fees first."}
	m := measure(t, []strategies.Document{doc}, []golden.Evidence{{Text: "See the fees first."}}, []strategies.Chunk{chunk(doc, 0, 27)})
	assert.Equal(t, 32, m.Evidence[0].Start)
	assert.Zero(t, m.Recall)
}

func TestRenderedQuotesThatAreCutOrMissed(t *testing.T) {
	const (
		first  = "Adults pay at [the front desk](https://example.com/desk) when they arrive,"
		second = "and children under _six_ swim for [nothing at all](https://example.com/free)."
	)
	shown := strings.NewReplacer("[", "", "](https://example.com/desk)", "", "](https://example.com/free)", "", "_", "").Replace
	doc := strategies.Document{ID: "a", Text: first + " " + second + "\n\nThe café is closed on Mondays."}
	docs, quotes := []strategies.Document{doc}, []golden.Evidence{{Text: shown(first + " " + second)}}
	for name, halves := range map[string][]strategies.Chunk{
		"offsets":  {chunk(doc, 0, len(first)), chunk(doc, len(first)+1, len(first+second)+1)},
		"source":   texts(first, second),
		"rendered": texts(shown(first), shown(second)),
	} {
		m := measure(t, docs, quotes, halves[:1])
		assert.InDelta(t, share(first, first+" "+second), m.Recall, 1e-9, name)
		assert.InDelta(t, 1, m.Precision, 1e-9, name)
		assert.Equal(t, 1.0, measure(t, docs, quotes, halves).Recall, name)
		assert.Equal(t, 1.0, measure(t, nil, quotes, halves).Recall, name)
		d := diagnose(t, docs, quotes, halves[:1], halves)
		assert.Equal(t, evidence.Cut, d.Stage, name)
		assert.True(t, strings.HasSuffix(d.Before, "when they arrive,"), name)
	}

	all := texts(quotes[0].Text, "The café is closed on Mondays.")
	d := diagnose(t, docs, quotes, all[1:], all)
	assert.Equal(t, evidence.Missed, d.Stage)
	assert.False(t, d.Dropped)

	// Link targets that a system dropped must not raise its precision.
	asSource := measure(t, docs, quotes, texts(doc.Text))
	assert.Equal(t, asSource.Precision, measure(t, docs, quotes, texts(shown(doc.Text))).Precision)
}

func TestARenderedQuoteThatOccursVeryOften(t *testing.T) {
	const line = "See [the fees](a.md) first.\n"
	doc := strategies.Document{ID: "a", Text: strings.Repeat(line, 100)}
	m := measure(t, []strategies.Document{doc}, []golden.Evidence{{Text: "See the fees first."}}, []strategies.Chunk{chunk(doc, 90*len(line), 91*len(line))})
	require.Equal(t, 1.0, m.Recall)
	assert.Equal(t, 90*len(line), m.Evidence[0].Start)
}
