package quickstart

import (
	"context"
	_ "embed"
	"regexp"
	"strings"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/strategies"
)

// lore is what the stand-in "knows" of companies in general.
//
//go:embed testdata/company/lore.txt
var lore string

// standIn takes the place of a model, so that the quickstart needs no key. It
// quotes the retrieved chunks. But like a model, it falls back on what it knows
// when they say less about the question than that does, and so it hallucinates.
// It never sees an expected answer. For a real model, use rag.LLM.
type standIn struct{}

func (standIn) Generate(ctx context.Context, q rag.Query, chunks []strategies.Chunk) (string, error) {
	belief, err := rag.Extractive{}.Generate(ctx, q, []strategies.Chunk{{Text: lore}})
	if err != nil {
		return "", err
	}
	var retrieved []string
	for _, chunk := range chunks {
		retrieved = append(append(retrieved, chunk.Headings...), chunk.Text)
	}
	if sharedWords(q.Text, belief) > sharedWords(q.Text, strings.Join(retrieved, "\n")) {
		return belief, nil
	}
	return rag.Extractive{}.Generate(ctx, q, chunks)
}

// wordStart skips short words and endings, so that "salary" matches "salaries".
var wordStart = regexp.MustCompile(`(\pL{4,5})\pL*`)

func sharedWords(question, text string) (n int) {
	text = strings.ToLower(text)
	for _, word := range wordStart.FindAllStringSubmatch(strings.ToLower(question), -1) {
		if strings.Contains(text, word[1]) {
			n++
		}
	}
	return n
}
