// Package phrase looks for exact phrases in an answer.
//
// A phrase is matched as it is written, also inside a word, apart from what a
// reader does not see as a difference: the kind and amount of white space, the
// shape of an apostrophe or a quotation mark, Unicode composition, HTML entities,
// JSON's escapes, and Markdown's marks for emphasis, code and links.
package phrase

import (
	"encoding/json"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/ragtest/ragtest/internal/provider/client"
)

// Check returns the required phrases that the answer lacks, and the forbidden
// ones that it has. Where in doubt it is strict: a required number must not be
// part of a longer one, and a forbidden phrase with no capitals is found in any case.
// A model's thinking cannot supply a required phrase, but can hold a forbidden one.
// A space at either end of a phrase stands for the edge of a word.
func Check(answer string, required, forbidden []string) (missing, present []string) {
	thought, closed := client.ThoughtBlock(strings.TrimSpace(answer))
	spellings := spellingsOf(answer)
	stated := spellings
	if closed {
		stated = spellingsOf(strings.TrimSpace(answer)[thought:])
	}
	for _, p := range required {
		if !anyContains(stated, p, true) {
			missing = append(missing, p)
		}
	}
	for _, text := range spellings {
		spellings = append(spellings, strings.ToLower(text))
	}
	for _, p := range forbidden {
		if anyContains(spellings, p, false) {
			present = append(present, p)
		}
	}
	return missing, present
}

func anyContains(spellings []string, phrase string, wholeNumbers bool) bool {
	phrase = plain(phrase)
	return slices.ContainsFunc(spellings, func(text string) bool { return contains(text, phrase, wholeNumbers) })
}

// spellingsOf returns a text as written, without its bold and code marks, and as a chat window shows it.
// The second keeps a lone star, which may be part of a command.
func spellingsOf(text string) []string {
	bare := markup.Replace(jsonStrings(text))
	shown := emphasisPattern.ReplaceAllString(linkPattern.ReplaceAllString(bare, "$1"), "$1$2")
	return slices.Compact([]string{plain(text), plain(bare), plain(html.UnescapeString(shown))})
}

// jsonStrings returns the strings of a JSON reply without their escapes, and any other text as it is.
func jsonStrings(text string) string {
	if !strings.Contains(text, `\`) || !json.Valid([]byte(text)) {
		return text
	}
	var b strings.Builder
	decoder := json.NewDecoder(strings.NewReader(text))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		fmt.Fprint(&b, token, "\x00") // no phrase runs from one string into the next
	}
	return b.String()
}

var (
	linkPattern     = regexp.MustCompile(`\[([^\[\]]+)\]\([^()\s]+\)`)
	emphasisPattern = regexp.MustCompile(`\B\*([^*\s](?:[^*\n]*[^*\s])?)\*\B|\b_+([^_\n]+)_+\b`)

	markup    = strings.NewReplacer("**", "", "`", "", `\_`, "_", `\*`, "*")
	invisible = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "\u2011", "-", "\u00ad", "", "\u200b", "")
)

func plain(text string) string {
	var b strings.Builder
	afterSpace := false
	for _, r := range invisible.Replace(norm.NFC.String(text)) {
		space := unicode.IsSpace(r)
		if !space {
			b.WriteRune(r)
		} else if !afterSpace {
			b.WriteByte(' ')
		}
		afterSpace = space
	}
	return b.String()
}

// contains, with wholeNumbers, finds "14 days" in neither "114 days" nor "0.14 days", and "$5" not in "$5.50".
func contains(text, phrase string, wholeNumbers bool) bool {
	wordStart, wordEnd := strings.HasPrefix(phrase, " "), strings.HasSuffix(phrase, " ")
	phrase = strings.Trim(phrase, " ")
	for from := 0; phrase != ""; from++ {
		i := strings.Index(text[from:], phrase)
		if i < 0 {
			break
		}
		from += i
		end := from + len(phrase)
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[end:])
		inWord := wordStart && isAlphanumeric(before) || wordEnd && isAlphanumeric(after)
		inNumber := numberGoesOn(text, from, -1) || numberGoesOn(text, end-1, 1)
		if !inWord && (!wholeNumbers || !inNumber) {
			return true
		}
	}
	return false
}

// numberGoesOn reports whether the digit at i has another a step away, or two with a separator between.
func numberGoesOn(text string, i, step int) bool {
	is := func(i int, chars string) bool {
		return 0 <= i && i < len(text) && strings.IndexByte(chars, text[i]) >= 0
	}
	const digits = "0123456789"
	return is(i, digits) && (is(i+step, digits) || is(i+step, ".,") && is(i+2*step, digits))
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
