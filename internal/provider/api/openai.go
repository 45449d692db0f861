package api

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
)

// OpenAI's operations.
const (
	Chat       Operation = "chat/completions"
	Embeddings Operation = "embeddings"
	Responses  Operation = "responses"

	completions Operation = "completions"
)

const openAIHost = "api.openai.com"

var openAI = provider{
	hosts:     []string{openAIHost},
	keyFields: []string{"authorization"},
	routes: []route{
		{op: Chat, ending: "/chat/completions"},
		{op: Embeddings, ending: "/embeddings", task: Embed, batch: openAIBatch},
		{op: Responses, ending: "/responses", fits: func(c candidate) bool { return c.model != "" || c.has("input", "prompt") }, commonPath: true, stateful: true},
		{op: completions, ending: "/completions", fits: fitsCompletions, commonPath: true},
		{op: "responses/compact", ending: "/responses/compact", stateful: true},
		{op: "decisions", ending: "/decisions", fits: namesModelAnd("questions"), commonPath: true},
	},
	choiceFields: []string{"n", "best_of"},
	limitFields:  []string{"max_tokens", "max_completion_tokens", "max_output_tokens"},
	lastEvents:   []string{"response.completed", "response.incomplete"},
	stops: map[string]Stop{
		"error": Failed, "failed": Failed, "cancelled": Failed,
		"content_filter": Refused, "queued": unfinished, "in_progress": unfinished,
		"length": Cut, "max_output_tokens": Cut, "max_messages": Cut, "steered": Cut, "incomplete": Cut,
	},
	statuses: map[string]int{"rate_limit_exceeded": http.StatusTooManyRequests, "server_error": http.StatusInternalServerError},
	classify: func(f *Failure, _ Operation) cause {
		switch {
		// Gemini's message for a rate limit speaks of billing too, so only the name counts.
		case f.named("billing", "credit_balance", "spend_limit"),
			f.Mentions("insufficient_quota", "credit_balance_exhausted", "spend_limit_exceeded"):
			return noCredit
		case f.Mentions("model_not_found"):
			return unknownModel
		case f.Mentions("invalid_api_key"):
			return badKey
		}
		return unknownCause
	},
	prices: Prices{
		"gpt-4o-mini":            {Input: 0.15, Cached: 0.075, CacheWrite: 0.15, Output: 0.60},
		"gpt-6-luna":             {Input: 0.10, Cached: 0.01, CacheWrite: 0.125, Output: 0.50},
		"gpt-6.1-sol":            {Input: 2, Cached: 0.10, CacheWrite: 2.5, Output: 10},
		"text-embedding-3-small": {Input: 0.02, Cached: 0.02, CacheWrite: 0.02},
	},
}

// IsOpenAI reports whether host is OpenAI's own, or a regional one such as eu.api.openai.com.
func IsOpenAI(host string) bool { return strings.HasSuffix("."+strings.ToLower(host), "."+openAIHost) }

func fitsCompletions(c candidate) bool {
	return c.has("prompt") && (c.model != "" || strings.Contains(c.req.URL.Path, "/v1/completions"))
}

func openAIBatch(m members) *Batch {
	encoding := cmp.Or(m["encoding_format"].String(), "float")
	if encoding != "float" && encoding != "base64" {
		return nil
	}
	type item struct {
		Object    string          `json:"object"`
		Index     int             `json:"index"`
		Embedding json.RawMessage `json:"embedding"`
	}
	return &Batch{Field: "input", Base64: encoding == "base64", Split: listAt("data", "embedding"), Join: func(embeddings []Embedding, model string, tokens int) []byte {
		data := each(embeddings, func(e Embedding) item { return item{"embedding", e.Index, e.Vector} })
		return Marshal(struct {
			Object string          `json:"object"`
			Data   json.RawMessage `json:"data"`
			Model  string          `json:"model"`
			Usage  map[string]int  `json:"usage"`
		}{"list", data, model, map[string]int{"prompt_tokens": tokens, "total_tokens": tokens}})
	}}
}

// openAIObject is the members that only OpenAI's replies and events have.
type openAIObject struct {
	Choices []struct {
		FinishReason   string `json:"finish_reason"`
		Error          json.RawMessage
		Text           string // of a plain completion
		Message, Delta chatMessage
	}
	Data   []struct{} // embeddings
	Output []struct {
		Type    string
		Content []contentPart
	}
	Answers           []struct{}              // of a decision
	IncompleteDetails struct{ Reason string } `json:"incomplete_details"`
}

func (o openAIObject) addTo(s *summary) {
	s.stop = cmp.Or(o.IncompleteDetails.Reason, s.stop)
	s.hasEmbeddings = s.hasEmbeddings || len(o.Data) > 0
	s.recognised = s.recognised || o.Choices != nil || o.Output != nil || o.Answers != nil
	for _, c := range o.Choices {
		if present(c.Error) {
			s.errorObject = c.Error
		}
		if c.FinishReason != "" {
			s.end(c.FinishReason)
			s.refused = s.refused || strings.HasPrefix(c.FinishReason, "content_filter")
		}
		s.text.WriteString(c.Text)
		c.Message.addTo(s)
		c.Delta.addTo(s)
		s.hasChoices = true
	}
	for _, item := range o.Output {
		s.callsTool = s.callsTool || strings.HasSuffix(item.Type, "_call")
		for _, part := range item.Content {
			part.addTo(s)
		}
	}
}

// contentPart is a part of a message, in Responses and in Anthropic's Messages.
type contentPart struct{ Type, Text string }

func (p contentPart) addTo(s *summary) {
	s.refused = s.refused || p.Type == "refusal"
	s.callsTool = s.callsTool || strings.HasSuffix(p.Type, "tool_use")
	if p.Type != "reasoning_text" {
		s.text.WriteString(p.Text)
	}
}

type chatMessage struct {
	Content   json.RawMessage
	Refusal   string
	ToolCalls []struct {
		Function struct{ Name, Arguments string }
	} `json:"tool_calls"`

	Reasoning        string
	ReasoningContent string `json:"reasoning_content"`
}

func (m chatMessage) addTo(s *summary) {
	s.refused = s.refused || m.Refusal != ""
	s.callsTool = s.callsTool || len(m.ToolCalls) > 0
	s.besideText += max(len(m.Reasoning), len(m.ReasoningContent))
	for _, call := range m.ToolCalls {
		s.besideText += len(call.Function.Name) + len(call.Function.Arguments)
	}
	if present(m.Content) {
		s.text.WriteString(jsonText(m.Content)) // which may be a list of parts
	}
}

// usage has the names of both Chat and Responses.
type usage struct {
	Prompt        int          `json:"prompt_tokens"`
	Completion    int          `json:"completion_tokens"`
	Total         int          `json:"total_tokens"`
	PromptDetails cacheDetails `json:"prompt_tokens_details"`

	Input        int          `json:"input_tokens"`
	Output       int          `json:"output_tokens"`
	InputDetails cacheDetails `json:"input_tokens_details"`

	anthropicCache // gateways pass it on
}

type cacheDetails struct {
	Cached int `json:"cached_tokens"`
	Write  int `json:"cache_write_tokens"`
}

// update returns t raised to what u says: the counts in a stream are running totals.
func (u *usage) update(t Tokens) Tokens {
	if u == nil {
		return t
	}
	t.Input = max(t.Input, u.Prompt)
	if u.Prompt == 0 {
		t.Input = max(t.Input, u.Input+u.CacheRead+u.CacheCreation)
	}
	t.Output = max(t.Output, u.Completion, u.Output)
	if t.Input == 0 {
		t.Input = max(u.Total-t.Output, 0)
	}
	// Hidden reasoning is billed as output, and some servers show it only in the total.
	t.Output = max(t.Output, u.Total-t.Input)
	t.raise(Tokens{
		Cached:     max(u.PromptDetails.Cached, u.InputDetails.Cached, u.CacheRead),
		CacheWrite: max(u.PromptDetails.Write, u.InputDetails.Write, u.CacheCreation),
		HourWrite:  u.ByLifetime.Hour,
	})
	return t
}
