// Package rag is a reference pipeline: it chunks documents, retrieves the best
// chunks for a question and answers from them.
//
//	p := &rag.Pipeline{Docs: docs, Chunker: strategies.Recursive{Size: 500}}
//	answer, err := p.Answer(ctx, rag.Query{Text: "How long do refunds take?"})
//
// By default it needs no model: [BM25] retrieves, in any language, and
// [Extractive] quotes the sentences that answer. [Vector] retrieves by
// embeddings and [Hybrid] merges several retrievers. Implement [Retriever] or
// [Answerer] to put a part of your own system in their place.
package rag
