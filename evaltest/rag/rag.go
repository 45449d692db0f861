// Package rag is a reference pipeline: it chunks documents, retrieves the best
// chunks for a question and answers from them.
//
//	p := &rag.Pipeline{Docs: docs, Chunker: strategies.Recursive{Size: 500}}
//	answer, err := p.Answer(ctx, rag.Query{Text: "How long do refunds take?"})
//
// By default it needs no model: [BM25] retrieves, in any language, and
// [Extractive] quotes the sentences that answer. [Vector] retrieves by
// embeddings, [Hybrid] merges several retrievers, and [Rerank] reorders the best
// chunks of one. Implement [Retriever] or [Answerer] to put a part of your own
// system in their place.
//
// Every built-in part reads [Query.History], so that "And on weekends?" is taken
// as meant. Your own get the Query as it was given.
package rag

import (
	"context"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

// Query is a question put to a system. It never holds the expected answer.
type Query struct {
	ID   string
	Text string
	Meta map[string]string

	History []Turn // the turns before Text, oldest first
}

// Turn is one earlier message of a conversation.
type Turn = golden.Turn

// Answer is a system's reply and the chunks it retrieved, best first.
type Answer struct {
	Text     string
	Contexts []strategies.Chunk
}

// Retriever builds an [Index] over chunks.
type Retriever interface {
	Index(context.Context, []strategies.Chunk) (Index, error)
}

// Index finds the k best chunks for a query, best first. It must be safe for
// concurrent use.
type Index interface {
	Search(ctx context.Context, q Query, k int) ([]strategies.Chunk, error)
}

// Answerer writes an answer from retrieved chunks. It must be safe for
// concurrent use.
type Answerer interface {
	Generate(context.Context, Query, []strategies.Chunk) (string, error)
}
