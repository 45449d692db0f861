package rag_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/strategies"
)

// scriptedAPI stands in for a provider, so that the examples run offline. In a
// test, use evaltest.OpenAI(t).
func scriptedAPI(body string) (api openai.ClientConfig, stop func()) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }))
	api = openai.DefaultConfig("")
	api.BaseURL = server.URL
	return api, server.Close
}

func ExampleLLM() {
	api, stop := scriptedAPI(`{"choices": [{"message": {"content": "At 22:15."}}]}`)
	defer stop()

	pipeline := &rag.Pipeline{
		Docs:     []strategies.Document{{ID: "timetable", Text: "The last ferry leaves at 22:15."}},
		Chunker:  strategies.Recursive{},
		Answerer: rag.LLM{API: api},
	}
	answer, err := pipeline.Answer(context.Background(), rag.Query{Text: "When is the last ferry?"})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(answer.Text)
	// Output: At 22:15.
}

func ExampleEmbedder() {
	api, stop := scriptedAPI(`{"data": [{"index": 0, "embedding": [0.6, 0.8]}]}`)
	defer stop()

	embedder := rag.Embedder{API: api, Model: "nomic-embed-text"} // adds the prefixes that nomic needs
	vector, err := embedder.EmbedQuery(context.Background(), "When is the last ferry?")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(vector)
	// Output: [0.6 0.8]
}
