package api

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

const (
	geminiStream Operation = "gemini/stream"
	geminiList   Operation = "gemini/stream-list" // without alt=sse, the events come as one JSON list
)

// gemini is Google's own API, and Vertex.
var gemini = provider{
	hosts: []string{
		"generativelanguage.googleapis.com", "aiplatform.googleapis.com", "*-aiplatform.googleapis.com", "aiplatform.*.rep.googleapis.com",
	},
	keyFields: []string{"key", "x-goog-api-key"},
	location: sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`("(?:model|modelVersion|cachedContent|cached_content|datastore|engine|ragCorpus|rag_corpus|` +
			`documentName|promptTemplateName|responseTemplateName)"\s*:\s*")projects/[^/"]+/locations/[^/"]+/`)
	}),
	routes: []route{
		{op: "gemini/generate", ending: ":generateContent", modelIn: geminiModel, read: readGemini},
		{op: geminiStream, ending: ":streamGenerateContent", modelIn: geminiModel, read: readGemini},
		{op: geminiList, ending: ":streamGenerateContent", modelIn: geminiModel, read: readGemini},
		{op: "gemini/embed", ending: ":embedContent", task: Embed, modelIn: geminiModel, read: readGeminiEmbed},
		{op: "gemini/embed-batch", ending: ":batchEmbedContents", task: Embed, modelIn: geminiModel, read: readGeminiEmbed, batch: geminiBatch},
		{op: "gemini/interactions", ending: "/interactions", fits: fitsInteraction, read: readInteraction, commonPath: true, stateful: true},
		{op: "vertex/predict", ending: ":predict", task: Embed, modelIn: publishedModel, read: readGeminiEmbed, batch: vertexBatch},
		{op: "vertex/raw-predict", ending: ":rawPredict", modelIn: publishedModel, anyReply: true},
		{op: "vertex/raw-stream", ending: ":streamRawPredict", modelIn: publishedModel, anyReply: true},
	},
	limitFields:  []string{"generationConfig.maxOutputTokens", "generation_config.max_output_tokens"},
	choiceFields: []string{"generationConfig.candidateCount"},
	stops:        map[string]Stop{"safety": Refused, "recitation": Refused, "prohibited_content": Refused, "blocklist": Refused, "spii": Refused, "budget_exceeded": Cut},
	classify: func(f *Failure, _ Operation) cause {
		if f.says("cachedcontent not found") {
			return thisRequest
		}
		return badKey.when(f.Status == http.StatusBadRequest && f.says("api key not valid", "valid api key", "api key expired"))
	},
	// Google has retired it, but a gateway may still bill under the name.
	prices: Prices{"gemini-2.5-flash": {Input: 0.30, Cached: 0.03, CacheWrite: 0.30, Output: 2.50}},
}

// geminiModel keeps the collection of a tuned model, whose name is the user's own.
func geminiModel(path string) string {
	parts := strings.Split(path, "/")
	switch last := len(parts) - 1; {
	case last < 1:
	case parts[last-1] == "models":
		return parts[last]
	case parts[last-1] == "tunedModels", parts[last-1] == "endpoints":
		return parts[last-1] + "/" + parts[last]
	}
	return ""
}

// publishedModel leaves out the user's own deployments: any service can be served under :predict.
func publishedModel(path string) string {
	if model := geminiModel(path); strings.Contains(path, "/publishers/") && model != "count-tokens" {
		return model
	}
	return ""
}

func readGemini(s *summary, event gjson.Result) {
	if reason := event.Get("promptFeedback.blockReason"); reason.Str != "" || reason.Num != 0 {
		s.end("safety")
	}
	for _, candidate := range event.Get("candidates").Array() {
		s.recognised = true
		for _, part := range candidate.Get("content.parts").Array() {
			if !part.Get("thought").Bool() {
				s.write(part.Get("text"))
			}
			s.callsTool = s.callsTool || part.Get("functionCall").Exists()
		}
		reason := geminiFinishReason(candidate.Get("finishReason"))
		s.end(reason)
		switch {
		case reason == "", reason == "STOP", reason == "MAX_TOKENS", reason == "CONTINUATION", reason == "FINISH_REASON_UNSPECIFIED":
		case strings.HasPrefix(reason, "MALFORMED_"), strings.Contains(reason, "TOOL_CALL"):
			s.stop = "error"
		default: // Google adds reasons for a block all the time
			s.refused = true
		}
	}
	s.model = cmp.Or(s.model, event.Get("modelVersion").Str)
	counts := event.Get("usageMetadata")
	s.tokens.raise(Tokens{
		Input:  sum(counts, "promptTokenCount", "toolUsePromptTokenCount"),
		Cached: sum(counts, "cachedContentTokenCount"),
		Output: sum(counts, "candidatesTokenCount", "thoughtsTokenCount"),
	})
}

// geminiFinishReason also reads the numbers that Google's older clients ask for in place of names.
func geminiFinishReason(reason gjson.Result) string {
	names := []string{reason.Str, "STOP", "MAX_TOKENS", "OTHER"}
	return names[min(max(int(reason.Num), 0), len(names)-1)]
}

func readGeminiEmbed(s *summary, reply gjson.Result) {
	s.recognised = reply.Get("embedding.values.0").Exists() || reply.Get("embeddings.0").Exists() || reply.Get("predictions.0").Exists()
	s.tokens.raise(Tokens{Input: sum(reply, "usageMetadata.promptTokenCount")})
	s.tokens.raise(Tokens{Input: sum(reply, "predictions.#.embeddings.statistics.token_count")})
}

func fitsInteraction(c candidate) bool {
	return c.has("model", "agent") && c.has("input", "continuation_token")
}

func readInteraction(s *summary, event gjson.Result) {
	kind := event.Get("event_type").Str
	if inner := event.Get("interaction"); kind != "" && inner.IsObject() {
		event = inner
	}
	counts := event.Get("usage")
	s.recognised = s.recognised || strings.HasPrefix(kind, "interaction.") || counts.Get("total_input_tokens").Exists() ||
		event.Get("status").Exists() && (event.Get("steps").IsArray() || event.Get("outputs").IsArray()) ||
		event.Get("model").Exists() && slices.Contains([]string{"queued", "in_progress", "failed", "cancelled"}, event.Get("status").Str)
	s.model, s.stop = cmp.Or(s.model, event.Get("model").Str), cmp.Or(event.Get("status").Str, s.stop)
	s.finished = s.finished || strings.HasPrefix(kind, "interaction.complete")
	for _, path := range []string{"delta.text", "outputs.#.text", `steps.#(type=="model_output")#.content.#.text`} {
		s.write(event.Get(path))
	}
	s.tokens.raise(Tokens{
		Input:  sum(counts, "total_input_tokens", "total_tool_use_tokens"),
		Cached: sum(counts, "total_cached_tokens"),
		Output: sum(counts, "total_output_tokens", "total_thought_tokens"),
	})
}

type geminiEmbedding struct {
	Values     json.RawMessage `json:"values"`
	Statistics json.RawMessage `json:"statistics,omitempty"`
}

func geminiBatch(members) *Batch {
	return &Batch{Field: "requests", Split: listAt("embeddings", "values"), Join: func(embeddings []Embedding, _ string, _ int) []byte {
		list := each(embeddings, func(e Embedding) geminiEmbedding { return geminiEmbedding{e.Vector, e.Statistics} })
		return Marshal(map[string]json.RawMessage{"embeddings": list})
	}}
}

func vertexBatch(m members) *Batch {
	if m.get("instances.0.content").Type != gjson.String { // not a text to embed
		return nil
	}
	return &Batch{Field: "instances", Split: listAt("predictions.#.embeddings", "values"), Join: func(embeddings []Embedding, _ string, _ int) []byte {
		list := each(embeddings, func(e Embedding) map[string]geminiEmbedding {
			return map[string]geminiEmbedding{"embeddings": {e.Vector, e.Statistics}}
		})
		return Marshal(map[string]json.RawMessage{"predictions": list})
	}}
}

// geminiRetryDelay returns the wait that an error names in its body, or 0.
func geminiRetryDelay(body []byte) time.Duration {
	for _, path := range []string{"error.details", "0.error.details"} {
		if delay, err := time.ParseDuration(gjson.GetBytes(body, path+".#(retryDelay).retryDelay").Str); err == nil {
			return delay
		}
	}
	return 0
}
