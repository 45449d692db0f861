package chunktest

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/ragtest/ragtest/strategies"
)

// awkwardDocs returns the built-in texts, long enough to need several chunks.
func awkwardDocs(config Config) []strategies.Document {
	size := min(cmp.Or(config.Size, 1000), 100_000)
	if config.Tokenizer != nil {
		size *= 4
	}
	// fill repeats unit with a growing pad, so that cuts land at a new place in it each time.
	fill := func(unit, pad string) string {
		var b strings.Builder
		for i := range max(3, 4*size/utf8.RuneCountInString(unit)) {
			b.WriteString(strings.Repeat(pad, i%3) + unit)
		}
		return b.String()
	}
	texts := []struct{ id, text string }{
		{"empty", ""},
		{"only whitespace", " \t\r\n\u00a0\u3000\n"},
		{"one letter", "a"},
		{"one over the size", strings.Repeat("a", size+1)},
		{"prose", fill("The boat left late. Dr. Ibarra paid 4.75 for fruit, e.g. plums.\nIt rained all day!\n\n", "Oh. ")},
		{"repeated sentence", fill("Mind the gap.\n\n", "")},
		{"punctuation", fill("Wait... Really?! Yes; bow, stern, mast.\n\n. , ;\n\n", "!")},
		{"CRLF", fill("North pier\r\nopens at six.\r\n\r\n", "x")},
		{"blank runs", "  Top." + strings.Repeat(" ", 2*size) + "Middle." + strings.Repeat("\n", 2*size) + "End." + strings.Repeat(" \n", size)},
		{"no separators", fill("Qk9BVDEyMzQ1Njc4", "z")},
		{"long word in prose", "See https://example.com/" + fill("pier/", "") + " for times."},
		{"Chinese and Japanese", "B" + fill("渡轮每天早上七点出发，开往北岛。切符はどこで買えますか？", "𩸽")},
		{"Thai", fill("เรือข้ามฟากออกจากท่าน้ำทุกเช้าที่นี่", "ก")},
		{"Hindi", fill("नौका प्रतिदिन क्षेत्रीय द्वीप जाती है। ", "कि")},
		{"Arabic", fill("تُغَادِرُ العَبَّارَةُ صَبَاحًا، أَيْنَ التَّذَاكِرُ؟ \u0600١٢ ", "و")},
		{"decomposed Hangul", fill("\u1112\u1161\u11bc\u1100\u116e\u1107\u1162", "a")},
		{"emoji", fill("👩\u200d👩\u200d👧\u200d👦👋🏽1\ufe0f\u20e3", "a")},
		{"flags", "a" + fill("🇳🇴🇸🇪🇩🇰🇫🇮", "") + "b" + fill("🇮🇸", "")},
		{"combining marks", fill("cafe\u0301a\u0323\u0308 \u0301.\u0301", "o")},
		{"cluster over the size", "Start e" + strings.Repeat("\u0301", 2*size) + " end."},
		{"invalid UTF-8", fill("caf\xe9 \xff\xfe \xe2\x82 ok\x00\x7f\x80", "é") + "\xf0\x9f"},
		{"special tokens", fill("Logs end with <|endoftext|> or <|im_start|> or [CLS]. ", "a")},
		{"Markdown", "\ufeff---\ntitle: Fares\n---\n" + fill("# Fares\n\n| Route | Fare |\n| --- | --- |\n| North | 4.75 |\n\n```sh\n# pick\nferry go\n```\n\n> - item\n\n", "Text.\n\n")},
		{"unclosed fence", "# Booking\n\n```sh\n" + fill("ferry book north\n\n## Refunds\n", "x")},
	}
	docs := make([]strategies.Document, len(texts))
	for i, t := range texts {
		docs[i] = strategies.Document{ID: t.id, Text: t.text, Meta: map[string]string{"source": "chunktest"}}
	}
	return docs
}
