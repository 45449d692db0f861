package locate

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// inlines is the state within one block of a page.
type inlines struct {
	*page
	end         int
	brackets    []int           // where the open ones are
	underscores []int           // where the runs that may open emphasis start
	unclosed    map[string]bool // marks that the rest of the block is known not to close
}

// inline renders the markup within one block.
func (p *page) inline(start, end int, isRow bool) {
	b := inlines{page: p, end: end}
	for i := start; i < end; {
		next := i + 1
		switch p.out[i] { // in which the marks of a quote's lines are already gone
		case '\\':
			if next < end && (p.src[next] == '\n' || p.src[next] == '\r' || strings.ContainsRune(escapable, rune(p.src[next]))) {
				p.hide(i, next)
				next++
			}
		case '`':
			next = b.code(i)
		case '<':
			next = b.angle(i)
		case '&':
			next = b.entity(i)
		case '_':
			next = b.underscore(i)
		case '[':
			b.brackets = append(b.brackets, i)
		case ']':
			next = b.link(i)
		case '|':
			if isRow {
				p.hideMark(i, next)
			}
		}
		i = next
	}
}

const escapable = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// runEnd returns where the run of the byte at i ends.
func (b *inlines) runEnd(i int) int {
	return b.end - len(strings.TrimLeft(b.src[i:b.end], b.src[i:i+1]))
}

// closing returns where mark next stands from i on, or -1.
func (b *inlines) closing(i int, mark string) int {
	if b.unclosed[mark] {
		return -1
	}
	if n := strings.Index(b.src[i:b.end], mark); n >= 0 {
		return i + n
	}
	if b.unclosed == nil {
		b.unclosed = map[string]bool{}
	}
	b.unclosed[mark] = true
	return -1
}

var role = regexp.MustCompile(`(?:^|[^\w:])((?::[a-z][\w.+-]*)+:|\{[a-z][\w:-]*\})$`) // Sphinx's or MyST's

// code steps over a code span, which is also how reStructuredText writes links and roles.
func (b *inlines) code(i int) int {
	from := b.runEnd(i)
	to := b.closing(from, b.src[i:from])
	if to < 0 {
		return from
	}
	end, content := b.runEnd(to), b.src[from:to]
	for n := range len(content) - 1 {
		if content[n:n+2] == `\|` { // in a table
			b.hideMark(from+n, from+n+1)
		}
	}
	if from-i > 1 {
		return end
	}
	before := max(i-maxMark, 0)
	switch m := role.FindStringSubmatchIndex(b.src[before:i]); {
	case m != nil:
		b.hide(before+m[2], i)
		if strings.HasPrefix(content, "~") { // only the last name is shown
			b.hide(from, from+max(strings.LastIndexByte(content, '.'), 0)+1)
		}
	case end < b.end && b.src[end] == '_' && len(b.underscores) == 0:
		b.hide(end, b.runEnd(end))
	default:
		return end
	}
	if n := strings.LastIndexByte(content, '<'); n > 0 && strings.HasSuffix(content, ">") {
		b.hide(from+len(strings.TrimRightFunc(content[:n], unicode.IsSpace)), to)
	}
	return end
}

var (
	autolink = regexp.MustCompile(`^<([a-zA-Z][\w+.-]+:|[\w.+-]+@)[^\s<>]+>`)
	tag      = regexp.MustCompile(`^</?[a-zA-Z][\w.-]*(\s[^<>]*)?/?>`)

	inWordTags = strings.Fields("a abbr b cite code em font i ins kbd mark samp small span strong sub sup tt u var wbr")
	struckTags = []string{"del", "s", "strike"}
	loneTags   = []string{"br", "hr", "wbr", "p", "li", "td", "tr"}
)

func tagName(text string) string {
	return strings.ToLower(text[:max(strings.IndexAny(text, " \t\r\n/<>"), 0)])
}

// angle renders a comment, an autolink or a tag. A placeholder such as <your key> is none.
func (b *inlines) angle(i int) int {
	rest := b.src[i:b.end]
	if strings.HasPrefix(rest, "<!--") {
		if to := b.closing(i, "-->"); to >= 0 {
			b.hide(i, to+len("-->"))
			return to + len("-->")
		}
	}
	if end := i + len(autolink.FindString(rest)); end > i {
		b.hide(i, i+1)
		b.hide(end-1, end)
		return end
	}
	found := tag.FindString(rest)
	name, end := tagName(strings.TrimLeft(found, "</")), i+len(found)
	switch {
	case found == "" || slices.Contains(struckTags, name):
		return i + 1
	case slices.Contains(inWordTags, name) && (b.partial || b.closed[name] || name == "wbr"):
		b.hide(i, end)
	case b.closed[name] || slices.Contains(loneTags, name) || strings.ContainsAny(found, "=/"):
		b.fill(i, end, ' ')
	default:
		return i + 1
	}
	return end
}

var entity = regexp.MustCompile(`^&#?\w+;`)

func (b *inlines) entity(i int) int {
	name := entity.FindString(b.src[i:min(i+maxMark, b.end)])
	// UnescapeString also reads the start of an unknown name, as in "&notes;".
	if text := html.UnescapeString(name); len(text) < len(name) && (text == ";" || !strings.HasSuffix(text, ";")) {
		b.fill(i+copy(b.out[i:], text), i+len(name), entityTail)
		return i + len(name)
	}
	return i + 1
}

// underscore hides both ends of emphasis. Those of snake_case and _private stay.
func (b *inlines) underscore(i int) int {
	end := b.runEnd(i)
	before, _ := utf8.DecodeLastRuneInString(b.src[:i])
	after, _ := utf8.DecodeRuneInString(b.src[end:b.end])
	switch n := len(b.underscores); {
	case n > 0 && !unicode.IsSpace(before) && !inWord(after):
		open := b.underscores[n-1]
		b.hide(open, b.runEnd(open))
		b.hide(i, end)
		b.underscores = b.underscores[:n-1]
		if end-i > b.runEnd(open)-open && n > 1 { // __a _b___ closes two
			b.hide(b.underscores[n-2], b.runEnd(b.underscores[n-2]))
			b.underscores = b.underscores[:n-2]
		}
	case !unicode.IsSpace(after) && !inWord(before):
		b.underscores = append(b.underscores, i)
	}
	return end
}

var (
	// A target may be a template, as Hugo's {{< ref "page" >}}, and attributes may follow it.
	linkTarget = regexp.MustCompile(`^\(\s*(<[^<>\n]*>|(\{\{[^{}]*\}\}|[^\s()]|\([^\s()]*\))*)(\s+("[^"]*"|'[^']*'))?\s*\)(\{[^{}\n]*\})?`)
	linkLabel  = regexp.MustCompile(`^\[[^\[\]]*\]`)
)

// maxLabel is CommonMark's limit on the label of a link.
const maxLabel = 999

// link renders what the bracket at i closes: a link, an image or a footnote's mark.
func (b *inlines) link(i int) int {
	next, rest := i+1, b.src[i+1:b.end]
	end := next
	if strings.HasPrefix(rest, "(") {
		end += len(linkTarget.FindString(rest))
	}
	if len(b.brackets) == 0 {
		if b.partial && end > next {
			b.hide(i, end)
			return end
		}
		return next
	}
	open := b.brackets[len(b.brackets)-1]
	b.brackets = b.brackets[:len(b.brackets)-1]
	text, label := b.src[open+1:i], linkLabel.FindString(rest)
	before, _ := utf8.DecodeLastRuneInString(b.src[:open])
	isImage, textStart := before == '!', open+1
	switch {
	case end > next:
	case len(text) > 1 && len(text) < maxMark && text[0] == '^':
		isImage, textStart = false, open+2
		if !b.keepsAside {
			textStart = i
		}
	case b.partial && (inWord(before) || before == ']'): // an index, as in m[1][2]
		return next
	case len(label) > 2 && b.defines(label[1:len(label)-1]), label == "[]" && b.defines(text):
		end += len(label)
	case !b.defines(text):
		return next
	}
	if isImage {
		if open--; !b.keepsAside && len(text) <= maxLabel {
			textStart = i
		}
	}
	b.hide(open, textStart)
	b.hide(i, end)
	return end
}

func (b *inlines) defines(label string) bool {
	return b.partial || len(label) <= maxLabel && b.labels[labelOf(label)]
}
