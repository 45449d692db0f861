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
)

const openAIHost = "api.openai.com"

var openAI = provider{
	hosts:       []string{openAIHost},
	keyFields:   []string{"authorization"},
	endings:     map[string]Operation{"/chat/completions": Chat, "/embeddings": Embeddings, "/responses": Responses},
	limitFields: []string{"max_tokens", "max_completion_tokens", "max_output_tokens"},
	lastEvents:  []string{"response.completed", "response.incomplete"},
	stops: map[string]Stop{
		"error": Failed, "failed": Failed, "cancelled": Failed,
		"content_filter": Refused, "length": Cut, "queued": unfinished, "in_progress": unfinished,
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
		"gpt-6.1-sol":            {Input: 2, Cached: 0.10, CacheWrite: 2, Output: 10},
		"text-embedding-3-small": {Input: 0.02, Cached: 0.02, CacheWrite: 0.02},
	},
}

// IsOpenAI reports whether host is OpenAI's own, or a regional one such as eu.api.openai.com.
func IsOpenAI(host string) bool { return strings.HasSuffix("."+strings.ToLower(host), "."+openAIHost) }

// openAIObject is the members that only OpenAI's replies and events have.
type openAIObject struct {
	Choices []struct {
		FinishReason   string `json:"finish_reason"`
		Error          json.RawMessage
		Message, Delta chatMessage
	}
	Data              []struct{} // embeddings
	Output            []struct{ Content []struct{ Type string } }
	IncompleteDetails struct{ Reason string } `json:"incomplete_details"`
}

func (o openAIObject) addTo(s *summary) {
	s.stop = cmp.Or(o.IncompleteDetails.Reason, s.stop)
	s.hasEmbeddings = s.hasEmbeddings || len(o.Data) > 0
	for _, c := range o.Choices {
		if present(c.Error) {
			s.errorObject = c.Error
		}
		if c.FinishReason != "" {
			s.finished, s.stop = true, c.FinishReason
			s.refused = s.refused || c.FinishReason == "content_filter"
		}
		c.Message.addTo(s)
		c.Delta.addTo(s)
		s.hasChoices = true
	}
	for _, item := range o.Output {
		for _, c := range item.Content {
			s.refused = s.refused || c.Type == "refusal"
		}
	}
}

type chatMessage struct {
	Content   json.RawMessage
	Refusal   string
	ToolCalls []struct{} `json:"tool_calls"`
}

func (m chatMessage) addTo(s *summary) {
	s.refused = s.refused || m.Refusal != ""
	s.callsTool = s.callsTool || len(m.ToolCalls) > 0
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
	t.Cached = min(max(t.Cached, u.PromptDetails.Cached, u.InputDetails.Cached, u.CacheRead), t.Input)
	t.CacheWrite = min(max(t.CacheWrite, u.PromptDetails.Write, u.InputDetails.Write, u.CacheCreation), t.Input-t.Cached)
	return t
}
