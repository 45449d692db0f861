package entail

import (
	"regexp"
	"strings"
	"unicode"
)

// identifier matches what must be copied to the letter: an address, a flag, a name
// with an underscore or a file's name. The model takes one of these for another.
var identifier = regexp.MustCompile(`(?:https?://|--[a-z]|[\w.+-]+@\w|\w*[A-Za-z0-9]_[A-Za-z0-9]|[\w-]*[A-Za-z]{2}\.[a-z]{2})[\w./:@%?=&#+-]*`)

// A spelling is the text in which an identifier may be found.
type spelling struct {
	lower       string
	hasCurrency bool
	found       map[string]bool
}

func newSpelling(texts []string) spelling {
	lower := strings.ToLower(strings.ReplaceAll(strings.Join(texts, "\n"), `\_`, "_"))
	return spelling{lower, strings.ContainsFunc(lower, isCurrency), map[string]bool{}}
}

func isCurrency(r rune) bool { return unicode.Is(unicode.Sc, r) }

// firstMissing returns a claim's first identifier that the text lacks, or "". In a
// translation, whose units the word rules cannot read, a currency's sign counts as one.
func (s spelling) firstMissing(claim string, translated bool) string {
	for _, name := range identifier.FindAllString(claim, -1) {
		name = strings.TrimRight(name, "./:?-")
		bare := strings.ToLower(name)
		if _, address, ok := strings.Cut(bare, "://"); ok {
			bare = address
		} else {
			bare, _, _ = strings.Cut(bare, "=") // the value is the model's to check
		}
		isProduct := unicode.IsUpper(rune(name[0])) && strings.HasSuffix(name, ".js") // Node.js is Node
		if !s.has(strings.TrimPrefix(bare, "www.")) && (!isProduct || !s.has(strings.TrimSuffix(bare, ".js"))) {
			return name
		}
	}
	for _, r := range claim {
		if translated && s.hasCurrency && isCurrency(r) && !strings.ContainsRune(s.lower, r) {
			return string(r)
		}
	}
	return ""
}

// has reports whether the text has the name whole, and not only inside a longer one.
func (s spelling) has(name string) bool {
	found, known := s.found[name]
	for from := 0; !known && !found; {
		at := strings.Index(s.lower[from:], name)
		if at < 0 {
			break
		}
		at += from
		found, from = isWhole(s.lower[:at], name, s.lower[at+len(name):]), at+1
	}
	s.found[name] = found
	return found
}

func isWhole(before, name, after string) bool {
	// A host may stand for its pages, and a field for its full path. An address must be all there.
	joiners := "-"
	if strings.ContainsAny(name, "/@") {
		joiners = "-./+"
	}
	joins := func(c byte) bool { return strings.IndexByte(joiners, c) >= 0 }
	inName := func(text string, i int) bool {
		return i >= 0 && i < len(text) && (text[i] == '_' || text[i]-'a' < 26 || text[i]-'0' < 10)
	}
	before = strings.TrimSuffix(before, "www.")
	n := len(before)
	continued := inName(after, 0) || inName(after, 1) && joins(after[0])
	return !continued && !inName(before, n-1) && (!inName(before, n-2) || !joins(before[n-1]) || before[n-1] == '/')
}
