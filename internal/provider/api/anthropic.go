package api

import (
	"net/http"
)

// Messages is Anthropic's operation.
const Messages Operation = "messages"

var anthropic = provider{
	hosts:       []string{"api.anthropic.com"},
	keyFields:   []string{"x-api-key"},
	routes:      []route{{op: Messages, ending: "/messages", fits: namesModelAnd("messages", "max_tokens"), commonPath: true}},
	limitFields: []string{"max_tokens"},
	lastEvents:  []string{"message_stop"},
	stops:       map[string]Stop{"refusal": Refused, "max_tokens": Cut, "model_context_window_exceeded": Cut},
	statuses: map[string]int{
		"rate_limit_error": http.StatusTooManyRequests,
		"overloaded_error": http.StatusServiceUnavailable,
		"api_error":        http.StatusInternalServerError,
	},
	classify: func(f *Failure, op Operation) cause {
		switch {
		case f.Status == http.StatusBadRequest && f.says("credit balance is too low", "api usage limits"):
			return noCredit
		case f.Status == http.StatusNotFound && op == Messages && f.named("not_found_error") && !f.says("parameter"):
			return unknownModel
		case f.named("authentication_error"):
			return badKey
		}
		return unknownCause
	},
	prices: Prices{"claude-haiku-4-5": {Input: 1, Cached: 0.10, CacheWrite: 1.25, Output: 5}},
}

// statusOverloaded is Anthropic's own.
const statusOverloaded = 529

// hourWriteFactor is the price of writing to the cache for an hour, in units of fresh input.
const hourWriteFactor = 2

// anthropicCache is counted apart from input_tokens.
type anthropicCache struct {
	CacheRead     int `json:"cache_read_input_tokens"`
	CacheCreation int `json:"cache_creation_input_tokens"`
	ByLifetime    struct {
		Hour int `json:"ephemeral_1h_input_tokens"`
	} `json:"cache_creation"`
}

// anthropicObject is the members that only Anthropic's replies and events have.
type anthropicObject struct {
	StopReason   string `json:"stop_reason"`
	Content      []contentPart
	ContentBlock contentPart `json:"content_block"`
}

func (o anthropicObject) addTo(s *summary) {
	s.recognised = s.recognised || o.StopReason != "" || len(o.Content) > 0 && o.Content[0].Type != ""
	for _, part := range append(o.Content, o.ContentBlock) {
		part.addTo(s)
	}
}
