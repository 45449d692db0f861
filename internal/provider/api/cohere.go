package api

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// Cohere's rerank is everyone's: Jina, Voyage, vLLM and llama.cpp take the same request.
var cohere = provider{
	hosts: []string{"api.cohere.com", "api.cohere.ai"},
	routes: []route{
		{op: "rerank", ending: "/rerank", task: Rank, fits: fitsRerank, read: readRanking, commonPath: true},
		{op: "cohere/chat", ending: "/v2/chat", fits: fitsCohereChat, read: readCohereChat, commonPath: true},
		{op: "cohere/embed", ending: "/v2/embed", task: Embed, fits: namesModelAnd("texts", "images", "inputs"), read: readCohereEmbed, batch: cohereBatch, commonPath: true},
		{op: "cohere/embed-v1", ending: "/v1/embed", task: Embed, fits: namesModelAnd("texts", "images"), read: readCohereEmbed, batch: cohereBatchV1, commonPath: true},
	},
	stops: map[string]Stop{"timeout": Failed},
	classify: func(f *Failure, _ Operation) cause {
		const invalidToken = 498
		return badKey.when(f.Status == invalidToken)
	},
}

func fitsRerank(c candidate) bool {
	named := c.model != "" || strings.HasPrefix(c.req.URL.Path, "/v1/rerank") // llama.cpp serves one model
	return named && c.has("query") && c.members["documents"].IsArray()
}

func readRanking(s *summary, reply gjson.Result) {
	for _, name := range []string{"results", "data"} { // the second is Voyage's
		if list := reply.Get(name); list.IsArray() && (list.Get("0.relevance_score").Exists() || list.Get("0.index").Exists() || !list.Get("0").Exists()) {
			s.recognised, s.finished, s.model = true, true, reply.Get("model").Str
			s.tokens.raise(Tokens{Input: sum(reply, "usage.total_tokens"), Searches: sum(reply, "meta.billed_units.search_units")})
		}
	}
}

// ranking returns what a rerank request uses, at so many bytes to a token. The
// query is read with each document, and a search covers 100 pieces of 500 tokens.
func (r Request) ranking(bytesPerToken int) (t Tokens) {
	pieces := 0
	for _, document := range r.members["documents"].Array() {
		tokens := ceilDiv(len(r.members["query"].Raw)+len(document.Raw), bytesPerToken)
		t.Input, pieces = t.Input+tokens, pieces+ceilDiv(tokens, 500)
	}
	t.Searches = max(ceilDiv(pieces, 100), 1)
	return t
}

func fitsCohereChat(c candidate) bool {
	return c.model != "" && c.has("messages") && c.only("model messages stream tools strict_tools tool_choice documents citation_options "+
		"response_format safety_mode max_tokens stop_sequences temperature seed frequency_penalty presence_penalty k p logprobs thinking priority")
}

func readCohereChat(s *summary, event gjson.Result) {
	if kind := event.Get("type").Str; strings.HasPrefix(kind, "message-") || strings.HasPrefix(kind, "content-") || strings.HasPrefix(kind, "tool-") {
		event, s.recognised = event.Get("delta"), true
	} else if !event.Get("message").IsObject() && !s.route.anyReply {
		return
	}
	s.write(event.Get("message.content.text"))
	s.write(event.Get("message.content.#.text"))
	s.callsTool = s.callsTool || present([]byte(event.Get("message.tool_calls").Raw))
	s.end(event.Get("finish_reason").Str)
	counts := event.Get("usage.billed_units")
	s.tokens.raise(Tokens{Input: sum(counts, "input_tokens"), Output: sum(counts, "output_tokens")})
}

func readCohereEmbed(s *summary, reply gjson.Result) {
	s.recognised = reply.Get("embeddings").Type == gjson.JSON
	s.tokens.raise(Tokens{Input: sum(reply, "meta.billed_units.input_tokens", "meta.billed_units.image_tokens")})
}

func cohereBatch(m members) *Batch { return cohereBatchOf(m, true) }

// cohereBatchV1 gives a bare list of vectors, unless the request names their type.
func cohereBatchV1(m members) *Batch { return cohereBatchOf(m, m.has("embedding_types")) }

func cohereBatchOf(m members, byType bool) *Batch {
	types := m["embedding_types"].Array()
	if m.has("images", "inputs") || len(types) > 1 || cmp.Or(m.get("embedding_types.0").Str, "float") != "float" {
		return nil
	}
	list, responseType := "embeddings", "embeddings_floats"
	if byType {
		list, responseType = "embeddings.float", "embeddings_by_type"
	}
	return &Batch{Field: "texts", Split: listAt(list, "@this"), Join: func(embeddings []Embedding, _ string, tokens int) []byte {
		vectors := each(embeddings, vectorOf)
		if byType {
			vectors = Marshal(map[string]json.RawMessage{"float": vectors})
		}
		return Marshal(map[string]json.RawMessage{
			"id": Marshal(""), "response_type": Marshal(responseType), "embeddings": vectors,
			"texts": each(embeddings, func(e Embedding) json.RawMessage { return e.Input }),
			"meta":  Marshal(map[string]map[string]int{"billed_units": {"input_tokens": tokens}}),
		})
	}}
}
