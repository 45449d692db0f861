package answer

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// cleaner rewrites one line without its citations, markup and emoji.
type cleaner struct {
	line string
	out  []byte
}

// special holds the bytes that can start something to remove.
var special = func() (set [256]bool) {
	for _, b := range []byte("[(<`*_~\\&!\xc2\xe2\xe3\xee\xef\xf0") {
		set[b] = true
	}
	return set
}()

func cleanLine(line string) string {
	c := cleaner{line: line}
	copied := 0
	for at := 0; at < len(line); {
		if !special[line[at]] {
			at++
			continue
		}
		if c.out == nil {
			c.out = make([]byte, 0, len(line))
		}
		c.out = append(c.out, line[copied:at]...)
		end := c.rewrite(at)
		if copied = max(end, at); end <= at {
			end = at + 1
		}
		at = end
	}
	if c.out == nil {
		return strings.TrimSpace(line)
	}
	return strings.TrimSpace(string(append(c.out, line[copied:]...)))
}

// rewrite handles what starts at an offset, and returns its end, or 0 if it is ordinary text.
func (c *cleaner) rewrite(at int) int {
	rest := c.line[at:]
	switch r, size := utf8.DecodeRuneInString(rest); {
	case r == '`':
		return c.code(at)
	case r == '[' || r == '【' || strings.HasPrefix(rest, "!["):
		return c.squareBracket(at)
	case r == '(' || r == '（':
		return c.roundBracket(at)
	case r == '<':
		return c.tag(at)
	case r == '*' || r == '_' || r == '~':
		return c.emphasis(at)
	case r == '\\' && len(rest) > 1 && strings.IndexByte("*_[]$#|.", rest[1]) >= 0:
		c.out = append(c.out, rest[1])
		return at + 2
	case r == '&':
		if end := strings.IndexByte(rest[:min(len(rest), 8)], ';'); end > 0 {
			c.out = append(c.out, strings.ReplaceAll(html.UnescapeString(rest[:end+1]), "\u00a0", " ")...)
			return at + end + 1
		}
	case isSuperscript(r):
		end := len(c.line) - len(strings.TrimLeftFunc(rest, func(r rune) bool { return isSuperscript(r) || r == '˒' }))
		if isExponent(c.before()) || strings.HasSuffix(c.before(), "⁻") {
			c.out = append(c.out, c.line[at:end]...)
			return end
		}
		return c.drop(end)
	case r == '\ue200': // private characters enclose the citations of some hosted models
		if end := strings.IndexRune(within(rest), '\ue201'); end > 0 {
			return c.drop(at + end + size)
		}
	case isEmoji(r):
		return c.emoji(r, at+size)
	}
	return 0
}

// before returns the end of what is written so far.
func (c *cleaner) before() string { return string(c.out[max(0, len(c.out)-40):]) }

func within(s string) string { return s[:min(len(s), longestCitation)] }

// drop leaves out the text up to end, with the space that would be left over.
func (c *cleaner) drop(end int) int {
	next := firstRune(c.line[end:])
	switch {
	case end == len(c.line) || strings.ContainsRune(" .,;:!?)。，", next):
		c.out = bytes.TrimRight(c.out, " ")
		if rest := strings.TrimLeft(c.line[end:min(len(c.line), end+4)], ",; "); strings.HasPrefix(rest, "[") && next != ' ' {
			return end + 1 // "[1], [2]"
		}
	case isAlphanumeric(next) && !isIdeograph(next) && len(c.out) > 0 && c.out[len(c.out)-1] != ' ':
		c.out = append(c.out, ' ')
	}
	return end
}

func (c *cleaner) code(at int) int {
	inner, n := codeSpan(c.line[at:])
	c.out = append(c.out, inner...)
	return at + n
}

// codeSpan returns the code that the backticks at the start of s open, and the length with the backticks.
func codeSpan(s string) (inner string, n int) {
	rest := strings.TrimLeft(s, "`")
	ticks := s[:len(s)-len(rest)]
	inner, _, closed := strings.Cut(within(rest), ticks)
	if !closed {
		return "", len(ticks)
	}
	return inner, 2*len(ticks) + len(inner)
}

// enclosed returns what stands between the bracket that s starts with and its partner, and the length with both.
func enclosed(s string) (inner string, n int) {
	open, size := utf8.DecodeRuneInString(s)
	var shut rune
	switch open {
	case '(':
		shut = ')'
	case '[':
		shut = ']'
	case '［':
		shut = '］'
	default: // the other wide brackets follow their partners in Unicode
		shut = open + 1
	}
	const deepest = 3
	depth := 0
	for i, r := range within(s) {
		if r == open {
			if depth++; depth > deepest {
				break
			}
		} else if r == shut {
			if depth--; depth == 0 {
				return strings.TrimSpace(s[size:i]), i + size
			}
		}
	}
	return "", 0
}

func closesClause(after string) bool {
	after = strings.TrimLeft(after[:min(len(after), 8)], " *_")
	return after == "" || strings.ContainsRune(".,;:!?[(。，；", firstRune(after))
}

func (c *cleaner) squareBracket(at int) int {
	if c.line[at] == '!' {
		at++
	}
	inner, n := enclosed(c.line[at:])
	if inner == "" {
		return 0
	}
	address, linkLength := linkTarget(c.line[at+n:])
	end, linked := at+n+linkLength, linkLength > 0
	after, label := c.line[end:], strings.Trim(inner, "[]")
	switch {
	case address != "" && addressEnd(address, 0) == len(address) && isPointer(label) && label != "link" && !strings.HasSuffix(label, "website"):
		c.out = append(c.out, label+" "+address...) // only the address says where
		return end
	case linked && at == 0 && label != "" && addressEnd(label, 0) > 0 && strings.Trim(after, ".") == "": // the address is the answer
	case label != "" && (isMark(label) || isCitation(label, !linked || closesClause(after))):
		if citesAt(c.before()) {
			c.out = append(c.out, "source"...) // so that "According to [1]," is an attribution
			return end
		}
		if !isValue(c.before(), label, after) {
			return c.drop(end)
		}
		if !linked && !precedesUnit(after) {
			c.out = append(c.out, c.line[at:end]...)
			return end
		}
	case !linked:
		return 0
	}
	c.out = append(c.out, cleanLine(inner)...)
	return end
}

// linkTarget returns the target of a Markdown link, given what follows its label, and the length with its brackets.
func linkTarget(after string) (target string, n int) {
	if strings.HasPrefix(after, "(") {
		if target, n := enclosed(after); !strings.Contains(target, " ") || strings.Contains(target, "://") {
			return target, n
		}
	}
	return "", 0
}

// isPointer reports whether text ends in a word that points to an address without naming it.
func isPointer(text string) bool {
	return slices.Contains([]string{"here", "link", "online", "portal", "form", "website", "hier", "aquí", "ici"}, lastWord(strings.TrimSuffix(text, " ")))
}

func (c *cleaner) roundBracket(at int) int {
	inner, n := enclosed(c.line[at:])
	if inner == "" || addressEnd(inner, 0) == len(inner) && isPointer(c.before()) {
		return 0
	}
	text, closes := cleanLine(inner), closesClause(c.line[at+n:])
	onlyLink := strings.HasPrefix(inner, "[") && strings.HasSuffix(inner, ")") && strings.Contains(inner, "](")
	if text == "" || isCitation(text, closes) || closes && onlyLink && (isReference(text, true) || !strings.Contains(text, " ") && strings.Contains(inner, "//"+text)) {
		return c.drop(at + n)
	}
	return 0
}

var tagPattern = regexp.MustCompile(`(?i)^</?(b|i|u|em|strong|p|br|ul|ol|li|span|div|a|code|sub|sup|small|mark|cite|ref|source|citation|answer|response|final_answer|h[1-6])(?:\s+[\w-]+=[^<>]*)?\s*/?>`)

func (c *cleaner) tag(at int) int {
	rest := within(c.line[at:])
	m := tagPattern.FindStringSubmatch(rest)
	if m == nil || m[0][1] != '/' && rolesOf(lastWord(strings.TrimSuffix(c.before(), " ")))&determiner != 0 && !strings.Contains(rest, "</"+m[1]) {
		return 0 // no tag, or one that is talked about: "the <br> element"
	}
	end := at + len(m[0])
	inner, _, closed := strings.Cut(rest[len(m[0]):], "</"+m[1]+">")
	after := end + len(inner) + len("</>") + len(m[1])
	switch strings.ToLower(m[1]) {
	case "sup":
		if closed && numbersPattern.MatchString(inner) && isExponent(c.before()) {
			c.out = append(c.out, raised(c.before(), inner)...)
			return after
		}
		fallthrough
	case "cite", "ref", "source", "citation":
		if text := cleanLine(inner); closed && (text == "" || isMark(strings.Trim(text, "[]")) || isCitation(text, true)) {
			return c.drop(after)
		}
	case "br", "p", "li", "div":
		c.out = append(bytes.TrimRight(c.out, " "), ' ')
	}
	return end
}

// raised writes an exponent as our HTML reader does: 10^3, but m2.
func raised(before, exponent string) string {
	if isDigit(before[len(before)-1]) {
		return "^" + exponent
	}
	return exponent
}

// emphasis drops a run of stars, underscores or tildes at the edge of a word. "2 * 3", "a_b" and "~5" stay.
func (c *cleaner) emphasis(at int) int {
	mark := c.line[at : at+1]
	end := len(c.line) - len(strings.TrimLeft(c.line[at:], mark))
	before, after := lastRune(c.line[:at]), firstRune(c.line[end:])
	opens, shuts := end < len(c.line) && after != ' ', at > 0 && before != ' '
	inWord := isAlphanumeric(before) && isAlphanumeric(after) && !isIdeograph(before) && !isIdeograph(after)
	run := c.line[at:end]
	paired := shuts && strings.Contains(c.line[max(0, at-longestCitation):at], run)
	if inner, _, closed := strings.Cut(within(c.line[end:]), run); opens && closed && !strings.HasSuffix(inner, " ") {
		if run == "__" && strings.Trim(inner, "abcdefghijklmnopqrstuvwxyz") == "" { // __init__
			c.out = append(c.out, run+inner+run...)
			return end + len(inner) + len(run)
		}
		paired = true
	}
	if inWord || mark == "~" && len(run) != 2 || !paired {
		c.out = append(c.out, run...)
	}
	return end
}

func isSuperscript(r rune) bool {
	return r >= '²' && strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹", r)
}

func isEmoji(r rune) bool {
	return r >= 0x1f000 && r <= 0x1faff || r >= 0x2600 && r <= 0x27bf && unicode.Is(unicode.So, r) && !strings.ContainsRune("♭♯♀♂★☆", r) ||
		r >= 0x23e9 && r <= 0x23fa || r == 0x2b50 || r == 0xfe0f || r == 0x200d || r == 0x20e3
}

const (
	ticks   = "✓✔✅☑"
	crosses = "✗✘❌✕✖❎🚫"
)

// emoji drops a picture, but spells out a tick or cross that says something.
func (c *cleaner) emoji(r rune, end int) int {
	switch labelled := endsInColon(c.before()); {
	case strings.ContainsRune(ticks, r) && labelled && closesClause(strings.TrimPrefix(c.line[end:], "\ufe0f")):
		c.out = append(c.out, "yes"...)
	case strings.ContainsRune(crosses, r):
		if near, _ := readWords(c.line[max(0, end-60):min(len(c.line), end+60)], nil); !near.has(negation) {
			c.out = append(c.out, "no"...)
			if isAlphanumeric(firstRune(c.line[end:])) {
				c.out = append(c.out, ' ')
			}
			return end
		}
		fallthrough
	default:
		// A picture often stands where a full stop would.
		if next := c.line[end:]; strings.HasPrefix(next, " ") && unicode.IsUpper(firstRune(next[1:])) && isAlphanumeric(lastRune(strings.TrimSuffix(c.before(), " "))) && r > 0xffff {
			c.out = append(bytes.TrimRight(c.out, " "), '.')
		}
		return c.drop(end)
	}
	return end
}
