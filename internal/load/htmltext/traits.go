package htmltext

import (
	"iter"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// traits is what an element's name and attributes say about how it is shown.
// Style sheets are not read, so the classes are those that generators write.
type traits uint32

const (
	undisplayed traits = 1 << iota // takes no room
	invisible                      // keeps its room
	visible                        // even in an invisible element
	struck
	panel        // is shown by a click or a script
	widget       // is such a panel, or has them for children
	control      // shows the element after it on a click
	decorative   // aria-hidden: says again what is said elsewhere
	iconLabel    // names an icon, for screen readers or an icon font
	fragmentLink // leads to a place in a page
	permalink
	gutter       // holds line numbers, if it holds only numbers
	gutterInCode // the same, but only in code
	codeCell
	codeLine
	block // set apart by its style
	raised
	lowered
	drawnFormula // glyphs placed by KaTeX or MathJax, in no order for reading
	stacked      // KaTeX's fractions, powers and indices
	mathJax2     // stands for the TeX in the script after it
	texScript
	barless  // a fraction with no bar, as in a binomial
	reversed // a list that counts down
)

var elementTraits = map[string]traits{
	"del": struck, "s": struck, "strike": struck, "sup": raised, "sub": lowered, "mjx-container": drawnFormula,
	// A hidden page waits for a script to show it.
	"html": panel, "body": panel, "main": panel, "dialog": panel,
}

var classTraits = map[string]traits{
	"line-through": struck, "text-decoration-line-through": struck,
	"sr-only": iconLabel, "visually-hidden": iconLabel, "screen-reader-text": iconLabel, "material-icons": iconLabel,

	"lineno": gutter, "linenos": gutter, "linenodiv": gutter, // Pygments, Rouge, Doxygen
	"ln": gutterInCode, "lnt": gutterInCode, // Chroma
	"gutter": gutterInCode, "rouge-gutter": gutterInCode, "line-number": gutterInCode, "linenumber": gutterInCode,
	"hljs-ln-numbers": gutter, "blob-num": gutter, "react-syntax-highlighter-line-number": gutter,
	"line-numbers-wrapper": gutter, "src-line-numbers": gutter, "source-line-no": gutter, // VitePress, rustdoc, Javadoc
	"code": codeCell, "blob-code": codeCell, "hljs-ln-code": codeCell,
	"line": codeLine, "token-line": codeLine, "code-line": codeLine,

	"katex-html": drawnFormula, "vlist": stacked,
}

// classWordTraits goes by any word of a class, as "anchor" in "header-anchor".
var classWordTraits = map[string]traits{
	"headerlink": permalink, "permalink": permalink, "anchor": permalink, "anchorlink": permalink, "hash": permalink,
	"tab": panel, "tabcontent": panel, "tabpanel": panel, "tabitem": panel, "collapse": panel, "collapsed": panel,
	"modal": panel, "popover": panel, "slide": panel, "toggle": panel | control,
	"tabs": widget, "tabbed": widget, "accordion": widget, "collapsible": widget, "expandable": widget,
	"spoiler": widget, "faq": widget, "dropdown": widget, "carousel": widget, "slides": widget,
	"mathjax": mathJax2,
}

func traitsOf(t html.Token) traits {
	all := elementTraits[t.Data]
	var style string
	for _, a := range t.Attr {
		switch a.Key {
		case "style":
			style = a.Val
		case "class":
			for class := range strings.FieldsSeq(a.Val) {
				all |= classTraits[class]
			}
			for word := range strings.FieldsFuncSeq(strings.ToLower(a.Val), func(r rune) bool { return !unicode.IsLetter(r) }) {
				all |= classWordTraits[word]
			}
		default:
			all |= attributeTraits(t.DataAtom, a)
		}
	}
	return all.styled(style)
}

func attributeTraits(element atom.Atom, a html.Attribute) traits {
	switch key, value := a.Key, a.Val; {
	case key == "hidden" && !strings.EqualFold(value, "until-found"):
		return undisplayed
	case key == "role" && (value == "tabpanel" || value == "dialog" || value == "menu" || value == "region"),
		key == "x-show", key == "popover", key == "data-state", key == "data-tab",
		key == "id" && (value == "app" || value == "root" || value == "__next" || value == "__nuxt"), // where frameworks put a page
		key == "id" && strings.HasPrefix(value, "S:"):                                                // React streams a page's content so
		return panel
	case key == "aria-expanded", key == "onclick":
		return control
	case key == "aria-hidden" && value == "true":
		return decorative
	case key == "href" && element == atom.A && strings.Contains(value, "#"):
		return fragmentLink
	case key == "data-nosnippet": // rustdoc
		return gutterInCode
	case key == "data-line":
		return codeLine
	case key == "type" && element == atom.Script && strings.HasPrefix(value, "math/tex"):
		return texScript
	case key == "linethickness" && strings.Trim(value, "0.empxt") == "":
		return barless
	case key == "reversed":
		return reversed
	}
	return 0
}

// styled applies a style attribute, in which the last word on a property holds.
func (t traits) styled(style string) traits {
	for declaration := range strings.SplitSeq(strings.ToLower(style), ";") {
		property, value, _ := strings.Cut(declaration, ":")
		value, _, _ = strings.Cut(value, "!")
		switch value = strings.TrimSpace(value); strings.TrimSpace(property) {
		case "display":
			t = t.with(undisplayed, value == "none").with(block, value == "block" || value == "flex" || value == "grid")
		case "visibility":
			t = t.with(invisible, value == "hidden" || value == "collapse").with(visible, value == "visible" || value == "initial")
		case "text-decoration", "text-decoration-line":
			t = t.with(struck, strings.Contains(value, "line-through"))
		case "vertical-align":
			t = t.with(raised, value == "super" || t.has(raised)).with(lowered, value == "sub" || t.has(lowered))
		case "user-select", "-webkit-user-select", "padding-right": // highlighters that write no classes
			t |= gutterInCode
		}
	}
	return t
}

func (t traits) with(some traits, on bool) traits {
	if on {
		return t | some
	}
	return t &^ some
}

func (t traits) has(some traits) bool { return t&some != 0 }

// clickTargets yields the IDs of the elements that a click on t may show.
func clickTargets(t html.Token) iter.Seq[string] {
	notInID := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`#'"(),;`, r) }
	return func(yield func(string) bool) {
		for _, a := range t.Attr {
			switch a.Key {
			case "href":
				if !strings.HasPrefix(a.Val, "#") && !strings.HasPrefix(a.Val, "javascript:") {
					continue
				}
			case "aria-controls", "onclick", "data-target", "data-bs-target", "data-tab":
			default:
				continue
			}
			for id := range strings.FieldsFuncSeq(a.Val, notInID) {
				if !yield(id) {
					return
				}
			}
		}
	}
}

func attr(t html.Token, key string) string {
	for _, a := range t.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}
