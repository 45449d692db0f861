package markup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/lazyregexp"
)

const (
	codeSpan   = "```.+?```|``.+?``|`[^`]+`"
	quoted     = `"[^"]*"|'[^']*'`
	expression = `\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}` // JavaScript, three levels deep
	attribute  = `(?:[#.][A-Za-z_][\w:.-]*|[\w-]+=(?:"[^"]*"|'[^']*'|[^\s{}]+))`
)

// Each alternative but the first, which stays as it is, is a group.
var inlinePattern = lazyregexp.New("(?s)" + codeSpan + "|\\\\[<`]" +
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

var (
	codeSpanPattern = lazyregexp.New(codeSpan)
	tableRule       = lazyregexp.New(`(?m)^[ \t>]*\|?(?: *:?-+:? *\|)+(?: *:?-+:?)? *$`)
)

func withoutCode(line string) string {
	return replaceMatches(codeSpanPattern(), line, func(string, []int) string { return "" })
}

// gap is a space that is needed only between words. Unicode keeps this character for such private use.
const gap = "\uFDD0"

func closeGaps(line string) string {
	if !strings.Contains(line, gap) {
		return line
	}
	text := strings.TrimLeft(line, " \t")
	var parts []string
	for part := range strings.SplitSeq(text, gap) {
		if !isBlank(part) {
			parts = append(parts, strings.TrimSpace(part))
		}
	}
	return line[:len(line)-len(text)] + strings.Join(parts, " ")
}

// alignTags takes the indent from the inner tags of a block of HTML, whose text would read as code.
func alignTags(lines []string) []string {
	first := strings.TrimLeft(lines[0], " \t")
	if !strings.HasPrefix(first, "<") {
		return lines
	}
	aligned := slices.Clone(lines)
	for i, line := range lines {
		if text := strings.TrimLeft(line, " \t"); strings.HasPrefix(text, "<") {
			aligned[i] = strings.TrimSuffix(lines[0], first) + text
		}
	}
	return aligned
}

// prose writes a paragraph without its tags, shortcodes and comments.
func (c *markdownConverter) prose(lines []string) {
	if len(lines) == 0 {
		return
	}
	source := strings.Join(alignTags(lines), "\n")
	text := c.inline(source)
	if text == source {
		for line := range strings.SplitSeq(text, "\n") {
			c.line(line)
		}
		return
	}
	for line := range strings.SplitSeq(text, "\n") {
		if line = closeGaps(line); !isBlank(line) {
			c.line(strings.TrimRight(line, " "))
		}
	}
}

func (c *markdownConverter) inline(text string) string {
	if !strings.ContainsAny(text, "<{") {
		return text
	}
	isTable := strings.Contains(text, "|") && tableRule().MatchString(text)
	return replaceMatches(inlinePattern(), c.withoutHidden(text), func(text string, at []int) string {
		shown := c.shown(text, at)
		if isTable && shown != text[at[0]:at[1]] { // a row is one line
			return strings.ReplaceAll(shown, "\n", gap)
		}
		return shown
	})
}

// shown returns what readers see of a match of inlinePattern.
func (c *markdownConverter) shown(text string, at []int) string {
	before, source, after := text[:at[0]], text[at[0]:at[1]], text[at[1]:]
	switch is := func(group int) bool { return at[2*group] >= 0 }; {
	case is(roleGroup) && !strings.HasSuffix(before, "$"):
		role, content, _ := strings.Cut(source[1:len(source)-1], "}`")
		return roleText(role, content)
	case is(commentGroup), is(attributesGroup) && takesAttributes(before, source, after):
		return ""
	case is(shortcodeGroup):
		return c.shortcode(source, after)
	case is(tagGroup):
		return c.tag(before, source, after)
	case is(spaceGroup):
		return " "
	}
	return source
}

// gapBefore keeps a closed box, such as a tab, apart from the next.
func gapBefore(after string) string {
	if strings.HasPrefix(after, "{{") || strings.HasPrefix(after, "<") {
		return gap
	}
	return ""
}

var (
	linkEnd      = lazyregexp.New(`\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])$`)
	styleOrLabel = lazyregexp.New(`[{\s](?:[.#]|(?:id|class|style|title|data-[\w-]+)=)`)
)

// longestLink is how far back, in bytes, the start of a link's address is looked for.
const longestLink = 500

// takesAttributes tells "[Buy](a.md){ .button }" and "# Fees {#fees}" from braces in prose or mathematics.
func takesAttributes(before, list, after string) bool {
	switch after = strings.TrimLeft(after, " \t"); {
	case strings.HasPrefix(list, "{:"), linkEnd().MatchString(before[max(len(before)-longestLink, 0):]):
		return true
	case !styleOrLabel().MatchString(list):
		return false
	case strings.ContainsAny(before[max(len(before)-1, 0):], "`]*:"):
		return true
	case after != "" && after[0] != '\n':
		return false
	}
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return strings.HasPrefix(line, "#") || isBlank(line)
}

var argumentPattern = lazyregexp.New("(?:([\\w-]+)\\s*=\\s*)?(?:\\{?(?:\"((?:[^\"\\\\]|\\\\.)*)\"|'([^']*)'|`([^`]*)`)\\}?|\\{(-?[\\d.]+|true|false)\\}|" + expression + `|([^\s"']+))`)

// arguments splits those of a tag or shortcode. An expression has no value, unless it is a literal.
func arguments(text string) (named map[string]string, positional []string) {
	named = map[string]string{}
	for _, m := range argumentPattern().FindAllStringSubmatch(text, -1) {
		if value := strings.ReplaceAll(m[2], `\"`, `"`) + m[3] + m[4] + m[5] + m[6]; m[1] != "" {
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
func (c *markdownConverter) shortcode(source, after string) string {
	inner := strings.Trim(source[3:len(source)-3], " \t\n-")
	if example, escaped := strings.CutPrefix(inner, "/*"); escaped {
		return source[:3] + strings.TrimSuffix(example, "*/") + source[len(source)-3:]
	}
	named, positional := arguments(strings.TrimSuffix(inner, "/"))
	if len(positional) == 0 || inner[0] == '/' {
		return gapBefore(after)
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
