package answer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/text/span"
)

// word is a word, a number or a phrase of the vocabulary.
type word struct {
	span.Span
	role    role
	entry   *entry
	capital bool
	parted  bool // punctuation that ends a clause comes before it
}

func (w word) is(r role) bool { return w.role&r != 0 }

type words []word

// has reports whether some word has one of the roles.
func (ws words) has(r role) bool { return ws.index(r) >= 0 }

func (ws words) index(r role) int {
	return slices.IndexFunc(ws, func(w word) bool { return w.is(r) })
}

// run counts the words at the start that have one of the roles.
func (ws words) run(r role) int {
	n := 0
	for n < len(ws) && ws[n].is(r) {
		n++
	}
	return n
}

// only reports whether every word has one of the roles.
func (ws words) only(r role) bool { return ws.run(r) == len(ws) }

// others counts the words that have none of the roles.
func (ws words) others(r role) int {
	n := 0
	for _, w := range ws {
		if !w.is(r) {
			n++
		}
	}
	return n
}

func (ws words) opensWith(r role) bool { return len(ws) > 0 && ws[0].is(r) }

// readWords reads text in the language that knows most of its words. It reuses buffer.
func readWords(text string, buffer words) (words, language) {
	ws := scanWords(text, buffer[:0])
	var votes [languages]int
	for i, w := range ws {
		if w.entry == nil {
			continue
		}
		for l, r := range w.entry.roles {
			if r == 0 && len(w.entry.phrases) > 0 {
				r, _ = phraseAt(ws[i:], language(l))
			}
			if r != 0 {
				votes[l]++
			}
		}
	}
	l := language(slices.Index(votes[:], slices.Max(votes[:])))
	out := ws[:0]
	for i := 0; i < len(ws); {
		w, n := ws[i], 1
		if w.entry != nil {
			w.role, n = phraseAt(ws[i:], l)
			if l == english && n == 1 && i > 0 && w.capital && w.is(courtesy|assent|unknown) && !endsInColon(text[:w.Start]) {
				w.role = 0 // a title, such as the song Hello
			}
		}
		if w.is(source | work | locator) {
			if labels := countLabels(text, ws[i+n-1], ws[i+n:]); labels > 0 {
				w.role, n = w.role|numbered, n+labels
			}
		}
		w.End = ws[i+n-1].End
		out = append(out, w)
		i += n
	}
	return out, l
}

func endsInColon(text string) bool { return strings.HasSuffix(strings.TrimRight(text, " "), ":") }

// startsWithColon allows for the space that French puts first.
func startsWithColon(text string) bool {
	r := firstRune(strings.TrimLeft(text, " \u00a0\u202f"))
	return r == ':' || r == '：'
}

// phraseAt returns the roles and the length of the longest phrase that ws starts with.
func phraseAt(ws words, l language) (role, int) {
	for _, p := range ws[0].entry.phrases {
		if p.language == l && len(p.rest) < len(ws) &&
			slices.EqualFunc(p.rest, ws[1:1+len(p.rest)], func(e *entry, w word) bool { return w.entry == e && (!w.parted || w.Len() <= 2) }) {
			return p.role, 1 + len(p.rest)
		}
	}
	return ws[0].entry.roles[l], 1
}

// countLabels counts the words that number a source: "2" after "passage", "1, 2 and 3" after "passages".
func countLabels(text string, noun word, ws words) int {
	isLabel := func(i int) bool {
		return i < len(ws) && ws[i].is(figure) && isDigit(text[ws[i].Start]) && ws[i].Len() <= 6 &&
			(i+1 == len(ws) || ws[i+1].parted || rolesOf(ws[i+1].Of(text))&unit == 0)
	}
	if !isLabel(0) || ws[0].parted {
		return 0
	}
	plural := strings.ContainsRune("snp", rune(text[noun.End-1]))
	for n := 1; ; n++ {
		switch {
		case isLabel(n) && (plural || !ws[n].parted):
		case isLabel(n+1) && rolesOf(ws[n].Of(text))&(and|or) != 0:
			return n + 2
		default:
			return n
		}
	}
}

// contractions gives the word for what follows an apostrophe.
var contractions = map[string]string{"s": "is", "m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would", "t": "not"}

func scanWords(text string, ws words) words {
	v := known()
	parted, quoted := false, false
	for at := 0; at < len(text); {
		if text[at] == ' ' {
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		w := word{Span: span.Span{Start: at, End: at + size}, parted: parted}
		switch {
		case unicode.IsDigit(r):
			w.End, w.role = numberEnd(text, at), figure
		case unicode.IsLetter(r):
			w.End, w.capital = wordEnd(text, at), unicode.IsUpper(r)
			if !quoted {
				w.entry = v.lookUp(spelledOut(text, w.Span))
			}
		case r == '%' || unicode.Is(unicode.Sc, r):
			w.role = figure
		default:
			// What is quoted is talked about, not said.
			quoted = r == '“' && !quoted || r == '„' || r == '「' || r == '"' && !quoted && at > 0 && text[at-1] == ' ' || quoted && !strings.ContainsRune(`"”“」`, r)
			parted = parted || strings.ContainsRune(",;:()—…!?，；：（）、", r) || (r == '-' || r == '–') && at > 0 && text[at-1] == ' '
			// A sentence that starts in lower case is not split from the one before.
			parted = parted || r == '.' && strings.HasPrefix(text[at:], ". ") && len(ws) > 0 && !isAbbreviation(text, ws[len(ws)-1])
			at += size
			continue
		}
		if end := max(fileNameEnd(text, at, w.End), addressEnd(text, at)); end > 0 {
			w.End, w.entry, w.role = end, nil, work|numbered
		}
		ws, parted, at = append(ws, w), false, w.End
	}
	return ws
}

// isAbbreviation reports whether a word before a full stop may be one, as "p" and "Dr" are.
func isAbbreviation(text string, w word) bool {
	return w.Len() == 1 || w.Len() <= 4 && w.capital || w.entry != nil && rolesOf(w.Of(text))&(locator|citing) != 0
}

// spelledOut returns a word, or what it stands for if it is part of a contraction.
func spelledOut(text string, s span.Span) string {
	form, before, after := s.Of(text), text[:s.Start], text[s.End:]
	if len(form) <= 2 && (strings.HasSuffix(before, "'") || strings.HasSuffix(before, "’")) && contractions[form] != "" {
		if owner := lastWord(strings.TrimRight(before, "'’")); form == "s" && rolesOf(owner)&glue == 0 && !strings.EqualFold(owner, "let") {
			return "its" // a possessive
		}
		return contractions[form]
	}
	if (strings.HasPrefix(after, "'t") || strings.HasPrefix(after, "’t")) && len(form) > 2 && !strings.EqualFold(form, "can") {
		if strings.EqualFold(form, "won") {
			return "will"
		}
		return strings.TrimSuffix(form, "n")
	}
	return form
}

// wordEnd returns the end of the letters at text[at]. An ideograph is a word of its own.
func wordEnd(text string, at int) int {
	for end := at; end < len(text); {
		if isLetter(text[end]) {
			end++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[end:])
		switch {
		case r < utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsMark(r):
			return end
		case isIdeograph(r) && end == at:
			return end + size
		case isIdeograph(r):
			return end
		}
		end += size
	}
	return len(text)
}

func numberEnd(text string, at int) int {
	_, size := utf8.DecodeRuneInString(text[at:])
	at += size
	for at < len(text) && (isDigit(text[at]) || strings.IndexByte(".,:", text[at]) >= 0 && at+1 < len(text) && isDigit(text[at+1])) {
		at++
	}
	return at
}

// addressEnd returns the end of the web address at text[start], or 0.
func addressEnd(text string, start int) int {
	rest := text[start:]
	if rest[0] != 'h' && rest[0] != 'w' || !strings.HasPrefix(rest, "https://") && !strings.HasPrefix(rest, "http://") && !strings.HasPrefix(rest, "www.") {
		return 0
	}
	if end := strings.IndexFunc(rest, func(r rune) bool { return r <= ' ' || r >= utf8.RuneSelf || r == ')' || r == '>' }); end > 0 {
		rest = rest[:end]
	}
	return start + len(strings.TrimRight(rest, ".,;:!?"))
}

// fileNameEnd returns the end of the document's file name that starts with the word text[start:end], or 0.
func fileNameEnd(text string, start, end int) int {
	const longest = 120
	if end == len(text) || text[end] == ' ' {
		return 0
	}
	for end < len(text) && end-start < longest && (isLetter(text[end]) || isDigit(text[end]) || strings.IndexByte("-_./", text[end]) >= 0) {
		end++
	}
	name := strings.TrimRight(text[start:end], ".")
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && isDocumentExtension(name[dot+1:]) {
		return start + len(name)
	}
	return 0
}

func isDocumentExtension(extension string) bool {
	switch strings.ToLower(extension) {
	case "pdf", "md", "mdx", "txt", "doc", "docx", "html", "htm", "rst", "pptx", "xlsx", "csv":
		return true
	}
	return false
}

func isLetter(c byte) bool    { return (c|0x20)-'a' < 26 }
func isDigit(c byte) bool     { return c-'0' < 10 }
func isIdeograph(r rune) bool { return r >= 0x2e80 && unicode.Is(unicode.Han, r) }

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
