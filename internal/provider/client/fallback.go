package client

import (
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"sync"

	"github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/internal/provider/api"
)

// without returns p less whatever the server's failure refuses, or p itself
// if no change could help. What the user put in extra is never given up.
func (p params) without(err error, recorded params, extra map[string]json.RawMessage) params {
	f, ok := errors.AsType[*api.Failure](err) // a fatal error wraps none
	if !ok || f.RateLimited() {
		return p
	}
	invalid := f.Status == http.StatusBadRequest || f.Status == http.StatusUnprocessableEntity
	refused := func(field string) bool {
		_, pinned := extra[field]
		return invalid && !pinned && f.Mentions(field)
	}
	_, pinned := extra["response_format"]
	canLoosen := p.format < Plain && !pinned
	unrouted := f.Status == http.StatusNotFound && f.Mentions("parameter") // OpenRouter has the model, but no provider that takes every parameter
	fromSentProfile := p.effort != "" && p.effort != recorded.effort

	switch {
	case f.Mentions("context length", "context_length", "context size", "context window", "too long", "too large",
		"content_filter", "content management policy"):
		// The fault is in this request's text, or in the size of its limit.
	case canLoosen && f.Mentions("response_format", "response format", "json_schema", "json schema", "json_object", "json mode", "structured output"):
		p.format++
	case canLoosen && unrouted:
		p.format++
	case !p.noTemperature && refused("temperature"):
		p.noTemperature = true
	case fromSentProfile && invalid && f.Mentions("reasoning", "thinking"):
		p.effort, p.noTemperature = recorded.effort, p.noTemperature || recorded.noTemperature
	case p.effort != "" && refused("reasoning_effort"):
		p.effort = ""
	case refused(p.limitField()) && f.Mentions("max_completion_tokens"):
		p.completionTokens = !p.completionTokens
	case canLoosen && invalid && !f.Mentions("temperature", "reasoning_effort", "max_tokens", "max_completion_tokens"):
		// Some servers do not say what they dislike, and the format is the likeliest.
		p.format++
	case fromSentProfile && (invalid || unrouted):
		return recorded // the effort is all that is left to blame
	}
	return p
}

// accepted maps a route to the fallback that last worked on it, so that only
// the requests already in flight are refused too.
var accepted sync.Map

type route struct {
	client          openai.HTTPDoer
	endpoint, model string
	first           params
}

func routeOf(config openai.ClientConfig, model string, first params) route {
	r := route{endpoint: config.BaseURL + " " + config.APIVersion, model: model, first: first}
	// Two clients may lead to different servers under one URL.
	if reflect.ValueOf(config.HTTPClient).Kind() == reflect.Pointer {
		r.client = config.HTTPClient
	}
	return r
}
