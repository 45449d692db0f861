package citation

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/score/answer"
)

// occurrences yields the contexts' text before and after each place where they hold some text, in lower case.
func (r *retrieval) occurrences(text string) iter.Seq2[string, string] {
	all, text := r.text(), strings.ToLower(text)
	return func(yield func(before, after string) bool) {
		for at := 0; text != ""; at += len(text) {
			i := strings.Index(all[at:], text)
			if at += i; i < 0 || !yield(all[:at], all[at+len(text):]) {
				return
			}
		}
	}
}

// mentions reports whether a context holds a name, and not as part of a longer one.
func (r *retrieval) mentions(name string) bool {
	for before, after := range r.occurrences(name) {
		last, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		if !isNameRune(last) && !isNameRune(next) {
			return true
		}
	}
	return false
}

func isNameRune(r rune) bool {
	return r == '-' || r == '_' || unicode.IsDigit(r) || unicode.IsLower(r)
}

// copies reports whether a citation came with the words around it from a context, as Wikipedia's "[23]" does.
func (r *retrieval) copies(c answer.Citation) bool {
	const (
		nearWords = 6  // of the context's, one of which must come last before the citation in the answer
		sameAfter = 12 // bytes that must follow it in both, otherwise
	)
	for before, after := range r.occurrences(c.Text) {
		if (before == "" || strings.HasSuffix(before, "\n")) && r.allNumbered() {
			continue // it is the context's label
		}
		own := lastWords(c.Before, 1)
		if len(own) == 1 && slices.Contains(lastWords(before, nearWords), own[0]) {
			return true
		}
		if next := c.After[:min(len(c.After), sameAfter)]; (len(next) == sameAfter || len(own) == 0 && next != "") && strings.EqualFold(next, after[:min(len(after), len(next))]) {
			return true
		}
	}
	return false
}

// lastWords returns up to n words from the end of text, in lower case. Numbers, which may be other marks, are left out.
func lastWords(text string, n int) []string {
	const window = 120 // bytes
	words := strings.FieldsFunc(strings.ToLower(text[max(0, len(text)-window):]), func(r rune) bool { return !unicode.IsLetter(r) })
	return words[max(0, len(words)-n):]
}
