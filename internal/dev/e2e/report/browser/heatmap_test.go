//go:build browser

package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// uncovered tells whether both ends of an element can be seen.
func uncovered(element string) string {
	return `((e) => { const box = e.getBoundingClientRect();
		return [[box.left + 4, box.top + 4], [box.right - 4, box.bottom - 4]].every((at) => e.contains(document.elementFromPoint(...at)));
	})(` + element + `)`
}

func TestTheQuestionColumnStaysInSight(t *testing.T) {
	p := open(t, "TestFiftySystems")
	for _, width := range []int64{1280, 390} {
		p.show("dark", width, 900)
		p.eval(`one(".filters").scrollIntoView()`)
		p.eval(`all(".heatmap tbody td")[38].click()`)
		for _, keys := range []string{strings.Repeat(kb.ArrowRight, 11) + strings.Repeat(kb.PageDown, 4), strings.Repeat(kb.ArrowLeft, 9) + strings.Repeat(kb.PageUp, 3)} {
			p.typeInto("[aria-selected]", keys)
			p.expect(`one(".heatmap").scrollLeft > 0`, "true")
			for _, element := range []string{selected, selected + ".parentElement.cells[0]", `one(".heatmap thead tr").cells[` + selected + `.cellIndex]`} {
				p.expect(uncovered(element), "true")
			}
		}
		p.expect(`all(".heatmap thead bdi").every((name) => name.scrollHeight <= name.clientHeight + 1 && name.scrollWidth <= name.clientWidth)`, "true")
		p.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
		png, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
		p.must(err)
		p.save(fmt.Sprint("fifty-", width), png)
	}
}

func TestTheReaderKeepsTheirPlace(t *testing.T) {
	p := open(t, "TestFiftySystems")
	const place = `[` + shownID + `, Math.round(scrollY), one("#detail").scrollTop, one("#detail details").open]`
	const height = selected + `.getBoundingClientRect().top`
	p.choose("#filter-sort", "Golden file")
	p.eval(`one(".filters").scrollIntoView()`)
	p.typeInto("[aria-selected]", strings.Repeat(kb.PageDown, 9)+strings.Repeat(kb.ArrowRight, 12)+kb.ArrowUp+kb.ArrowUp+kb.ArrowUp)
	p.typeInto("#detail summary", kb.Enter)
	p.eval(`one("#detail").scrollTop = 40`)

	keeps := func(selector, label string) {
		t.Helper()
		before, top := p.eval(place), p.eval(height)
		p.choose(selector, label)
		p.expect(place, before)
		p.expect(`Math.abs(`+height+` - `+top+`) < 2`, "true")
		p.expect(fmt.Sprintf("document.activeElement === one(%q)", selector), "true")
		p.expect(uncovered(selected), "true")
		p.expect(addressed, p.eval(shown))
	}
	left := p.eval(`one(".heatmap").scrollLeft`)
	keeps("#filter-metric", "Faithfulness")
	p.expect(`one(".heatmap").scrollLeft`, left)
	keeps("#filter-system", p.eval(`all("#filter-system option")[40].text`))
	p.expect(position+"[1]", "40")
	keeps("#detail select", p.eval(`all("#detail option")[2].text`))
	p.expect(position+"[1]", "3")

	// In this order the rows move under the reader.
	p.choose("#filter-system", "Any")
	p.choose("#filter-sort", "Worst score")
	p.typeInto("[aria-selected]", strings.Repeat(kb.PageDown, 9)+kb.ArrowUp+kb.ArrowUp+kb.ArrowUp)
	row := p.eval(position + "[0]")
	keeps("#filter-metric", "Answer similarity")
	p.expect(position+"[0] != "+row, "true")

	// A reader who has scrolled away from the selection stays there.
	p.choose("#filter-sort", "Golden file")
	p.eval(`one(".heatmap").scrollTop = 1000`)
	top := p.eval(topRow)
	p.choose("#filter-metric", "Overall")
	p.expect(topRow, top)
}

// topRow is the first question below the heat map's heading.
const topRow = `all(".heatmap tbody th").find((th) => th.getBoundingClientRect().bottom > one(".heatmap th").getBoundingClientRect().bottom).textContent`

// A link to the last of many rows draws only those near it, and the rest as the reader scrolls up.
func TestRowsAreDrawnFromEitherEnd(t *testing.T) {
	p := open(t, "TestFiftySystems")
	p.choose("#filter-sort", "Golden file")
	p.eval(`one("#detail").style.height = "200px"`) // the row must come into sight beside a short answer too
	p.navigate(`location.hash = "#question=ferry-199"`)
	p.expect(uncovered(selected), "true")
	p.expect(rowCount+" <= 100", "true")
	top := p.eval(`[one(".heatmap").scrollTop = 0, ` + topRow + `][1]`)
	p.await(`one(".heatmap").scrollTop > 0`)
	p.expect(topRow, top)
	p.await(`(one(".heatmap").scrollTop = 0, ` + rowCount + ` === 200)`)
	p.expect(questions+`.every((question, q) => question.includes(" " + q + " "))`, "true")
	p.expect(position+"[0]", "199")
}

func TestSearchLooksEverywhere(t *testing.T) {
	p := open(t, "TestSearchable")
	for text, want := range map[string]string{
		"a CAFÉ menu":   "reason?",
		"gateway":       "error?",
		"kayak":         "history?",
		"prices.md":     "retrieved?",
		"hold.md":       "evidence?",
		"no source was": "source?",
		"crew.md":       "citations?,source?",
	} {
		p.search(text)
		p.expect(questions+".sort()", want)
	}
	p.search("kayak")
	p.typeInto("[aria-selected]", kb.ArrowLeft)
	p.expect(shown, "history,plain")
	p.search("gateway")
	p.expect(shown, "error,odd")

	p = open(t, "TestHandbook")
	p.search("✂")
	p.expect(field("Diagnosis")+`.includes("✂")`, "true")
}

func TestFiltersByKindOfAnswer(t *testing.T) {
	p := open(t, "TestEverything")
	for filter, want := range map[string]string{
		"hallucinated": "Where does the ferry go?,Who is the captain?",
		"declined":     "Where does the ferry go?,Who is the captain?",
	} {
		p.typeInto("#filter-"+filter, " ")
		p.expect(questions+".sort()", want)
		p.expect(`all("#detail dd .chip").some((chip) => chip.textContent === "`+filter+`")`, "true")
		p.typeInto("#filter-"+filter, " ")
	}
	// One answer must be all that is ticked: only the careful bot declines the other question.
	p.typeInto("#filter-declined", " ")
	p.typeInto("#filter-failing", " ")
	p.expect(questions, "Where does the ferry go?")

	p = open(t, "TestBetterAndWorse")
	p.typeInto("#filter-changed", " ")
	p.expect(questions+".sort()", "better?,worse?")
	p.typeInto("#filter-worse", " ")
	p.expect(questions, "worse?")
}
