package neural_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/neural"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/strategies"
)

// These examples download models, so go test only compiles them.

func ExampleJudge() {
	verdict, err := neural.Judge{}.Judge(context.Background(), judge.Sample{
		Question:  "Do I pay for delivery?",
		Contexts:  []string{"Orders over $80 ship free."},
		Generated: "Not if you spend more than $80 [1]. Happy shopping!",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(verdict.Hallucination, verdict.Reasoning)
}

func Example_retrieval() {
	vector := rag.Vector{Embedder: neural.Embedder{}}
	hybrid := rag.Hybrid{Retrievers: []rag.Retriever{rag.BM25{}, vector}}
	reranked := rag.Rerank{Scorer: neural.Reranker{}}
	semantic := strategies.Semantic{Embedder: neural.Embedder{}}

	docs := []strategies.Document{{ID: "returns.md", Text: "Refunds take five days. They go to the card that paid."}}
	for _, retriever := range []rag.Retriever{vector, hybrid, reranked} {
		pipeline := &rag.Pipeline{Docs: docs, Chunker: semantic, Retriever: retriever}
		answer, err := pipeline.Answer(context.Background(), rag.Query{Text: "How long do refunds take?"})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(answer.Text)
	}
}
