package api

import (
	"net/http"
)

// Messages is Anthropic's operation.
const Messages Operation = "messages"

var anthropic = provider{
	hosts:       []string{"api.anthropic.com"},
	keyFields:   []string{"x-api-key"},
	endings:     map[string]Operation{"/messages": Messages},
	limitFields: []string{"max_tokens"},
	lastEvents:  []string{"message_stop"},
	stops:       map[string]Stop{"refusal": Refused},
	statuses: map[string]int{
		"rate_limit_error": http.StatusTooManyRequests,
		"overloaded_error": http.StatusServiceUnavailable,
		"api_error":        http.StatusInternalServerError,
	},
	classify: func(f *Failure, op Operation) cause {
		switch {
		case f.Status == http.StatusBadRequest && f.says("credit balance is too low"):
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

// anthropicCache is counted apart from input_tokens.
type anthropicCache struct {
	CacheRead     int `json:"cache_read_input_tokens"`
	CacheCreation int `json:"cache_creation_input_tokens"`
}

// anthropicObject is the members that only Anthropic's replies and events have.
type anthropicObject struct {
	StopReason string `json:"stop_reason"`
}
