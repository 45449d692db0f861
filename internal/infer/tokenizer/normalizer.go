package tokenizer

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"
)

// A normalizer rewrites valid UTF-8.
type normalizer func(text string) string

// parseNormalizer also adds to phrases each string that the normalizer looks for.
func parseNormalizer(node gjson.Result, phrases *[]string) (normalizer, error) {
	if node.Type == gjson.Null {
		return sequence(nil), nil
	}
	switch kind := node.Get("type").Str; kind {
	case "BertNormalizer":
		return parseBertNormalizer(node), nil
	case "Precompiled":
		return parseCharsMap(node.Get("precompiled_charsmap").Str)
	case "Replace":
		return parseReplace(node, phrases)
	case "Strip":
		return strip(node.Get("strip_left").Bool(), node.Get("strip_right").Bool()), nil
	case "Lowercase":
		return lowercase, nil
	case "NFC":
		return unicodeForm(norm.NFC), nil
	case "NFD":
		return unicodeForm(norm.NFD), nil
	case "NFKC":
		return unicodeForm(norm.NFKC), nil
	case "NFKD":
		return unicodeForm(norm.NFKD), nil
	case "Sequence":
		var steps []normalizer
		for _, item := range node.Get("normalizers").Array() {
			step, err := parseNormalizer(item, phrases)
			if err != nil {
				return nil, err
			}
			steps = append(steps, step)
		}
		return sequence(steps), nil
	default:
		return nil, unsupported("normalizer", kind,
			"BertNormalizer, Precompiled, Replace, Strip, Lowercase, NFC, NFD, NFKC, NFKD or a Sequence of them")
	}
}

func sequence(steps []normalizer) normalizer {
	return func(text string) string {
		for _, step := range steps {
			text = step(text)
		}
		return text
	}
}

func parseBertNormalizer(node gjson.Result) normalizer {
	var steps []normalizer
	if node.Get("clean_text").Bool() {
		steps = append(steps, cleanText)
	}
	if node.Get("handle_chinese_chars").Bool() {
		steps = append(steps, spaceIdeographs)
	}
	lower := node.Get("lowercase").Bool()
	if accents := node.Get("strip_accents"); accents.Bool() || accents.Type == gjson.Null && lower {
		steps = append(steps, unicodeForm(norm.NFD), dropNonspacingMarks)
	}
	if lower {
		steps = append(steps, lowercase)
	}
	return sequence(steps)
}

func cleanText(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			return ' '
		case r == unicode.ReplacementChar || isControl(r):
			return -1
		case unicode.IsSpace(r):
			return ' '
		}
		return r
	}, text)
}

// spaceIdeographs makes each Chinese character a word.
func spaceIdeographs(text string) string {
	if !strings.ContainsFunc(text, isIdeograph) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if isIdeograph(r) {
			b.WriteString(" " + string(r) + " ")
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func dropNonspacingMarks(text string) string {
	return strings.Map(func(r rune) rune {
		if isNonspacingMark(r) {
			return -1
		}
		return r
	}, text)
}

// lowercase maps each character by itself. İ is the only one that becomes two.
// Hugging Face also knows the few dozen rare capitals that are newer than Go's tables.
func lowercase(text string) string {
	return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307"))
}

func strip(left, right bool) normalizer {
	return func(text string) string {
		if left {
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
		}
		if right {
			text = strings.TrimRightFunc(text, unicode.IsSpace)
		}
		return text
	}
}

// spacePatterns gives in Go's syntax the patterns that converted sentencepiece models
// use. Others are refused, since one may mean something else to Go, or defeat cutAfter.
var spacePatterns = map[string]string{
	` {2,}`:           ` {2,}`, //nolint:gocritic // the space is the pattern
	`\s+`:             unicodeSpace + `+`,
	`\s{2,}|[\n\r\t]`: unicodeSpace + `{2,}|[\n\r\t]`,
}

const unicodeSpace = `[\t-\r\x{85}\pZ]`

func parseReplace(node gjson.Result, phrases *[]string) (normalizer, error) {
	content := strings.Clone(node.Get("content").Str)
	if old := strings.Clone(node.Get("pattern.String").Str); old != "" {
		*phrases = append(*phrases, old)
		return func(text string) string { return strings.ReplaceAll(text, old, content) }, nil
	}
	written := node.Get("pattern.Regex").Str
	pattern, ok := spacePatterns[written]
	if !ok {
		return nil, unsupported("Replace pattern", written, `a string, or a run of spaces such as " {2,}"`)
	}
	spaces := regexp.MustCompile(pattern)
	return func(text string) string { return spaces.ReplaceAllLiteralString(text, content) }, nil
}
