package site

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/ragtest/ragtest/internal/base/lazyregexp"
)

// content is a built page without what surrounds its own text.
type content struct {
	html        string
	main        *html.Node // nil if the page is nested too deeply to parse
	description string
	entries     int // articles, and headings that link to another page
	size        size
	isRedirect  bool
	isSearch    bool
	isTrimmed   bool
}

var (
	templateTag = lazyregexp.New(`(?m)^[ \t]*(?:\{%-? *(?:extends|block|include|import|macro|if|for|set)|\{\{-? *(?:define|partial|block|range|with|if))\b|<title>\s*\{[{%]`)
	codeElement = lazyregexp.New(`<(?:pre|code)\b|name=["']?generator`)
)

// isTemplate tells a layout from a page, which may show a layout as an example or name a tag in a sentence.
func isTemplate(source string) bool {
	return (strings.Contains(source, "{%") || strings.Contains(source, "{{")) && !codeElement().MatchString(source) && templateTag().MatchString(source)
}

// longestStub is the most text, in bytes, of a page that only redirects or searches.
const longestStub = 400

func mainContent(source string) content {
	root, err := html.Parse(strings.NewReader(source))
	body := find(root, func(n *html.Node) bool { return n.DataAtom == atom.Body })
	if err != nil || body == nil {
		return content{html: source}
	}
	c := content{main: body}
	refreshes := false
	for n := range root.Descendants() {
		switch {
		case n.Type != html.ElementNode:
		case n.DataAtom == atom.Meta && attr(n, "name") == "description":
			c.description = attr(n, "content")
		case n.DataAtom == atom.Meta:
			refreshes = refreshes || strings.EqualFold(attr(n, "http-equiv"), "refresh") && strings.Contains(strings.ToLower(attr(n, "content")), "url")
		}
	}
	// Themes nest the marks, and the innermost is the closest to the text.
	for inner := soleMain(body); inner != nil; inner = soleMain(inner) {
		c.main = inner
	}
	labelTabs(c.main)
	c.size = prune(c.main, c.main == body)
	c.isTrimmed = c.size.isPruned || c.main != body
	if c.size.text < longestStub {
		c.isRedirect = refreshes
		c.isSearch = find(c.main, isSearchPart) != nil || strings.Contains(source, "searchindex.js") && strings.Contains(source, "searchtools.js")
	}
	for n := range c.main.Descendants() {
		if isEntry(n) {
			c.entries++
		}
	}
	if c.main != body {
		keepOnly(body, c.main, !c.size.hasTitle)
	}
	var out strings.Builder
	if html.Render(&out, root) != nil {
		return content{html: source}
	}
	c.html = out.String()
	return c
}

// soleMain returns the element below parent that is marked as the page's own
// text, unless several are.
func soleMain(parent *html.Node) (main *html.Node) {
	marked := outermost(parent, func(n *html.Node) bool {
		return !hasAttr(n, "hidden") && (n.DataAtom == atom.Main || attr(n, "role") == "main" || hasClass(n, "md-content", "bd-article", "theme-doc-markdown"))
	})
	if len(marked) != 1 {
		return nil
	}
	return marked[0]
}

// keepOnly empties body of all but main and, if asked, the page's one top heading.
func keepOnly(body, main *html.Node, withTitle bool) {
	kept := []*html.Node{main}
	if withTitle {
		prune(body, true)
		if titles := outermost(body, func(n *html.Node) bool { return n.DataAtom == atom.H1 }); len(titles) == 1 && find(titles[0], isLink) == nil {
			kept = []*html.Node{titles[0], main}
		}
	}
	for _, n := range kept {
		if n.Parent != nil {
			n.Parent.RemoveChild(n)
		}
	}
	for body.FirstChild != nil {
		body.RemoveChild(body.FirstChild)
	}
	for _, n := range kept {
		body.AppendChild(n)
	}
}

func isSearchPart(n *html.Node) bool {
	return n.DataAtom != atom.Section && n.FirstChild == nil && strings.HasSuffix(attr(n, "id"), "search-results") ||
		attr(n, "id") == "mkdocs-search-results" || n.DataAtom == atom.Input && (attr(n, "type") == "search" || attr(n, "name") == "q")
}

// labelTabs shows every tab, each under its label. A theme hides all but one until a click.
func labelTabs(main *html.Node) {
	isPanel := func(n *html.Node) bool { return attr(n, "role") == "tabpanel" || hasClass(n, "tabbed-block") }
	var bars []*html.Node
	for n := range main.Descendants() {
		if isPanel(n) {
			n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "hidden" || a.Key == "aria-hidden" || a.Key == "style" })
		} else if attr(n, "role") == "tablist" || hasClass(n, "tabbed-labels") {
			bars = append(bars, n)
		}
	}
	for _, bar := range bars {
		labels := outermost(bar, func(n *html.Node) bool { return attr(n, "role") == "tab" || n.DataAtom == atom.Label })
		var panels []*html.Node
		for next := bar.NextSibling; next != nil && len(panels) < len(labels) && attr(next, "role") != "tablist"; next = next.NextSibling {
			if isPanel(next) {
				panels = append(panels, next)
			} else {
				panels = append(panels, outermost(next, isPanel)...)
			}
		}
		if len(panels) != len(labels) {
			continue
		}
		for i, label := range labels {
			label.Parent.RemoveChild(label)
			label.Data, label.DataAtom, label.Attr = "div", atom.Div, nil
			panels[i].InsertBefore(label, panels[i].FirstChild)
		}
	}
}

// outermost returns the elements below parent that match, without those inside them.
func outermost(parent *html.Node, match func(*html.Node) bool) (found []*html.Node) {
	for n := range parent.ChildNodes() {
		if match(n) {
			found = append(found, n)
		} else {
			found = append(found, outermost(n, match)...)
		}
	}
	return found
}

func find(parent *html.Node, match func(*html.Node) bool) *html.Node {
	if parent != nil {
		for n := range parent.Descendants() {
			if match(n) {
				return n
			}
		}
	}
	return nil
}

func isLink(n *html.Node) bool { return n.DataAtom == atom.A && hasAttr(n, "href") }

func attr(n *html.Node, key string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}

func hasAttr(n *html.Node, key string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
}

func hasClass(n *html.Node, names ...string) bool {
	for class := range strings.FieldsSeq(attr(n, "class")) {
		if slices.Contains(names, class) {
			return true
		}
	}
	return false
}
