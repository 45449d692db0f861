package site

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/ragtest/ragtest/internal/base/lazyregexp"
)

// size is how much an element shows.
type size struct {
	text, linked int // bytes, without those of lone signs
	hasTitle     bool
	isPruned     bool
}

// prune removes the menus, sidebars and footers below parent, and returns the size of the rest.
// isOutside says that parent is not within a page's main content or an article.
func prune(parent *html.Node, isOutside bool) (total size) {
	for _, n := range slices.Collect(parent.ChildNodes()) {
		var own size
		switch {
		case n.Type == html.TextNode && strings.ContainsFunc(n.Data, isLetterOrDigit):
			own.text = len(strings.TrimSpace(n.Data))
		case n.Type != html.ElementNode, n.DataAtom == atom.Script, n.DataAtom == atom.Style, n.DataAtom == atom.Svg:
		default:
			own = prune(n, isOutside && !slices.Contains(contentElements, n.DataAtom) && attr(n, "role") != "main")
			if isLink(n) {
				own.linked = own.text
			}
			own.hasTitle = own.hasTitle || n.DataAtom == atom.H1 && own.linked < own.text
			if surrounds(n, own, isOutside) {
				parent.RemoveChild(n)
				own = size{isPruned: true}
			}
		}
		total = size{total.text + own.text, total.linked + own.linked, total.hasTitle || own.hasTitle, total.isPruned || own.isPruned}
	}
	return total
}

var (
	contentElements = []atom.Atom{atom.Main, atom.Article, atom.Section}
	menuRoles       = []string{"navigation", "search", "banner", "contentinfo", "menubar"}

	// The classes of the common themes for what is never a page's own text.
	themeClasses = strings.Fields(`headerlink hash-link viewcode-link footnote-backref toctree-wrapper sphinxsidebar rst-footer-buttons
		md-content__button md-source-file md-feedback md-top md-sidebar md-clipboard md-tags
		theme-doc-toc-mobile theme-doc-toc-desktop theme-doc-version-badge theme-doc-version-banner theme-edit-this-page theme-last-updated
		td-page-meta td-page-meta__lastmod td-toc feedback--title feedback--question feedback--answer feedback--response
		book-menu book-toc book-header`)

	// A class or ID with such a word is a hint only, from the surest down: a menu may be one of dishes.
	trailWord   = classWord(`breadcrumbs?|toc|tableofcontents|pagination|pager|navbar|prev-next`)
	sidebarWord = classWord(`nav|navigation|sidebar`)
	menuWord    = classWord(`menu|related|skip|edit|prev|next|footer`)

	colophon = lazyregexp.New(`(?i)©|\bcopyright\b|\ball rights reserved\b|\b(?:powered by|built with)\b`)
	editLink = lazyregexp.New(`(?i)^(?:edit (?:this page|on \w+)|improve this page|view page source|skip to (?:main )?content|back to top)`)
)

func classWord(words string) func() *regexp.Regexp {
	return lazyregexp.New(`(?i)(?:^|[\s_-])(?:` + words + `)(?:[\s_-]|$)`)
}

// surrounds reports whether an element of that size is part of the site rather than of the page.
func surrounds(n *html.Node, own size, isOutside bool) bool {
	mostlyLinks, onlyLinks := 2*own.linked >= own.text && own.linked > 0, own.linked == own.text && own.linked > 0
	looksLikeMenu := onlyLinks || isOutside && mostlyLinks
	switch a := n.DataAtom; {
	case a == atom.Nav, hasClass(n, themeClasses...), slices.Contains(menuRoles, attr(n, "role")) && !own.hasTitle:
		return true
	case own.hasTitle, slices.Contains(contentElements, a):
		return false
	case attr(n, "role") == "menu":
		return isOutside || onlyLinks
	case a == atom.Footer, a == atom.Div && isOutside && hasClass(n, "footer"):
		return isPageFooter(n, own, isOutside && mostlyLinks || onlyLinks && n.Parent.DataAtom == atom.Main)
	case a == atom.Button:
		return strings.Contains(strings.ToLower(attr(n, "class")+attr(n, "aria-label")+attr(n, "title")), "copy")
	case a == atom.Header: // a card has one too
		return isOutside && (n.Parent.DataAtom == atom.Body || mostlyLinks || own.isPruned)
	case a == atom.Aside:
		return looksLikeMenu && !isFootnotes(n) && !hasClass(n, "admonition", "note")
	case a == atom.A && own.text < 40 && editLink().MatchString(textOf(n)):
		return true
	case a != atom.Div && a != atom.Ul && a != atom.Ol && a != atom.A:
		return false
	case isOutside && (hasClass(n, "site-footer") || attr(n, "id") == "footer"):
		return true
	}
	names := attr(n, "class") + " " + attr(n, "id")
	return mostlyLinks && !hasClass(n, "section") &&
		(trailWord().MatchString(names) || looksLikeMenu && sidebarWord().MatchString(names) || isOutside && onlyLinks && menuWord().MatchString(names))
}

// isPageFooter tells the page's footer from a card's, the source of a quotation, and footnotes.
func isPageFooter(n *html.Node, own size, isMenu bool) bool {
	if n.Parent.DataAtom == atom.Blockquote || n.Parent.DataAtom == atom.Figure || isFootnotes(n) || find(n, isFootnotes) != nil {
		return false
	}
	return isMenu || n.Parent.DataAtom == atom.Body || own.text < longestStub && colophon().MatchString(textOf(n))
}

func isFootnotes(n *html.Node) bool {
	return strings.Contains(attr(n, "class"), "footnote") || strings.Contains(attr(n, "class"), "citation")
}

func textOf(parent *html.Node) string {
	var text strings.Builder
	for n := range parent.Descendants() {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		}
	}
	return strings.TrimSpace(text.String())
}
