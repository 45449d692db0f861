// Package helpdesk gates a help bot on all that a golden pair can expect:
// several right answers, refusals, conversations, sources and exact phrases.
// It needs no key.
package helpdesk

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/strategies"
)

// newBot stands in for a RAG system. It retrieves topK sections of the manual.
func newBot(manual []strategies.Document, topK int) *rag.Pipeline {
	return &rag.Pipeline{Docs: manual, Chunker: strategies.Markdown{Size: 200}, Answerer: writer{}, TopK: topK}
}

// writer quotes the manual and cites the section, or declines.
type writer struct{}

func (writer) Generate(ctx context.Context, q rag.Query, sections []strategies.Chunk) (string, error) {
	quote, err := rag.Extractive{}.Generate(ctx, q, sections)
	for i, section := range sections {
		if strings.Contains(section.Text, quote) && covers(section.Text, q.Text) {
			return fmt.Sprintf("%s [%d]", quote, i+1), err
		}
	}
	return "Sorry, the manual does not say anything about that.", err
}

var longWord = regexp.MustCompile(`\pL{4,}`)

// covers reports whether a text has at least half of the question's long words.
func covers(text, question string) bool {
	words, found := longWord.FindAllString(strings.ToLower(question), -1), 0
	for _, word := range words {
		if strings.Contains(strings.ToLower(text), word) {
			found++
		}
	}
	return 2*found >= len(words)
}
