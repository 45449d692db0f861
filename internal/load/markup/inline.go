package markup

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	quoted     = `"[^"]*"|'[^']*'`
	expression = `\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}` // JavaScript, three levels deep
	attribute  = `(?:[#.][A-Za-z_][\w:.-]*|[\w-]+=(?:"[^"]*"|'[^']*'|[^\s{}]+))`
)

// Each alternative but the first, which stays as it is, is a group.
var inlinePattern = regexp.MustCompile("(?s)```.+?```|``.+?``|`[^`]+`|\\\\[<`]" +
	"|(\\{[a-z][\\w:-]*\\}`[^`]+`)" +
	`|(<!--.*?-->|\{/\*.*?\*/\})` +
	`|(\{\{[<%].*?[>%]\}\})` +
	`|(</?[A-Za-z][\w.-]*(?:\s(?:` + quoted + `|` + expression + `|[^<>"'{}])*)?/?>)` +
	`|(\\?\{:?\s*(?:` + attribute + `\s*)+\})` +
	`|(\{(?:" "|' ')\})`)

const (
	roleGroup = iota + 1
	commentGroup
	shortcodeGroup
	tagGroup
	attributesGroup
	spaceGroup
)

// prose writes a paragraph without its tags, shortcodes and comments.
func (c *markdownConverter) prose(lines []string) {
	if len(lines) == 0 {
		return
	}
	source := strings.Join(lines, "\n")
	text := c.inline(source)
	for line := range strings.SplitSeq(text, "\n") {
		switch {
		case text == source:
			c.line(line)
		case !isBlank(line):
			c.line(strings.TrimRight(line, " "))
		}
	}
}

func (c *markdownConverter) inline(text string) string {
	if !strings.ContainsAny(text, "<{") {
		return text
	}
	return replaceMatches(inlinePattern, text, func(text string, at []int) string {
		before, shown := text[:at[0]], text[at[0]:at[1]]
		is := func(group int) bool { return at[2*group] >= 0 }
		switch {
		case is(roleGroup) && !strings.HasSuffix(before, "$"):
			role, content, _ := strings.Cut(shown[1:len(shown)-1], "}`")
			shown = roleText(role, content)
		case is(commentGroup):
			shown = ""
		case is(shortcodeGroup):
			shown = c.shortcode(shown)
		case is(tagGroup):
			shown = c.tag(shown)
		case is(attributesGroup) && takesAttributes(before, shown, text[at[1]:]):
			shown = ""
		case is(spaceGroup):
			shown = " "
		}
		return shown
	})
}

// takesAttributes tells "[Buy](a.md){ .button }" and "# Fees {#fees}" from braces in prose or mathematics.
func takesAttributes(before, list, after string) bool {
	switch after = strings.TrimLeft(after, " \t"); {
	case strings.HasPrefix(list, "{:"), strings.HasSuffix(before, "`"), strings.HasSuffix(before, "]"), strings.HasSuffix(before, "*"),
		strings.HasSuffix(before, ")"), strings.HasSuffix(before, ":"):
		return true
	case after != "" && after[0] != '\n':
		return false
	}
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return strings.HasPrefix(line, "#") || isBlank(line) && strings.ContainsAny(strings.TrimLeft(list, "{ ")[:1], ".#")
}

var argumentPattern = regexp.MustCompile("(?:([\\w-]+)\\s*=\\s*)?(?:\\{?(?:\"((?:[^\"\\\\]|\\\\.)*)\"|'([^']*)'|`([^`]*)`)\\}?|" + expression + `|([^\s"']+))`)

// arguments splits those of a tag or shortcode. An expression has no value.
func arguments(text string) (named map[string]string, positional []string) {
	named = map[string]string{}
	for _, m := range argumentPattern.FindAllStringSubmatch(text, -1) {
		if value := strings.ReplaceAll(m[2], `\"`, `"`) + m[3] + m[4] + m[5]; m[1] != "" {
			named[m[1]] = value
		} else {
			positional = append(positional, value)
		}
	}
	return named, positional
}

// shownArguments joins the arguments that themes commonly display.
func shownArguments(named map[string]string) string {
	var shown []string
	for _, key := range []string{"title", "header", "heading", "label", "tabName", "summary", "subtitle", "text", "content", "description", "caption", "alt"} {
		if value := named[key]; value != "" && !slices.Contains(shown, value) {
			shown = append(shown, value)
		}
	}
	return strings.Join(shown, "\n")
}

var (
	titledShortcodes = words("tab details expand collapse accordion badge button card")
	menuShortcodes   = words("toc children section")
)

// shortcode returns what readers see of one of Hugo's.
func (c *markdownConverter) shortcode(source string) string {
	inner := strings.Trim(source[3:len(source)-3], " \t\n-")
	if example, escaped := strings.CutPrefix(inner, "/*"); escaped {
		return source[:3] + strings.TrimSuffix(example, "*/") + source[len(source)-3:]
	}
	named, positional := arguments(strings.TrimSuffix(inner, "/"))
	if len(positional) == 0 || inner[0] == '/' {
		return ""
	}
	name, first, shown := positional[0], "", shownArguments(named)
	if len(positional) > 1 {
		first = positional[1]
	}
	switch kind := cmp.Or(named["type"], named["color"], named["style"], first); {
	case name == "ref" || name == "relref":
		return cmp.Or(named["path"], first)
	case name == "param" && c.fields[first] != "":
		return c.fields[first]
	case menuShortcodes[name] && !c.closed[name], name == "highlight":
		return ""
	case titledShortcodes[name]:
		shown = cmp.Or(shown, named["name"], first)
	case c.closed[name] && admonitions[name]:
		shown = label(name, cmp.Or(shown, first))
	case c.closed[name] && admonitions[kind]:
		shown = label(kind, cmp.Or(shown, strings.Join(positional[min(2, len(positional)):], " ")))
	case shown == "" && strings.Contains(first, " "):
		shown = first
	}
	switch {
	case shown == "" && !c.closed[name]:
		c.notExpanded("{{< " + name + " >}}")
	case shown != "" && c.closed[name]:
		shown += " "
	}
	return shown
}

var (
	voidTags   = words("br hr img wbr")
	blockTags  = words("p div ul ol dl dt dd table tr thead tbody details summary section blockquote figure figcaption hr h1 h2 h3 h4 h5 h6 li")
	pairedMark = map[string]string{"code": "`", "del": "~~", "s": "~~", "strike": "~~"}
	menuTags   = words("DocCardList TOCInline")
)

// tag returns what readers see of an HTML or JSX tag. One that the page never
// closes is text, such as List<String> or <your-key>.
func (c *markdownConverter) tag(source string) string {
	inner, closes := strings.CutPrefix(source[1:len(source)-1], "/")
	inner, alone := strings.CutSuffix(inner, "/")
	name := strings.Fields(inner)[0]
	named, _ := arguments(inner[len(name):])
	switch {
	case !alone && !c.closed[name] && !voidTags[name] && name != "li" && name != "p":
		return source
	case pairedMark[name] != "":
		return pairedMark[name]
	case name == "br":
		return " "
	case closes && (name == "td" || name == "th"):
		return " | "
	case closes && blockTags[name]:
		return "\n"
	case closes, menuTags[name]:
		return ""
	case name == "img":
		return html.UnescapeString(named["alt"])
	case name == "sup":
		return "^"
	case name == "li":
		return "\n- "
	case blockTags[name] && name[0] == 'h' && name != "hr":
		return "\n" + strings.Repeat("#", int(name[1]-'0')) + " "
	case blockTags[name]:
		return "\n"
	case atom.Lookup([]byte(name)) != 0:
		return ""
	}
	shown := html.UnescapeString(shownArguments(named))
	switch {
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
