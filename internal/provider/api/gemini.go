package api

import "net/http"

// gemini is called through its OpenAI-compatible endpoint.
var gemini = provider{
	hosts:     []string{"generativelanguage.googleapis.com"},
	keyFields: []string{"key", "x-goog-api-key"},
	classify: func(f *Failure, _ Operation) cause {
		return badKey.when(f.Status == http.StatusBadRequest && f.says("api key not valid", "valid api key", "api key expired"))
	},
	prices: Prices{"gemini-2.5-flash": {Input: 0.30, Cached: 0.03, CacheWrite: 0.30, Output: 2.50}},
}
