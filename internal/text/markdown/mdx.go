package markdown

import (
	"regexp"
	"strings"

	"github.com/ragtest/ragtest/internal/text/span"
)

var (
	// An import that binds no name must name a file, unlike Go's.
	importPattern = regexp.MustCompile(`^import\s*(?:[\w$*,{}\s]+\bfrom\s*['"][^'"\n]+|['"](?:[.@][^'"\n]+|[^'"\n]+\.(?:s?css|m?js)))['"]` +
		`(?: *(?:with|assert) *\{[^}\n]*\})?;?[ \t\r]*(?://.*)?(?:\n|$)`)
	exportPattern = regexp.MustCompile(`^export +(?:(?:const|let|var) +(?:[\w$]+ *=|[{[])|(?:async +)?function\b|class +\w+.*\{|default +(?:function\b|\(|[\w$]+(?:;|\(|\n|$))|\{|\* +(?:from|as))`)
)

// longestImport bounds the search for the end of an import, in bytes.
const longestImport = 2000

// ImportLen returns the length of the MDX import that text starts with, or 0.
func ImportLen(text string) int {
	if !strings.HasPrefix(text, "import") {
		return 0
	}
	return len(importPattern.FindString(text[:min(len(text), longestImport)]))
}

// ExportLen returns the length of the MDX export that text starts with, or 0.
// It lasts until a paragraph that neither is indented nor closes a bracket.
func ExportLen(text string) (n int) {
	if !strings.HasPrefix(text, "export") || !exportPattern.MatchString(text[:min(len(text), longestImport)]) {
		return 0
	}
	afterBlank := false
	for line := range strings.Lines(text) {
		if afterBlank && !strings.ContainsRune(" \t\r\n})]", rune(line[0])) {
			break
		}
		n, afterBlank = n+len(line), strings.TrimSpace(line) == ""
	}
	return n
}

// Statements returns the MDX imports of text, and if asked its exports. Those in
// a code block are examples, and are not among them.
func Statements(text string, exports bool) (found []span.Span) {
	var blocks []span.Span // those not yet passed
	parsed := false
	for at := 0; at < len(text); {
		n := ImportLen(text[at:])
		if n == 0 && exports {
			n = ExportLen(text[at:])
		}
		if n > 0 && !parsed {
			blocks, parsed = Of(text).Unbroken, true
		}
		for len(blocks) > 0 && blocks[0].End <= at {
			blocks = blocks[1:]
		}
		// Docusaurus runs what is in an mdx-code-block.
		if n > 0 && (len(blocks) == 0 || at < blocks[0].Start || strings.HasPrefix(blocks[0].Of(text), "```mdx-code-block")) {
			found = append(found, span.Span{Start: at, End: at + n})
		} else {
			line, _, _ := strings.Cut(text[at:], "\n")
			n = len(line) + 1
		}
		at += n
	}
	return found
}
