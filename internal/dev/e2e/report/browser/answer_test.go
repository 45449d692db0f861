//go:build browser

package browser

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const citations = `all("#detail .citation").map((c) => c.textContent + c.dataset.sign).join(" ")`

func TestCitationsAreMarkedInTheAnswer(t *testing.T) {
	p := open(t, "TestSearchable")
	p.load("#question=citations&system=odd")
	p.expect(field("Answer")+`.startsWith("😀 Set `+"`a[1]`"+` for Mumbai [1]. It leaves at 07:30 [1, 7].\nSo does the next [1]. <b>Ada</b> steers (source: crew.md).")`, "true")
	p.expect(citations, "[1]✓ [1, 7]✗ [1]✓ (source: crew.md)✗")
	p.expect(`one("#detail .citation").previousSibling.textContent.endsWith("Mumbai ")`, "true")
	p.expect(field("Citations"), "7 in [1, 7] · (source: crew.md) ✗ not retrieved[1] · 1 in [1, 7] ✓ retrieved")
	checkThemesAndWidths(p, "citations")

	p = open(t, "TestBetterAndWorse") // whose contexts have no names
	p.load("#question=worse&system=new")
	p.expect(citations, "(source: fees.md)?")
}

func TestPhrasesSayWhetherTheyHold(t *testing.T) {
	p := open(t, "TestEverything")
	const phrases = `all("#detail dd code").map((code) => code.parentElement.textContent)`
	p.load("#question=book&system=careless")
	p.expect(phrases, "ferry book --day ✗ missing,--force ✗ present")
	p.typeInto("[aria-selected]", kb.ArrowLeft)
	p.expect(phrases, "ferry book --day ✓ present,--force ✓ absent")
}

func TestHelpdeskExample(t *testing.T) {
	p := open(t, "TestHelpdesk")
	for _, metric := range []string{
		"Hit rate", "MRR", "nDCG", "Context tokens", "Wrong refusal rate", "Missed refusal rate", "Citation accuracy", "Phrase match", "fits_chat_window", "Latency",
	} {
		p.choose("#filter-metric", metric)
		p.eval(`all(".heatmap tbody td").find((td) => /\d/.test(td.textContent)).click()`)
		p.expect(`all("#detail .scores .quiet").some((label) => label.textContent === "`+metric+`")`, "true")
	}
	p.expect(`all(".follow-up").map((th) => th.textContent).sort()`, "And on weekends?,And the Team plan?")
	p.load("#question=weekends")
	p.expect(`all("#detail .turns dd").filter((dd) => dd.checkVisibility()).map((dd) => dd.textContent)`, "When is phone support open on weekdays?,From 8:00 to 20:00.")
	p.expect(citations, "[1]✓")
	checkThemesAndWidths(p, "helpdesk")
	p.typeInto("#filter-declined", " ")
	p.expect(`all(".heatmap tbody tr").length`, "2")
	p.expect(field("Answer"), "Sorry, the manual does not say anything about that.declined")
}

// A plain suite is offered nothing that it has no data for.
func TestSupportBotExample(t *testing.T) {
	p := open(t, "TestSupportBot")
	p.expect(`all(".filters .check").map((label) => label.textContent)`, "Failing,Hallucinated")
	p.expect(`all("#detail dt").map((dt) => dt.textContent)`, "Expected,Answer,Judge")
	p.screenshot("supportbot")
}
