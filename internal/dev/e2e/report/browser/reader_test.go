//go:build browser

package browser

import (
	"fmt"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// Expressions for what a reader sees of the selected answer.
const (
	shownID     = `one("#detail .about bdi")?.textContent`
	shownSystem = `one(".heatmap thead tr").cells[` + selected + `?.cellIndex]?.textContent`
	shown       = `[` + shownID + `, ` + shownSystem + `]`
	addressed   = `["question", "system"].map((key) => new URLSearchParams(location.hash.slice(1)).get(key))`
	questions   = `all(".heatmap tbody th").map((th) => th.textContent)`
)

// choose picks an option of a menu by its label, with the focus on the menu.
func (p tab) choose(selector, label string) {
	p.Helper()
	p.eval(fmt.Sprintf(`((menu) => {
		menu.focus({preventScroll: true});
		menu.value = [...menu.options].find((o) => o.text === %q).value;
		menu.dispatchEvent(new Event("input", {bubbles: true}));
	})(one(%q))`, label, selector))
}

// search replaces the text in the search box.
func (p tab) search(text string) {
	p.Helper()
	p.eval(fmt.Sprintf(`((box) => { box.value = %q; box.dispatchEvent(new Event("input", {bubbles: true})); })(one("#filter-search"))`, text))
}

// navigate runs an expression that changes the end of the address, and waits until the page has heard of it.
func (p tab) navigate(expression string) {
	p.Helper()
	p.eval(`[window.heard = false, addEventListener("hashchange", () => window.heard = true, {once: true}), ` + expression + `]`)
	p.await(`window.heard`)
}

// load opens the page afresh, as from a link that ends in hash.
func (p tab) load(hash string) {
	p.Helper()
	address := p.eval(`location.href.split("#")[0]`)
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address+hash))
}

// await waits until an expression is true.
func (p tab) await(expression string) {
	p.Helper()
	const mostFrames = 600
	for range mostFrames {
		if p.eval(expression) == "true" {
			return
		}
	}
	p.Fatalf("never true: %s", expression)
}

// command presses the keys of an editing command, such as "copy".
func (p tab) command(name string) {
	p.Helper()
	_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Commands: []string{name}})
	p.must(err)
}

// pasted returns what is on the clipboard.
func (p tab) pasted() string {
	p.Helper()
	p.eval(`document.body.appendChild(document.createElement("textarea")).focus()`)
	p.command("paste")
	return p.eval(`[one("textarea").value, one("textarea").remove()][0]`)
}
