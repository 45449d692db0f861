package scripted

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"

	cohere "github.com/cohere-ai/cohere-go/v2"
)

// Cohere serves reranking, embeddings and chat.
var Cohere = Provider{
	Handler: requireHeader("Authorization", "Bearer "+key, routes(map[string]http.HandlerFunc{
		"POST /v2/rerank": decoded(cohereRerank),
		"POST /v2/embed":  decoded(cohereEmbed),
		"POST /v2/chat":   decoded(cohereChat),
	})),
	BaseURLs: map[string]string{"CO_API_URL": ""},
	Account:  map[string]string{"CO_API_KEY": key},
}

func cohereRerank(w http.ResponseWriter, _ *http.Request, req cohere.V2RerankRequest) {
	var results []*cohere.V2RerankResponseResultsItem
	for i, text := range req.Documents {
		score := (1 + dot(Vector(req.Query), Vector(text))) / 2
		results = append(results, &cohere.V2RerankResponseResultsItem{Index: i, RelevanceScore: score})
	}
	slices.SortFunc(results, func(a, b *cohere.V2RerankResponseResultsItem) int {
		return cmp.Compare(b.RelevanceScore, a.RelevanceScore)
	})
	writeJSON(w, &cohere.V2RerankResponse{
		Id: new("rerank-1"), Results: results,
		Meta: &cohere.ApiMeta{BilledUnits: &cohere.ApiMetaBilledUnits{SearchUnits: new(1.0)}},
	})
}

func cohereEmbed(w http.ResponseWriter, _ *http.Request, req cohere.V2EmbedRequest) {
	var vectors [][]float64
	for _, text := range req.Texts {
		vectors = append(vectors, Vector64(text))
	}
	writeJSON(w, &cohere.EmbedByTypeResponse{
		Id: "embed-1", Texts: req.Texts, Embeddings: &cohere.EmbedByTypeResponseEmbeddings{Float: vectors},
		Meta: &cohere.ApiMeta{BilledUnits: &cohere.ApiMetaBilledUnits{InputTokens: new(12.0)}},
	})
}

func cohereChat(w http.ResponseWriter, _ *http.Request, req struct{ Stream bool }) {
	usage := &cohere.Usage{
		BilledUnits: &cohere.UsageBilledUnits{InputTokens: new(12.0), OutputTokens: new(5.0)},
		Tokens:      &cohere.UsageTokens{InputTokens: new(210.0), OutputTokens: new(7.0)},
	}
	if !req.Stream {
		writeJSON(w, &cohere.V2ChatResponse{
			Id: "chat-1", FinishReason: cohere.ChatFinishReasonComplete, Usage: usage,
			Message: &cohere.AssistantMessageResponse{Content: []*cohere.AssistantMessageResponseContentItem{
				{Type: "text", Text: &cohere.ChatTextContent{Text: Answer}},
			}},
		})
		return
	}
	writeEvents(w, []json.RawMessage{
		jsonf(`{"type": "message-start", "id": "chat-1", "delta": {"message": {"role": "assistant"}}}`),
		jsonf(`{"type": "content-start", "index": 0, "delta": {"message": {"content": {"type": "text", "text": ""}}}}`),
		jsonf(`{"type": "content-delta", "index": 0, "delta": {"message": {"content": {"text": %q}}}}`, answerStart),
		jsonf(`{"type": "content-delta", "index": 0, "delta": {"message": {"content": {"text": %q}}}}`, answerEnd),
		jsonf(`{"type": "content-end", "index": 0}`),
		jsonf(`{"type": "message-end", "delta": {"finish_reason": "COMPLETE", "usage": %s}}`, marshal(usage)),
	})
	writeStream(w, "text/event-stream", "data: [DONE]\n\n")
}
