package rag_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/ragtest/ragtest/evaltest/rag"
)

// durations stands in for a reranking model. It knows that "how long" asks for days.
type durations struct{}

func (durations) Score(_ context.Context, query string, texts []string) ([]float64, error) {
	scores := make([]float64, len(texts))
	for i, text := range texts {
		if strings.HasPrefix(query, "How long") && strings.Contains(text, " days") {
			scores[i] = 1
		}
	}
	return scores, nil
}

func ExampleRerank() {
	q := rag.Query{Text: "How long until the postage for my parcel is refunded?"}
	for _, retriever := range []rag.Retriever{rag.BM25{}, rag.Rerank{Scorer: durations{}}} {
		p := &rag.Pipeline{Docs: shopDocs, Retriever: retriever}
		found, err := p.Search(context.Background(), q, 1)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%T: %s\n", retriever, found[0].Doc)
	}
	// Output:
	// rag.BM25: shipping.md
	// rag.Rerank: refunds.md
}
