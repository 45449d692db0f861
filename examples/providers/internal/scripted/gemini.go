package scripted

import (
	"net/http"
	"strings"

	"google.golang.org/genai"
)

const location = "europe-west4"

// Gemini serves generation and embeddings.
var Gemini = Provider{
	Handler: requireHeader("X-Goog-Api-Key", key, routes(map[string]http.HandlerFunc{
		"POST /v1/models/{call}": decoded(geminiModel),
	})),
	BaseURLs: map[string]string{"GOOGLE_GEMINI_BASE_URL": ""},
	Account:  map[string]string{"GEMINI_API_KEY": key},
}

// Vertex serves Gemini's models under a project and a location.
var Vertex = Provider{
	Handler: requireHeader("Authorization", "Bearer "+key, routes(map[string]http.HandlerFunc{
		"POST /v1beta1/projects/" + project + "/locations/" + location + "/publishers/google/models/{call}": decoded(geminiModel),
	})),
	BaseURLs: map[string]string{"GOOGLE_VERTEX_BASE_URL": ""},
	Account: map[string]string{
		"GOOGLE_OAUTH_ACCESS_TOKEN": key, "GOOGLE_CLOUD_PROJECT": project, "GOOGLE_CLOUD_LOCATION": location,
	},
}

type geminiRequest struct {
	Requests []struct{ Content genai.Content } // batchEmbedContents
	Content  genai.Content                     // embedContent
}

func geminiModel(w http.ResponseWriter, r *http.Request, req geminiRequest) {
	model, method, _ := strings.Cut(r.PathValue("call"), ":")
	switch method {
	case "generateContent":
		writeJSON(w, geminiReply(model, Answer, genai.FinishReasonStop, 5))
	case "streamGenerateContent":
		writeStream(w, "text/event-stream",
			"data: "+marshal(geminiReply(model, answerStart, "", 3))+"\r\n\r\n",
			"data: "+marshal(geminiReply(model, answerEnd, genai.FinishReasonStop, 5))+"\r\n\r\n")
	case "batchEmbedContents":
		var reply genai.EmbedContentResponse
		for _, one := range req.Requests {
			reply.Embeddings = append(reply.Embeddings, &genai.ContentEmbedding{Values: Vector(one.Content.Parts[0].Text)})
		}
		writeJSON(w, reply)
	case "embedContent":
		writeJSON(w, jsonf(`{"embedding": {"values": %s}, "usageMetadata": {"promptTokenCount": 12}}`, marshal(Vector(req.Content.Parts[0].Text))))
	default:
		http.NotFound(w, r)
	}
}

func geminiReply(model, text string, finish genai.FinishReason, tokensSoFar int32) *genai.GenerateContentResponse {
	return &genai.GenerateContentResponse{
		ResponseID:   "reply-1",
		ModelVersion: model,
		Candidates:   []*genai.Candidate{{Content: genai.NewContentFromText(text, genai.RoleModel), FinishReason: finish}},
		UsageMetadata: &genai.GenerateContentResponseUsageMetadata{
			PromptTokenCount: 12, CandidatesTokenCount: tokensSoFar, TotalTokenCount: 12 + tokensSoFar,
		},
	}
}
