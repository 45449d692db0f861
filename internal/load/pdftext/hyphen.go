package pdftext

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/text/tokens"
)

const softHyphen = "\u00ad"

// hyphens tells a hyphen that only breaks a word at a line's end from one that
// belongs to the word. It goes first by how the document spells the word elsewhere.
type hyphens struct {
	words       map[string]bool // in lower case; also each two neighbours in a hyphenated word
	breaksWords bool            // the document seems to be set with hyphenation
}

func newHyphens(blocks []block) hyphens {
	h := hyphens{words: map[string]bool{}}
	var breaks [][2]string
	wraps := 0
	add := func(lines []line) {
		broken := false
		for i, l := range lines {
			words := strings.FieldsFunc(strings.ToLower(l.text), func(r rune) bool { return !isWordRune(r) })
			if broken && len(words) > 0 {
				words = words[1:]
			}
			broken = false
			if i+1 < len(lines) && lines[i+1].wrapped {
				wraps++
				var halves [2]string
				if halves, broken = brokenWord(l.text, lines[i+1].text); broken && len(words) > 0 {
					breaks, words = append(breaks, halves), words[:len(words)-1]
				}
			}
			for _, word := range words {
				h.learn(word)
			}
		}
	}
	for _, b := range blocks {
		add(b.lines)
		for _, r := range b.rows {
			for _, c := range r.cells {
				add(c.lines)
			}
		}
	}
	// A program that does not hyphenate ends few lines at a hyphen, and never within a word.
	const fewLines = 30
	h.breaksWords = len(breaks)*fewLines > wraps || slices.ContainsFunc(breaks, func(halves [2]string) bool {
		left, right := lastPart(halves[0]), firstPart(halves[1])
		return h.words[left+right] && !h.words[left+"-"+right] && !h.words[right]
	})
	return h
}

func (h hyphens) learn(word string) {
	parts := strings.Split(word, "-")
	for i, part := range parts {
		if h.words[part] = true; i > 0 {
			h.words[parts[i-1]+"-"+part] = true
		}
	}
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsMark(r) || unicode.IsDigit(r) || r == '-'
}

// brokenWord returns the word before a hyphen that ends a line, and the one that starts the next.
func brokenWord(text, next string) (halves [2]string, ok bool) {
	for _, hyphen := range []string{"-", "‐", softHyphen} {
		if rest, found := strings.CutSuffix(text, hyphen); found {
			halves[0] = rest[len(strings.TrimRightFunc(rest, isWordRune)):]
			halves[1] = next[:len(next)-len(strings.TrimLeftFunc(next, isWordRune))]
		}
	}
	return halves, halves[0] != "" && halves[1] != ""
}

func firstPart(word string) string {
	part, _, _ := strings.Cut(word, "-")
	return strings.ToLower(part)
}

func lastPart(word string) string { return strings.ToLower(word[strings.LastIndex(word, "-")+1:]) }

var conjunctions = strings.Fields("and or und oder bzw")

// belongs reports whether the hyphen between two halves is part of the word.
func (h hyphens) belongs(halves [2]string) bool {
	left, right := lastPart(halves[0]), firstPart(halves[1])
	end, _ := utf8.DecodeLastRuneInString(halves[0])
	start, _ := utf8.DecodeRuneInString(halves[1])
	acronym := unicode.IsUpper(end) && !isUpper(halves[1]) // "IPCC-Vorstand"
	switch {
	case !unicode.IsLetter(end) || !unicode.IsLetter(start), acronym, unicode.IsLower(end) && unicode.IsUpper(start):
		return true
	case h.words[left+"-"+right], utf8.RuneCountInString(left) == 1:
		return true
	case h.words[left+right], isCommonWord(left + right):
		return false
	case !h.breaksWords, left == "non":
		return true
	}
	const shortest = 4 // shorter words are syllables too
	compound := strings.Contains(halves[0]+halves[1], "-")
	return isCommonWord(left) && isCommonWord(right) && (compound || startsLower(halves[0]) && min(len(left), len(right)) >= shortest)
}

func isUpper(s string) bool { return s == strings.ToUpper(s) }

// isCommonWord uses a tokenizer's vocabulary as a dictionary, mostly of English.
func isCommonWord(word string) bool {
	const longest = 30
	return len(word) <= longest && tokens.Count(" "+word) == 1
}

// unwrap returns each line's text with what joins it to the next.
func (h hyphens) unwrap(lines []line) []string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		text := l.text
		if i+1 < len(lines) {
			text = h.ending(text, lines[i+1])
		}
		texts[i] = strings.ReplaceAll(text, softHyphen, "")
	}
	return texts
}

func (h hyphens) ending(text string, next line) string {
	if !next.wrapped {
		return text + "\n"
	}
	if strings.HasSuffix(strings.TrimSuffix(text, "-"), softHyphen) {
		return strings.TrimSuffix(text, "-")
	}
	end, size := utf8.DecodeLastRuneInString(text)
	start, _ := utf8.DecodeRuneInString(next.text)
	halves, broken := brokenWord(text, next.text)
	switch {
	case broken && slices.Contains(conjunctions, halves[1]) && !h.words[lastPart(halves[0])+halves[1]]: // "pre- and post-war"
		return text + " "
	case broken && !h.belongs(halves):
		return text[:len(text)-size]
	case broken, isUnspaced(end) || isUnspaced(start), strings.ContainsRune("-–—/", end) && !strings.HasSuffix(text[:len(text)-size], " "):
		return text
	}
	return text + " "
}
