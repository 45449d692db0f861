package api

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// The old /api/embeddings is OpenAI's Embeddings by its path, as it has always been recorded.
var ollama = provider{
	hosts: []string{"ollama.com"},
	signer: func(req *http.Request) string {
		publicKey, _, signed := strings.Cut(req.Header.Get("Authorization"), ":")
		if !signed || !req.URL.Query().Has("ts") {
			return ""
		}
		return publicKey
	},
	routes: []route{
		{op: "ollama/chat", ending: "/api/chat", fits: fitsOllama("messages tools images"), read: readOllama, commonPath: true},
		{op: "ollama/generate", ending: "/api/generate", fits: fitsOllama("prompt suffix system template context raw images"), read: readOllama, commonPath: true},
		{op: "ollama/embed", ending: "/api/embed", task: Embed, fits: fitsOllama("input dimensions"), read: readOllamaEmbed, batch: ollamaBatch, commonPath: true},
	},
	limitFields: []string{"options.num_predict"},
}

// fitsOllama returns the fit of a route that has some members of its own.
func fitsOllama(own string) func(candidate) bool {
	const (
		port   = "11434"
		shared = " model runner stream format keep_alive options think truncate shift logprobs top_logprobs _debug_render_only"
		// Ollama ignores these, but clients that were written by hand send them.
		stray = " temperature top_p max_tokens seed stop"
	)
	return func(c candidate) bool {
		ownClient := strings.HasPrefix(c.req.UserAgent(), "ollama/")
		return c.model != "" && (c.req.URL.Port() == port || ownClient || c.only(own+shared+stray))
	}
}

func readOllama(s *summary, event gjson.Result) {
	done, message, response := event.Get("done"), event.Get("message"), event.Get("response")
	hasText, ends := message.IsObject() || response.Exists(), event.Get("done_reason").Exists() || event.Get("eval_count").Exists()
	if !done.IsBool() || !ends && !hasText || done.Bool() && !ends && !event.Get("model").Exists() {
		return
	}
	s.recognised, s.open = true, !done.Bool()
	s.write(message.Get("content"))
	s.write(response)
	s.callsTool = s.callsTool || len(message.Get("tool_calls").Array()) > 0
	s.readOllamaCounts(event)
	if done.Bool() {
		s.end(cmp.Or(event.Get("done_reason").Str, "stop"))
	}
}

func readOllamaEmbed(s *summary, reply gjson.Result) {
	s.recognised = reply.Get("embeddings").IsArray()
	s.readOllamaCounts(reply)
}

func (s *summary) readOllamaCounts(event gjson.Result) {
	s.model = cmp.Or(s.model, event.Get("model").Str)
	s.tokens.raise(Tokens{Input: sum(event, "prompt_eval_count"), Cached: sum(event, "prompt_eval_cached_count"), Output: sum(event, "eval_count")})
}

func ollamaBatch(members) *Batch {
	return &Batch{Field: "input", Split: listAt("embeddings", "@this"), Join: func(embeddings []Embedding, model string, tokens int) []byte {
		return Marshal(struct {
			Model      string          `json:"model"`
			Embeddings json.RawMessage `json:"embeddings"`
			Tokens     int             `json:"prompt_eval_count"`
		}{model, each(embeddings, vectorOf), tokens})
	}}
}
