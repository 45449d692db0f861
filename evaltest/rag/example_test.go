package rag_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/strategies"
)

var shopDocs = []strategies.Document{
	{ID: "refunds.md", Text: "Send the item back within a month. A refund takes five working days."},
	{ID: "shipping.md", Text: "Parcels leave our warehouse every weekday. Postage is free."},
}

func ExamplePipeline() {
	ctx := context.Background()
	p := &rag.Pipeline{Docs: shopDocs, Chunker: strategies.Recursive{Size: 500}}
	answer, err := p.Answer(ctx, rag.Query{Text: "How long do refunds take?"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Contexts[0].Doc, answer.Text)
	// Output: refunds.md A refund takes five working days.
}

// topics stands in for an embedding model. Its two dimensions are money and post.
type topics struct{}

func (topics) Embed(_ context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		count := func(a, b string) float32 { return float32(strings.Count(text, a) + strings.Count(text, b)) }
		vectors[i] = []float32{count("refund", "money"), count("Parcels", "delivery")}
	}
	return vectors, nil
}

func ExampleVector() {
	p := &rag.Pipeline{Docs: shopDocs, Retriever: rag.Vector{Embedder: topics{}}}
	found, err := p.Search(context.Background(), rag.Query{Text: "When is delivery?"}, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(found[0].Doc)
	// Output: shipping.md
}

func ExampleHybrid() {
	var embedder topics
	p := &rag.Pipeline{
		Docs:      shopDocs,
		Retriever: rag.Hybrid{Retrievers: []rag.Retriever{rag.BM25{}, rag.Vector{Embedder: embedder}}},
	}
	found, err := p.Search(context.Background(), rag.Query{Text: "Do I get my money back?"}, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(found[0].Doc)
	// Output: refunds.md
}
