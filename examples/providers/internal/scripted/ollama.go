package scripted

import (
	"net/http"
	"time"

	"github.com/ollama/ollama/api"
)

// Ollama serves its own API and OpenAI's embeddings, and needs no key.
var Ollama = Provider{
	Handler: routes(map[string]http.HandlerFunc{
		"POST /api/chat":       decoded(ollamaChat),
		"POST /api/generate":   decoded(ollamaGenerate),
		"POST /api/embed":      decoded(ollamaEmbed),
		"POST /api/embeddings": decoded(ollamaEmbedding),
		"POST /v1/embeddings":  decoded(openAIEmbeddings),
	}),
	BaseURLs: map[string]string{"OLLAMA_HOST": "", "OPENAI_BASE_URL": "/v1"},
}

type ollamaRequest struct {
	Model, Prompt string
	Input         texts
	Stream        *bool
}

func ollamaChat(w http.ResponseWriter, _ *http.Request, req ollamaRequest) {
	writeOllama(w, req, func(text, doneReason string, metrics api.Metrics) api.ChatResponse {
		return api.ChatResponse{
			Model: req.Model, CreatedAt: time.Now(), Message: api.Message{Role: "assistant", Content: text},
			Done: doneReason != "", DoneReason: doneReason, Metrics: metrics,
		}
	})
}

func ollamaGenerate(w http.ResponseWriter, _ *http.Request, req ollamaRequest) {
	writeOllama(w, req, func(text, doneReason string, metrics api.Metrics) api.GenerateResponse {
		return api.GenerateResponse{
			Model: req.Model, CreatedAt: time.Now(), Response: text,
			Done: doneReason != "", DoneReason: doneReason, Metrics: metrics,
		}
	})
}

// writeOllama streams the answer, unless the request says not to.
func writeOllama[Reply any](w http.ResponseWriter, req ollamaRequest, reply func(text, doneReason string, metrics api.Metrics) Reply) {
	metrics := api.Metrics{PromptEvalCount: 12, EvalCount: 5, TotalDuration: time.Second}
	if req.Stream != nil && !*req.Stream {
		writeJSON(w, reply(Answer, "stop", metrics))
		return
	}
	writeStream(w, "application/x-ndjson",
		marshal(reply(answerStart, "", api.Metrics{}))+"\n",
		marshal(reply(answerEnd, "", api.Metrics{}))+"\n",
		marshal(reply("", "stop", metrics))+"\n")
}

func ollamaEmbed(w http.ResponseWriter, _ *http.Request, req ollamaRequest) {
	reply := api.EmbedResponse{Model: req.Model, PromptEvalCount: 12, TotalDuration: time.Second}
	for _, text := range req.Input {
		reply.Embeddings = append(reply.Embeddings, Vector(text))
	}
	writeJSON(w, reply)
}

func ollamaEmbedding(w http.ResponseWriter, _ *http.Request, req ollamaRequest) {
	writeJSON(w, api.EmbeddingResponse{Embedding: Vector64(req.Prompt)})
}
