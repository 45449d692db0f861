package markup

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/ragtest/ragtest/internal/base/lazyregexp"
	"github.com/ragtest/ragtest/internal/load/htmltext"
)

// tags is what is known of a page's HTML and JSX.
type tags struct {
	paired    map[string]bool // the names that are taken for tags
	ended     map[string]bool // for each name met outside code, whether its end tag was
	lists     []int           // the next number in each open list, or bullets
	bracketed bool            // the open superscript is in brackets
}

const bullets = -1

var (
	voidTags   = words("br hr img wbr")
	blockTags  = words("p div ul ol dl dt dd table tr thead tbody details summary section blockquote figure figcaption hr h1 h2 h3 h4 h5 h6 li")
	pairedMark = map[string]string{"code": "`", "del": "~~", "s": "~~", "strike": "~~"}
	tableTags  = words("table thead tbody tfoot tr td th col input") // which need no end tag
	menuTags   = words("DocCardList TOCInline")

	fieldTag      = lazyregexp.New(`^(?:[A-Z]\w*)?(?:Field|Param|Parameter|Property)$`)
	compoundPower = lazyregexp.New(`^[^<]{0,30}[\pL\d] ?[-+−*/] ?[\pL\d][^<]{0,30}</sup>`)
)

// splitTag returns a tag's name and what follows it, and whether it is an end tag or closes itself.
func splitTag(source string) (name, rest string, closes, alone bool) {
	inner, closes := strings.CutPrefix(source[1:len(source)-1], "/")
	inner, alone = strings.CutSuffix(inner, "/")
	name = strings.Fields(inner)[0]
	return name, inner[len(name):], closes, alone
}

func isHTML(name string) bool { return atom.Lookup([]byte(name)) != 0 }

// tag returns what readers see of an HTML or JSX tag. One that the page never
// closes is text, such as List<String> or <your-key>.
func (c *markdownConverter) tag(before, source, after string) string {
	name, rest, closes, alone := splitTag(source)
	named, flags := arguments(rest)
	if !alone {
		c.ended[name] = c.ended[name] || closes
	}
	switch {
	case !alone && !c.paired[name] && !voidTags[name] && name != "li" && name != "p",
		len(name) == 1 && isHTML(name) && len(flags) > 0 && len(named) == 0 && name != "p" && !alone: // as in a<b and c>d
		return source
	case name == "sup" || name == "sub":
		return c.raised(name, closes, before, after)
	case name == "ol" || name == "ul":
		c.list(name, closes, named, flags)
		return "\n"
	case pairedMark[name] != "":
		return pairedMark[name]
	case name == "br":
		return " "
	case closes && (name == "td" || name == "th"):
		return " | "
	case closes && blockTags[name]:
		return "\n"
	case closes && !isHTML(name):
		return gapBefore(after)
	case closes, menuTags[name]:
		return ""
	case name == "img":
		return html.UnescapeString(named["alt"])
	case name == "li":
		return "\n" + c.marker(named["value"])
	case blockTags[name] && name[0] == 'h' && name != "hr":
		return "\n" + strings.Repeat("#", int(name[1]-'0')) + " "
	case blockTags[name]:
		return "\n"
	case isHTML(name):
		return ""
	}
	shown := html.UnescapeString(shownArguments(named))
	switch {
	case fieldTag().MatchString(name):
		shown = strings.TrimSpace(html.UnescapeString(field(named, flags)) + " " + cmp.Or(named["description"], named["title"], named["label"]))
	case name == "TabItem":
		shown = cmp.Or(shown, named["value"])
	case admonitions[strings.ToLower(name)]:
		shown = label(name, shown)
	case admonitions[named["type"]]:
		shown = label(named["type"], shown)
	case alone && shown == "":
		c.notExpanded("<" + name + ">")
	}
	if shown != "" && !alone {
		shown += " "
	}
	return shown
}

// field describes a parameter of an API, as "limit (integer, default: 20)".
func field(named map[string]string, flags []string) string {
	var facts []string
	if named["type"] != "" {
		facts = append(facts, named["type"])
	}
	for _, flag := range []string{"required", "optional", "deprecated"} {
		if slices.Contains(flags, flag) || named[flag] == "true" {
			facts = append(facts, flag)
		}
	}
	if named["default"] != "" {
		facts = append(facts, "default: "+named["default"])
	}
	name := cmp.Or(named["name"], named["path"], named["query"], named["body"], named["header"])
	if len(facts) == 0 {
		return name
	}
	return name + " (" + strings.Join(facts, ", ") + ")"
}

// raised marks a superscript, and a subscript that would fuse with a number.
func (t *tags) raised(name string, closes bool, before, after string) string {
	switch {
	case closes && name == "sup" && t.bracketed:
		t.bracketed = false
		return ")"
	case closes && digitsMeet(before, after):
		return " "
	case closes, name == "sub" && !digitsMeet(before, after):
		return ""
	case name == "sub":
		return "_"
	}
	if t.bracketed = compoundPower().MatchString(after); t.bracketed {
		return "^("
	}
	return "^"
}

func (t *tags) list(name string, closes bool, named map[string]string, flags []string) {
	start, err := strconv.Atoi(cmp.Or(named["start"], "1"))
	_, hasReversed := named["reversed"]
	switch {
	case closes:
		t.lists = t.lists[:max(len(t.lists)-1, 0)]
	case name == "ul", err != nil, hasReversed, slices.Contains(flags, "reversed"):
		t.lists = append(t.lists, bullets)
	default:
		t.lists = append(t.lists, start)
	}
}

// marker returns that of the next item, which may give its own number.
func (t *tags) marker(value string) string {
	last := len(t.lists) - 1
	if last < 0 || t.lists[last] == bullets {
		return "- "
	}
	number, err := strconv.Atoi(value)
	if err != nil {
		number = t.lists[last]
	}
	t.lists[last] = number + 1
	return strconv.Itoa(number) + ". "
}

func mayHide(text string) bool {
	return strings.Contains(text, "hidden") || strings.Contains(text, "display")
}

// hides reports whether a tag hides its content, with nothing on the page to show it again.
func (c *markdownConverter) hides(source, name string) bool {
	return mayHide(source) && isHTML(name) && !strings.Contains(source, "id=") && !c.closed["button"] && !c.closed["script"] &&
		htmltext.Parse(source+"text</"+name+">").Text == ""
}

// withoutHidden removes the hidden elements that end within text.
func (c *markdownConverter) withoutHidden(text string) string {
	if !mayHide(text) || len(text) > longestPiece {
		return text
	}
	var out strings.Builder
	hidden, depth, start, done := "", 0, 0, 0
	for _, at := range inlinePattern().FindAllStringSubmatchIndex(text, -1) {
		if at[2*tagGroup] < 0 {
			continue
		}
		switch name, _, closes, alone := splitTag(text[at[0]:at[1]]); {
		case alone, voidTags[name]:
		case depth == 0 && !closes && c.paired[name] && c.hides(text[at[0]:at[1]], name):
			hidden, depth, start = name, 1, at[0]
		case depth == 0 || name != hidden:
		case !closes:
			depth++
		default:
			if depth--; depth == 0 {
				out.WriteString(text[done:start])
				done = at[1]
			}
		}
	}
	return out.String() + text[done:]
}

// asHTML leaves the HTML tags of a table, and makes text of the Markdown, components and shortcodes in its cells.
func (c *markdownConverter) asHTML(table string) string {
	return strings.ReplaceAll(replaceMatches(inlinePattern(), table, func(text string, at []int) string {
		if source := text[at[0]:at[1]]; at[2*tagGroup] >= 0 {
			if name, _, _, _ := splitTag(source); tableTags[strings.ToLower(name)] || voidTags[name] || blockTags[name] || isHTML(name) && c.closed[name] {
				return source
			}
		}
		return strings.ReplaceAll(c.shown(text, at), "<", "&lt;")
	}), gap, " ")
}
