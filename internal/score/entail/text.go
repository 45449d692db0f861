package entail

import (
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

// Sizes, as [size] counts. A premise, a question and a sentence together stay
// under the models' 512 tokens, so that no end is cut off unread.
const (
	maxSentence = 500
	maxQuestion = 300
	maxPremise  = 700
)

// size counts characters, and three for each that takes about a token by itself.
func size(text string) int {
	n := 0
	for _, r := range text {
		n += sizeOf(r)
	}
	return n
}

func sizeOf(r rune) int {
	const firstIdeograph = 0x2e80
	if r >= firstIdeograph {
		return 3
	}
	return 1
}

// specialTokens keeps text from posing as the marks between a premise and a hypothesis.
var specialTokens = strings.NewReplacer("[SEP]", "SEP", "[CLS]", "CLS", "[PAD]", "PAD", "[MASK]", "MASK", "[UNK]", "UNK", "<s>", " ", "</s>", " ")

// plain returns text on one line, as the models are given it.
func plain(text string) string {
	return strings.Join(strings.Fields(specialTokens.Replace(strings.ToValidUTF8(text, " "))), " ")
}

var isoDate = regexp.MustCompile(`(^|[\s(|])(\d{4}-\d\d-\d\d)\b`)

// withDatesInWords rewrites 2025-03-04, whose month neither the model nor the word rules can read.
func withDatesInWords(text string) string {
	return isoDate.ReplaceAllStringFunc(text, func(found string) string {
		at := len(found) - len(time.DateOnly)
		if date, err := time.Parse(time.DateOnly, found[at:]); err == nil {
			return found[:at] + date.Format("January 2, 2006")
		}
		return found
	})
}

// pieces cuts a sentence that is too long, after a comma or the like where it can.
func pieces(text string) []string {
	var out []string
	for text != "" {
		n, end, clause, word := 0, len(text), 0, 0
		for i, r := range text {
			if n += sizeOf(r); n > maxSentence {
				end = i
				break
			}
			switch {
			case n < maxSentence/2:
			case r == ' ' && strings.IndexByte(",;:", text[i-1]) >= 0, strings.ContainsRune("，；、", r):
				clause = i + utf8.RuneLen(r)
			case r == ' ':
				word = i + 1
			}
		}
		switch {
		case end == len(text):
		case clause > 0:
			end = clause
		case word > 0:
			end = word
		}
		out, text = append(out, strings.TrimSpace(text[:end])), text[end:]
	}
	return out
}

// ended gives text a full stop if it has no final mark.
func ended(text string) string {
	if text == "" || isEnded(text) {
		return text
	}
	return text + "."
}

func isEnded(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, `"”')`))
	return last == ':' || unicode.Is(unicode.Sentence_Terminal, last)
}

// countWords counts an ideograph as half a word.
func countWords(text string) int {
	ideographs := (size(text) - utf8.RuneCountInString(text)) / 2
	return strings.Count(text, " ") + 1 + ideographs/2
}

func quote(text string) string {
	const longest = 160
	return `"` + safetext.Clip(strings.TrimSuffix(text, "."), longest) + `"`
}
