package extractive

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/internal/text/markdown"
	"github.com/ragtest/ragtest/internal/text/span"
	"github.com/ragtest/ragtest/strategies"
)

// Documents knows, by a document's ID, what its readers never see: its front
// matter and its MDX imports. It is safe for concurrent use.
type Documents map[string]document

type document struct {
	text   string
	unseen func() []span.Span
}

// NewDocuments reads each document when it is first needed.
func NewDocuments(docs []strategies.Document) Documents {
	known := make(Documents, len(docs))
	for _, doc := range docs {
		known[doc.ID] = document{doc.Text, sync.OnceValue(func() []span.Span {
			unseen := statements(doc.ID, doc.Text)
			if front := markdown.FrontMatterOf(doc.Text); !front.Unclosed && !isYAMLFile(doc.ID) {
				unseen = append(unseen, span.Span{End: front.End})
			}
			return span.Union(unseen)
		})}
	}
	return known
}

// quotable returns the stretches of chunks that readers see, and the rank of each one's chunk.
func (d Documents) quotable(chunks []strategies.Chunk) (parts []strategies.Chunk, ranks []int) {
	for rank, c := range chunks {
		var seen []span.Span
		if doc, ok := d[c.Doc]; ok && 0 <= c.Start && c.Start < c.End && c.End <= len(doc.text) && doc.text[c.Start:c.End] == c.Text {
			for _, s := range (span.Span{Start: c.Start, End: c.End}).Minus(doc.unseen()) {
				seen = append(seen, s.Shift(-c.Start))
			}
		} else {
			seen = span.Span{End: len(c.Text)}.Minus(unseenIn(c))
		}
		for _, s := range seen {
			part := c
			// The title is the heading that readers see in place of the front matter.
			if part.Text = s.Of(c.Text); s.Start > 0 && len(c.Headings) == 0 {
				part.Headings = []string{c.Meta["title"]}
			}
			parts, ranks = append(parts, part), append(ranks, rank)
		}
	}
	return parts, ranks
}

func statements(id, text string) []span.Span {
	return markdown.Statements(text, strings.HasSuffix(strings.ToLower(id), ".mdx"))
}

// isYAMLFile tells a file in which lines of dashes part the documents.
func isYAMLFile(id string) bool {
	return strings.HasSuffix(id, ".yaml") || strings.HasSuffix(id, ".yml")
}

// What is left of an import that the start or the end of a chunk cuts.
var (
	importEnd   = regexp.MustCompile(`^(?:[\w$,{\s]*\}|[\w$]*)\s*\bfrom ['"][@.][^'"\n]*['"];?[ \t]*(?:\n|$)`)
	importStart = regexp.MustCompile(`(?m)^import (?:\{[\w$,\s]*\}?|[A-Z]\w*)(?: from(?: ['"][^'"\n]*)?)?\s*\z`)
)

// unseenIn goes by a chunk alone, which may begin or end anywhere.
func unseenIn(c strategies.Chunk) []span.Span {
	unseen := statements(c.Doc, c.Text)
	for _, cut := range []*regexp.Regexp{importEnd, importStart} {
		if at := cut.FindStringIndex(c.Text); at != nil && !strings.Contains(c.Text, "```") {
			unseen = append(unseen, span.Span{Start: at[0], End: at[1]})
		}
	}
	switch front := markdown.FrontMatterOf(c.Text); {
	case isYAMLFile(c.Doc):
	case front.End > 0 && c.Start == 0:
		unseen = append(unseen, span.Span{End: front.End})
	case c.Start > 0 || c.End == 0:
		unseen = append(unseen, span.Span{End: frontMatterRestLen(c)})
	}
	return span.Union(unseen)
}

// pageKeys mark front matter where a chunk has no Meta to compare it with.
var pageKeys = []string{"title", "linkTitle", "description", "slug", "tags", "keywords", "date", "draft", "weight", "layout", "aliases", "sidebar_label", "sidebar_position"}

// frontMatterRestLen returns the length of the front matter that a chunk begins in, or 0.
func frontMatterRestLen(c strategies.Chunk) (n int) {
	var hasMetaKey, hasPageKey bool
	inMeta := true // all the lines so far
	for raw := range strings.Lines(c.Text) {
		line := strings.TrimRight(raw, " \t\r\n")
		key := markdown.FieldKey(line)
		switch {
		case line == "---" || line == "+++":
			// Dashes under a line that is in Meta may also make a heading of the title.
			if hasMetaKey || hasPageKey || inMeta && n > 0 && strings.TrimSpace(c.Text[:n]) != c.Meta["title"] {
				return n + len(raw)
			}
			return 0
		case key != "" && line[0] != ' ':
			hasMetaKey = hasMetaKey || c.Meta[key] != "" && metaHolds(c.Meta, line[strings.IndexAny(line, ":=")+1:])
			hasPageKey = hasPageKey || slices.Contains(pageKeys, key)
		case n > 0 && !markdown.ContinuesField(line):
			return 0
		}
		n, inMeta = n+len(raw), inMeta && metaHolds(c.Meta, line)
	}
	if hasMetaKey {
		return n
	}
	return 0
}

// metaHolds reports whether a value has the start of text, whichever way it was quoted or listed.
func metaHolds(meta map[string]string, text string) bool {
	text, _, _ = strings.Cut(strings.Trim(text, " \t\"'[]->|"), ",")
	for _, value := range meta {
		if strings.Contains(value, strings.Trim(text, `"'`)) {
			return true
		}
	}
	return false
}
