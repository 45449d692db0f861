package api

import "net/http"

var openRouter = provider{
	hosts: []string{"openrouter.ai"},
	classify: func(f *Failure, _ Operation) cause {
		lacksFeature := f.Status == http.StatusNotFound && f.says("parameter") // so the caller may fall back
		moderated := f.Status == http.StatusForbidden && f.says("flagged", "moderation", "guardrail")
		return thisRequest.when(lacksFeature || moderated)
	},
}
