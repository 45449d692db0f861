//go:build browser

package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestTheAddressNamesWhatIsShown(t *testing.T) {
	p := open(t, "TestHandbook")
	for _, change := range []func(){
		func() { p.search("sabbatical") },
		func() { p.search(""); p.choose("#filter-sort", "Golden file") },
		func() { p.typeInto("#filter-tag", "ta") },
		func() { p.choose("#filter-system", "markdown") },
		func() { p.choose("#filter-tag", "All"); p.typeInto("[aria-selected]", kb.End) },
	} {
		p.typeInto("[aria-selected]", kb.ArrowDown)
		before := p.eval(shown)
		change()
		p.expect(shown+fmt.Sprintf(" != %q", before), "true")
		p.expect(addressed, p.eval(shown))
	}
	p.search("no such words")
	p.expect(`location.href.includes("#")`, "false")
}

// Chromium ignores all but 200 changes to the address in ten seconds.
func TestTheAddressKeepsUpWithAHeldKey(t *testing.T) {
	p := open(t, "TestHandbook")
	p.eval(`[...Array(301).keys()].forEach((i) => ` + selected + `.dispatchEvent(
		new KeyboardEvent("keydown", {key: i < 300 && i % 2 ? "ArrowUp" : i < 300 ? "ArrowDown" : "End", repeat: true, bubbles: true})))`)
	p.await(`String(` + addressed + `) === String(` + shown + `)`)
}

func TestLinksOutliveARerun(t *testing.T) {
	first, rerun := open(t, "TestOddNames_first"), open(t, "TestOddNames_rerun")
	const firstRowAndColumn = `[one(".heatmap tbody th").textContent, one(".heatmap thead th + th").textContent]`
	for i := range 2 {
		if at := fmt.Sprintf("%s[%d]", firstRowAndColumn, i); first.eval(at) == rerun.eval(at) {
			t.Fatalf("the rerun does not move %s", at)
		}
	}
	first.expect(`all(".worst a").length`, "18")
	for i := range 18 {
		link := fmt.Sprintf(`all(".worst a")[%d]`, i)
		answer := first.eval(link + `.closest("article").querySelector("h3 bdi:last-child").textContent + " on " + ` + link + `.textContent`)
		fromGo := first.eval(link + ".hash")
		first.navigate(link + ".click()")
		first.expect(field("Answer"), answer)
		first.typeInto("[aria-selected]", kb.Enter)
		for _, hash := range []string{fromGo, first.eval("location.hash")} {
			rerun.navigate(`location.hash = "#cost"`)
			rerun.search("no such words")
			rerun.navigate(fmt.Sprintf("location.hash = %q", hash))
			rerun.expect(field("Answer"), answer)
		}
	}
	rerun.load("#question=a/b%23c&system=größe %231/50%")
	rerun.expect(shown, "a/b#c,größe #1/50%")
	rerun.load("#question=gates")
	rerun.expect(shownID, "gates")
}

func TestALinkOfPositionsStillOpens(t *testing.T) {
	p := open(t, "TestEverything")
	p.load("#q3-s1")
	p.expect(shown, "price,careless")
	p.expect(addressed, "price,careless")
	p.expect(`one("#detail .notice").textContent.includes("position")`, "true")
	p.typeInto("[aria-selected]", kb.ArrowLeft)
	p.expect(`one("#detail .notice")`, "null")
}

func TestALinkThatMatchesNothingSaysSo(t *testing.T) {
	p := open(t, "TestEverything")
	for hash, cause := range map[string]string{
		"#question=<b>gone&system=careful": "no question “<b>gone”",
		"#question=price&system=gone":      "no system “gone”",
		"#question=%E8%BF&system=%":        "no question",
		"#q6-s0":                           "position “q6-s0”",
		"#q0-s2":                           "position “q0-s2”",
		"#questio":                         "no “questio”",
	} {
		for _, arrive := range []func(){
			func() { p.load(hash) },
			func() { p.navigate(fmt.Sprintf("location.hash = %q", hash)) },
		} {
			arrive()
			if got := p.eval(`one("#detail [role=alert]")?.textContent`); !strings.Contains(got, "matches nothing") || !strings.Contains(got, cause) {
				t.Errorf("%s: got %q, want %q in it", hash, got, cause)
			}
			p.expect(shown, ",")
			p.expect(`one("#detail").getBoundingClientRect().bottom <= innerHeight + 1`, "true")
			p.typeInto("#filter-search", kb.Tab+kb.ArrowDown)
			p.expect(addressed, p.eval(shown))
			p.expect(`one("#detail .notice")`, "null")
		}
	}
	p.load("#question=price&system=gone")
	p.screenshot("no-match")
	p.navigate(`one("#detail a").click()`)
	p.expect(shownID, "price")

	p = open(t, "TestEnding")
	p.load("#question=price&system=careful")
	p.expect(`one("[role=alert]").checkVisibility()`, "true")
}

func TestBackAndForward(t *testing.T) {
	p := open(t, "TestHandbook")
	seen := []string{p.eval(shown)}
	p.navigate(`all(".worst a")[1].click()`)
	seen = append(seen, p.eval(shown))
	p.do(chromedp.Click(chromedp.CSS(".heatmap tbody tr:nth-child(7) td")))
	entries := p.eval("history.length")
	p.do(chromedp.KeyEvent(kb.ArrowDown + kb.ArrowDown))
	p.typeInto("#filter-search", "e")
	p.expect("history.length", entries)
	seen = append(seen, p.eval(shown))
	p.search(p.eval(shownID)) // which hides the earlier two

	for _, step := range []struct{ by, to int }{{-1, 1}, {-1, 0}, {1, 1}, {1, 2}} {
		p.navigate(fmt.Sprintf("history.go(%d)", step.by))
		p.expect(shown, seen[step.to])
		p.expect(`scrollY === 0`, fmt.Sprint(step.to == 0))
	}
}

func TestCopyingALink(t *testing.T) {
	p := open(t, "TestOddNames_first")
	const said = `one(".copy-link output").textContent`
	copyLink := func() {
		p.typeInto("[aria-selected]", kb.ArrowDown+kb.ArrowRight)
		p.typeInto(".copy-link button", kb.Enter)
		p.await(said + ` !== ""`)
	}
	// A page on a plain HTTP server has only the older way.
	for _, clipboard := range []string{"navigator.clipboard", "undefined"} {
		p.eval(`Object.defineProperty(navigator, "clipboard", {value: ` + clipboard + `, configurable: true})`)
		copyLink()
		p.expect(said, "Copied")
		p.expect(`one(".about code").hidden`, "true")
		p.expect("location.href", p.pasted())
	}
	p.eval(`document.execCommand = () => false`)
	copyLink()
	p.expect(said+`.startsWith("Could not copy")`, "true")
	p.expect(`getSelection().toString()`, p.eval("location.href"))
	p.screenshot("not-copied")
}

func TestCommandsAreReachedByKeyboard(t *testing.T) {
	p := open(t, "TestHandbook")
	for from, line := range map[string]string{".worst li:last-child a": ".failure .rerun", "#detail .tabs button:last-child": "#detail .rerun"} {
		code := fmt.Sprintf("one(%q)", line+" code")
		p.typeInto(from, kb.Tab)
		p.expect("document.activeElement === "+code, "true")
		p.command("copy")
		p.expect(code+".textContent", p.pasted())

		p.eval(code + `.textContent += " two  spaces".repeat(400)`)
		p.typeInto(line+" code", kb.End)
		p.await(code + ".scrollTop > 0")
		p.do(chromedp.KeyEvent(kb.Tab + kb.Enter))
		p.await(fmt.Sprintf(`one(%q).textContent === "Copied"`, line+" output"))
		p.expect(code+".textContent", p.pasted())
	}
}
