//go:build browser

package browser

import (
	"bytes"
	"image/png"
	"os"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const (
	plot      = `all(".scatter svg").find((svg) => svg.checkVisibility())`
	plotRoles = `[...` + plot + `.querySelectorAll(".callout")].map((c) => c.querySelector(".role").textContent + ": " + c.querySelector(".name").textContent)`
	plotDots  = plot + `.querySelectorAll(".dots circle").length`
	standings = `all("#ranking .chip").map((chip) => chip.previousElementSibling.textContent + ": " + chip.textContent)`

	// plotFaults lists, as the browser drew them, texts that overlap, cover a
	// ring, leave their box or the card, or are too small to read.
	plotFaults = `(() => {
		const svg = ` + plot + `, box = (e) => e.getBoundingClientRect(), faults = [];
		const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom - 1 && b.top < a.bottom - 1;
		const within = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
		const parts = [...svg.querySelectorAll(".label, :scope > text")];
		parts.forEach((a, i) => {
			for (const b of [...parts.slice(i + 1), ...svg.querySelectorAll(".ring")]) {
				if ((a.matches(".label") || !b.matches(".ring")) && overlap(box(a), box(b))) faults.push(a.textContent + " overlaps " + b.textContent);
			}
			if (!within(box(a), box(svg.parentElement))) faults.push(a.textContent + " leaves the card");
		});
		for (const text of svg.querySelectorAll(".callout text")) {
			if (!within(box(text), box(text.parentElement.firstChild))) faults.push(text.textContent + " leaves its box");
		}
		if (12 * box(svg).width / svg.viewBox.baseVal.width < 9) faults.push("the text is too small");
		if (!svg.querySelector(".callout")) faults.push("nothing is marked");
		return faults;
	})()`
)

func TestThePlotIsLegible(t *testing.T) {
	for _, scenario := range []string{"TestHandbook", "TestCrowd", "TestFlaky", "TestLookalikes", "TestSearch", "TestJudgedSearch"} {
		t.Run(scenario, func(t *testing.T) { checkPlot(open(t, scenario), scenario) })
	}
}

func checkPlot(p tab, name string) {
	for _, width := range []int64{1280, 1000, 620, 340} {
		p.show("light", width, 900)
		p.expect(plotFaults, "")
	}
	p.expect(plot+`.getAttribute("aria-label").includes("against context tokens")`, "true")
	p.expect(`all("img").length`, "0")
	p.eval(`all(".folded").forEach((d) => d.open = true)`)
	checkThemesAndWidths(p, name)
}

func TestASystemThatErroredIsNotBest(t *testing.T) {
	p := open(t, "TestFlaky")
	p.expect(standings, "steady: best,flaky: not ranked: errors")
	p.expect(`one(".advice .lead").textContent.startsWith("Best by overall: steady")`, "true")
	p.expect(plotRoles, "Best: steady")
	// It is drawn, above the best, but the frontier does not go through it.
	p.expect(`one(".wide .dots .errored").cy.baseVal.value < one(".wide .dots .best").cy.baseVal.value`, "true")
	p.expect(`[...one(".wide .frontier").points].map((at) => at.y)`, p.eval(`one(".wide .dots .best").cy.baseVal.value`))
}

func TestManySystems(t *testing.T) {
	p := open(t, "TestCrowd")
	p.expect(plotDots, "55")
	p.expect(plotRoles+`[0]`, "Highest, but retrieves more: everything")
	p.expect(plotRoles+`[1].startsWith("Preferred")`, "true")
	p.expect(standings+`.some((s) => s.endsWith(": best"))`, "false")
	p.expect(plot+`.textContent.includes("log scale")`, "true")
	p.expect(`all("header .notice").length <= 4`, "true")
	p.expect(`all("#ranking tbody tr, .plots figure").filter((e) => e.checkVisibility()).length`, "55")
	p.eval(`all("summary").forEach((s) => s.click())`)
	p.expect(`one(".plots figure").checkVisibility()`, "true")
	p.expect(`all("#diagnosis tbody tr").length`, "55")
}

func TestASearchLeadsWithItsRecommendation(t *testing.T) {
	p := open(t, "TestJudgedSearch")
	_, err := chromedp.Call(p.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	p.must(err)
	p.do(chromedp.Reload())
	_, err = chromedp.Call(p.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{})
	p.must(err)
	p.expect(`one(".heatmap")`, "null")

	p.expect(`one("section").id`, "recommendation")
	p.expect(`one("h1").textContent.includes("Too few questions to choose")`, "true")
	p.expect(`one(".recommended code").textContent.startsWith("&rag.Pipeline{")`, "true")
	chosen := p.eval(`one(".recommended h3").textContent`)
	p.expect(plotRoles, "Ahead so far: "+chosen)
	p.expect(standings+`[0]`, chosen+": ahead so far")
	p.expect(`/Best by|Highest|Nothing was checked/.test(one("main").textContent)`, "false")
	p.expect(`all(".scatter").length`, "1")
	p.expect(`one(".wide .budget").x1.baseVal.value >= Math.max(...all(".wide .dots circle").map((c) => c.cx.baseVal.value))`, "true")
}

// TestChroma also makes the picture of the plot, at twice its size for sharp screens.
func TestChroma(t *testing.T) {
	if os.Getenv("RAGTEST_DATA") == "" {
		t.Skip("set RAGTEST_DATA to the folder of public data sets")
	}
	p := open(t, "TestChroma")
	p.expect(`one("h1 .badge").ariaLabel`, "passed")
	p.expect(plotRoles+`.length`, "2")
	checkPlot(p, "TestChroma")

	p.do(chromedp.Reload())
	p.show("light", 780, 300)
	p.eval(`document.body.replaceChildren(one(".scatter"))`)
	p.eval(`[document.body.style.background = "white", one(".scatter").style.border = "none"]`)
	p.do(chromedp.EmulateViewport(780, 300, chromedp.EmulateScale(2)))
	p.expect(plotFaults, "")
	shot, err := png.Decode(bytes.NewReader(p.capture()))
	p.must(err)
	var small bytes.Buffer
	p.must((&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&small, paletted(shot)))
	p.save("plot", small.Bytes())
}
