package api

import (
	"net/http"
	"strings"
)

var openRouter = provider{
	hosts: []string{"openrouter.ai"},
	classify: func(f *Failure, _ Operation) cause {
		// What the calls in flight have set aside is free again when they end.
		if f.Status == http.StatusPaymentRequired && strings.Contains(f.body, "in_flight_budget_exhausted") {
			return tooManyAtOnce
		}
		lacksFeature := f.Status == http.StatusNotFound && f.says("parameter") // so the caller may fall back
		moderated := f.Status == http.StatusForbidden && f.says("flagged", "moderation", "guardrail")
		return thisRequest.when(lacksFeature || moderated)
	},
}
