package reply

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/provider/client"
)

type kind int

const (
	scalar kind = iota
	object
	array
)

// node is a value in the JSON-like text that models write.
type node struct {
	kind     kind
	key      string // folded; empty in an array
	text     string // of a scalar, unquoted
	cut      bool   // the text ended inside this scalar
	children []node
}

type outcome int

const (
	whole  outcome = iota
	ended          // the text ran out
	broken         // the text stopped making sense
)

const (
	maxDepth = 16
	maxKey   = 80 // bytes
)

// parser reads JSON with the liberties that leave only one reading: other
// quotes or none, comments, spare or missing commas, raw line breaks and
// unknown escapes. It never supplies what is not there.
type parser struct {
	rest     string
	isField  func(key string) bool
	inString bool
}

func (p *parser) value(depth int, inArray bool) (node, outcome) {
	p.skip()
	switch {
	case p.rest == "":
		return node{cut: true}, ended
	case depth > maxDepth:
		return node{cut: true}, broken
	case p.rest[0] == '{':
		return p.container(object, '}', depth)
	case p.rest[0] == '[':
		return p.container(array, ']', depth)
	}
	if closer, size := quoteAt(p.rest); size > 0 {
		p.rest = p.rest[size:]
		return p.quoted(closer, inArray)
	}
	return p.bare()
}

func (p *parser) container(k kind, closer byte, depth int) (node, outcome) {
	n := node{kind: k}
	p.rest = p.rest[1:]
	for {
		for p.skip(); strings.HasPrefix(p.rest, ","); p.skip() {
			p.rest = p.rest[1:]
		}
		if p.rest = skipEllipsis(p.rest); p.rest == "" || strings.HasPrefix(p.rest, "```") {
			return n, ended
		}
		if p.rest[0] == closer {
			p.rest = p.rest[1:]
			return n, whole
		}
		var key string
		if k == object {
			var size int
			if key, size = keyAt(p.rest); size == 0 {
				if cutKey(p.rest) {
					p.rest = ""
					return n, ended
				}
				return n, broken
			}
			_, quote := quoteAt(p.rest)
			if quote == 0 && len(strings.Fields(p.rest[:size-1])) > 1 && !p.isField(key) {
				return n, broken // prose after a stray brace
			}
			p.rest = p.rest[size:]
		}
		child, how := p.value(depth+1, k == array)
		child.key = key
		n.children = append(n.children, child)
		if how != whole {
			return n, how
		}
	}
}

func (p *parser) bare() (node, outcome) {
	for i := range len(p.rest) {
		if strings.IndexByte(",{}]\n#", p.rest[i]) >= 0 || isComment(p.rest[i:]) {
			n := node{text: strings.TrimSpace(p.rest[:i])}
			p.rest = p.rest[i:]
			if i == 0 && p.rest[0] != ',' || p.rest[0] == '{' {
				return node{cut: true}, broken
			}
			return n, whole
		}
	}
	text := strings.TrimSpace(p.rest)
	p.rest = ""
	// A number may have had more digits to come, but these words are complete.
	return node{text: text, cut: !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false")}, ended
}

// quoted reads a string. A quote ends it only where the enclosing value could
// go on, since models often leave inner quotes, and whole objects, unescaped.
func (p *parser) quoted(closer rune, inArray bool) (node, outcome) {
	s := p.rest
	holdsObject, mayHold := false, !p.inString
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case r == '\\':
			size++
		case client.ThoughtEnd(s[i:]) > 0:
			mayHold = false // this may be a draft that was never closed
		case r == '{' && mayHold && strings.HasPrefix(strings.TrimLeftFunc(s[i+1:], unicode.IsSpace), string(closer)):
			inner := parser{rest: s[i:], isField: p.isField, inString: true}
			if n, how := inner.value(0, false); how == whole && len(n.children) > 0 {
				holdsObject, size = true, len(s)-i-len(inner.rest)
			} else {
				mayHold = false
			}
		case r != closer:
		case continues(s[i+size:], inArray) && (!holdsObject || strings.Contains(s[i:], "}")):
			p.rest = s[i+size:]
			return node{text: unescape(s[:i])}, whole
		default:
			// An unclosed string must not swallow the scores that follow it.
			if key, n := keyAt(s[i:]); n > 0 && p.isField(key) {
				p.rest = s[i:]
				return node{cut: true}, broken
			}
		}
		i += size
	}
	p.rest = ""
	if holdsObject {
		return node{cut: true}, broken
	}
	return node{text: unescape(s), cut: true}, ended
}

// continues reports whether s is what may follow a value.
func continues(s string, inArray bool) bool {
	s = strings.TrimLeftFunc(s, unicode.IsSpace)
	s, comma := strings.CutPrefix(s, ",")
	s = strings.TrimLeftFunc(s, unicode.IsSpace)
	if comma {
		s = skipEllipsis(s)
	}
	if s == "" || s[0] == '}' || isComment(s) || strings.HasPrefix(s, "# ") || strings.HasPrefix(s, "```") {
		return true
	}
	if inArray {
		return comma || s[0] == ']'
	}
	_, quote := quoteAt(s)
	_, size := keyAt(s)
	return size > 0 && (comma || quote > 0) || comma && quote > 0 && cutKey(s)
}

// skipEllipsis passes over the dots that end an abridged object, as in {"a": 1, ...}.
func skipEllipsis(s string) string {
	if rest := strings.TrimLeft(s, ".… "); strings.HasPrefix(rest, "}") {
		return rest
	}
	return s
}

// keyAt returns the folded key that s starts with, and its length with the colon.
func keyAt(s string) (key string, size int) {
	colon := strings.IndexByte(s[:min(len(s), maxKey)], ':')
	if colon <= 0 {
		return "", 0
	}
	name := strings.TrimRightFunc(s[:colon], unicode.IsSpace)
	forbidden := "{}[],\"\n"
	if closer, n := quoteAt(name); n > 0 {
		var closed bool
		if name, closed = strings.CutSuffix(name[n:], string(closer)); !closed {
			return "", 0
		}
		forbidden = "{}\n" + string(closer)
	}
	if strings.ContainsAny(name, forbidden) {
		return "", 0
	}
	return Fold(unescapeKey(name)), colon + 1
}

// cutKey reports whether s, the end of the text, is the start of a quoted key.
func cutKey(s string) bool {
	_, quote := quoteAt(s)
	return quote > 0 && len(s) < maxKey && !strings.ContainsAny(s, "{}[],:")
}

func quoteAt(s string) (closer rune, size int) {
	switch r, size := utf8.DecodeRuneInString(s); r {
	case '"', '\'':
		return r, size
	case '“', '”':
		return '”', size
	case '‘':
		return '’', size
	}
	return 0, 0
}

func isComment(s string) bool { return strings.HasPrefix(s, "//") || strings.HasPrefix(s, "/*") }

// skip passes over white space and comments.
func (p *parser) skip() {
	for {
		p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
		switch {
		case strings.HasPrefix(p.rest, "/*"):
			_, p.rest, _ = strings.Cut(p.rest, "*/")
		case strings.HasPrefix(p.rest, "//"), strings.HasPrefix(p.rest, "#"):
			_, p.rest, _ = strings.Cut(p.rest, "\n")
		default:
			return
		}
	}
}

func unescapeKey(s string) string { return unescape(strings.ReplaceAll(s, `\_`, "_")) }

// unescape decodes JSON's escapes and keeps any other backslash.
func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var text string
	if json.Unmarshal([]byte(`"`+s+`"`), &text) == nil {
		return text
	}
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\n`, "\n").Replace(s)
}

// Fold reduces a key to its letters and digits in lower case. Keys that fold
// alike are the same key.
func Fold(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}
