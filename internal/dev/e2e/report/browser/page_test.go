//go:build browser

// Package browser tests the HTML report in headless Chromium. It is a module
// of its own, to keep the driver out of the library's go.mod. Run it with
// .ci/checks/browser.sh.
package browser

import (
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	selected = `one("[aria-selected]")`
	position = `[` + selected + `.parentElement.ariaRowIndex - 2, ` + selected + `.cellIndex]`
	rowCount = `all(".heatmap tbody tr").length`
)

func TestAReviewerFindsTheFailure(t *testing.T) {
	p := open(t, "TestHandbook")
	p.expect(`one("h1").textContent`, "✗1 of 2 gates failed")
	p.expect(`one(".worst").getBoundingClientRect().top < innerHeight`, "true")
	p.expect(`all(".plots figure").map((f) => f.querySelectorAll(".mean line").length).every((n) => n === 5)`, "true")
	p.expect(`[all(".plot .target").length, all(".plot .warning").length]`, "4,4")

	p.expect(`all(".worst a").every((a, i) => a.textContent === all(".heatmap tbody th")[i].textContent)`, "true")
	p.expect(`all(".failure .rerun span").map((s) => s.textContent)`, "Rerun the first,To accept the change")

	// The link must get past a filter that hides its question.
	p.typeInto("#filter-search", "no such words")
	p.expect(`one("#detail").textContent`, "No question matches these filters.")
	p.typeInto(".worst li:nth-child(2) a", kb.Enter)
	p.do(chromedp.WaitReady(chromedp.CSS("#detail h3")))
	p.expect(`one("#detail h3").textContent === one(".worst li:nth-child(2) a").textContent`, "true")
	p.expect(`document.activeElement.id`, "detail")
	p.expect(`one("[aria-pressed=true]").textContent`, "✗ fixed")
	p.expect(`["mark", ".boundary"].every((s) => one("#detail .source " + s))`, "true")
	p.expect(`one("#detail .scores").textContent.includes("worse, was")`, "true")

	question := p.eval(`one("#detail h3").textContent`)
	p.do(chromedp.Reload())
	p.expect(`one("#detail h3").textContent`, question)
}

func TestKeyboard(t *testing.T) {
	p := open(t, "TestHandbook")
	p.typeInto("#filter-search", kb.Tab)
	p.expect(`document.activeElement === `+selected, "true")
	for _, step := range []struct{ keys, want string }{
		{kb.ArrowLeft + kb.ArrowLeft + kb.ArrowLeft + kb.ArrowLeft + kb.ArrowLeft + kb.ArrowUp, "0,1"},
		{kb.ArrowDown + kb.ArrowDown + kb.ArrowRight, "2,2"},
		{kb.End + kb.ArrowDown, "20,2"},
		{kb.PageUp, "10,2"},
		{kb.Enter + kb.Tab + kb.Tab + kb.Enter + kb.Escape, "10,1"},
	} {
		p.do(chromedp.KeyEvent(step.keys))
		p.expect(position, step.want)
		p.expect(`document.activeElement === `+selected, "true")
		p.expect(`one("#detail h3").textContent === `+selected+`.parentElement.cells[0].textContent`, "true")
	}
}

func TestFilters(t *testing.T) {
	p := open(t, "TestHandbook")
	p.expect(rowCount, "21")
	p.typeInto("#filter-tag", "ta")
	p.expect(`one("#shown").textContent`, "3 of 21 shown")
	p.do(chromedp.KeyEvent(kb.Home))

	p.typeInto("#filter-system", "r")
	failing := p.eval(`all(".heatmap tbody td").filter((c) => c.cellIndex === ` + selected + `.cellIndex).filter((c) => /[✗•]/.test(c.textContent)).length`)
	if failing == "0" || failing == "21" {
		t.Fatalf("%s failing questions cannot test the filter", failing)
	}
	p.typeInto("#filter-failing", " ")
	p.expect(rowCount, failing)
	p.typeInto("#filter-failing", " ")

	p.typeInto("#filter-search", "SABBATICAL")
	p.expect(rowCount, "1")
}

func TestThemesAndWidths(t *testing.T) {
	for _, scenario := range []string{"TestHandbook", "TestEverything"} {
		t.Run(scenario, func(t *testing.T) { checkThemesAndWidths(open(t, scenario), scenario) })
	}
}

func checkThemesAndWidths(p tab, name string) {
	// WCAG's contrast of each piece of text with the background that it is on.
	const lowContrast = `(() => {
		const luminance = (color) => color.match(/[\d.]+/g).slice(0, 3).map((v) => v / 255)
			.map((v) => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
			.reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0);
		const behind = (e) => { const c = getComputedStyle(e).backgroundColor; return c.startsWith("rgba") ? behind(e.parentElement) : c; };
		return all("nav *, main *").filter((e) => [...e.childNodes].some((n) => n.nodeType === Node.TEXT_NODE)).filter((e) => {
			const [a, b] = [luminance(getComputedStyle(e).color), luminance(behind(e))];
			return (Math.max(a, b) + 0.05) / (Math.min(a, b) + 0.05) < 4.5;
		}).map((e) => e.outerHTML).slice(0, 3);
	})()`
	const dark = `parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 64`
	for _, scheme := range []string{"light", "dark"} {
		for _, width := range []int64{1280, 390} {
			p.show(scheme, width, 900)
			p.expect(dark, fmt.Sprint(scheme == "dark"))
			p.expect(lowContrast, "")
			p.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
			p.expect(`all(".means .scroll, .pair .scroll").every((table) => table.scrollWidth <= table.clientWidth)`, "true")
			p.screenshot(fmt.Sprintf("%s-%s-%d", name, scheme, width))
		}
	}
	p.typeInto("#theme", kb.Enter)
	p.expect(dark, "false")
}

func TestHostileTextStaysText(t *testing.T) {
	p := open(t, "TestHostile")
	p.expect(`[all("img, b, i, u, hr").length, all("script").length]`, "0,2")
	p.typeInto("#filter-search", "where")
	p.expect(`one("#detail h3").textContent.includes("</script><img src=x")`, "true")
	p.expect(`all("#detail .source mark").map((m) => m.textContent)`, "鍵は 🔑 <b>under the mat</b>.,鍵は 🔑 <b>under the mat</b>.")
	p.expect(`all("#detail .source").every((s) => s.textContent.isWellFormed())`, "true")
	p.expect(`all("#detail .origin .hit").map((h) => h.parentElement.nextSibling.textContent)[0]`, "not in any document <hr>")
	p.expect(`all("img, b, i, u, hr").length`, "0")
	p.screenshot("hostile")
}

func TestMarkupInExpectationsStaysText(t *testing.T) {
	p := open(t, "TestMarkupInExpectations")
	p.expect(`[all("img, b, i, u, hr").length, all("script").length]`, "0,2")
	for _, selector := range []string{".cause", ".turns dl", "dd code", ".origin:has(.relevant)"} {
		p.expect(`one("#detail `+selector+`").textContent.includes("</script><img src=x")`, "true")
	}
	p.expect(field("Also right")+`.startsWith("</script><img src=x")`, "true")
	p.expect(field("Sources")+`.endsWith("__proto__ · not retrieved")`, "true")
	p.show("light", 390, 900)
	p.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
}

// field is the text under a label of the selected answer.
func field(label string) string {
	return fmt.Sprintf(`all("#detail dt").find((dt) => dt.textContent === %q).nextSibling.textContent`, label)
}

func TestExpectations(t *testing.T) {
	p := open(t, "TestEverything")
	p.typeInto(".worst a", kb.Enter)
	p.expect(`one("#detail summary").textContent`, "6 earlier turnsThe last question: When does the ferry leave on weekdays?")
	p.expect(`one("#detail .cause").textContent`, `✗ no source was retrieved: "ferries.md", "tickets.md"`)
	p.expect(`all("#detail .turns dd").map((dd) => dd.textContent.slice(0, 3))`, "Hel,It ,Can,Yes,Whe,At ")
	p.expect(`/^Latency[\d.]+m?s$/.test(one("#detail .scores li:last-child").textContent)`, "true")
	p.typeInto("[aria-selected]", kb.ArrowLeft)
	p.expect(`all("#detail .origin:has(.hit)").map((o) => o.textContent)`, "luggage.md,ferries.mdrelevant source")
	p.expect(field("Sources"), "ferries.md · grade 2 · retrieved at rank 2tickets.md · grade 1 · not retrieved")

	const cells = `all(".heatmap tbody td").map((td) => td.textContent + " " + td.classList[0])`
	p.typeInto("#filter-search", "captain")
	p.expect(cells, "10.0 heat0,✗ 0.0▼ heat4")
	p.expect(field("Expected"), "a refusal")
	p.typeInto("#filter-metric", "Context r")
	p.expect(cells, "n/a unscored,n/a unscored")
	p.choose("#filter-metric", "Context tokens")
	p.expect(cells+`.every((cell) => /^(✗ )?\d+ heat0$/.test(cell))`, "true")
}

func TestLongConversations(t *testing.T) {
	if os.Getenv("RAGTEST_DATA") == "" {
		t.Skip("set RAGTEST_DATA to the folder of public data sets")
	}
	p := open(t, "TestConversations")
	p.expect(`all("#detail .turns dd").filter((dd) => dd.checkVisibility()).length`, "0")
	p.screenshot("conversations")
	p.typeInto("#detail summary", kb.Enter)
	p.expect(`all("#detail .turns dd").filter((dd) => dd.checkVisibility()).length`, p.eval(`parseInt(one("#detail summary").textContent)`))
}

func TestPassingRun(t *testing.T) {
	p := open(t, "TestPassing_a_b")
	p.expect(`one("h1").textContent`, "✓1 gate passed")
	p.expect(rowCount, "21")
	p.typeInto("[aria-selected]", kb.End)
	p.expect(`[".retrieved mark", ".hit"].every((s) => one("#detail .source " + s))`, "true")
	p.screenshot("passing")
}

func TestRunThatCouldNotStart(t *testing.T) {
	p := open(t, "TestEnding")
	p.expect(`one("h1").textContent`, "✗The evaluation could not start")
	p.expect(`one(".cause").textContent.includes("<b>Nothing like this</b>")`, "true")
	p.screenshot("refused")
}

// The page stays quick by drawing little, which is checked instead of a time.
func TestLargeRun(t *testing.T) {
	if os.Getenv("RAGTEST_DATA") == "" {
		t.Skip("set RAGTEST_DATA to the folder of public data sets")
	}
	p := open(t, "TestXQuAD")
	t.Logf("loaded in %s ms", p.eval(`Math.round(performance.getEntriesByType("navigation")[0].duration)`))
	p.expect(`one("#shown").textContent`, "1,190 of 1,190 shown")
	p.expect(`all("*").length < 3000`, "true")
	p.screenshot("large")

	t.Logf("searched in %s ms", p.eval(`(() => {
		const start = performance.now(), search = one("#filter-search");
		search.value = "?";
		search.dispatchEvent(new Event("input", {bubbles: true}));
		one(".heatmap").getBoundingClientRect();
		const took = performance.now() - start;
		search.value = "";
		search.dispatchEvent(new Event("input", {bubbles: true}));
		return Math.round(took);
	})()`))

	drawn := p.eval(rowCount)
	p.eval(`one(".heatmap").scrollTop = 1e6`)
	p.expect(rowCount+" > "+drawn, "true")
	p.typeInto("[aria-selected]", kb.End)
	p.expect(position+"[0]", "1189")
	p.expect(`one("#detail .source mark") !== null`, "true")
}
