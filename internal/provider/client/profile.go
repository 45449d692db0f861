package client

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// params are the parts of a request that some model or server refuses.
type params struct {
	completionTokens bool   // max_completion_tokens, not max_tokens
	effort           string // reasoning_effort; empty: not sent
	noTemperature    bool
	format           Format
}

func (p params) limitField() string {
	if p.completionTokens {
		return "max_completion_tokens"
	}
	return "max_tokens"
}

// A profile gives families of models the least reasoning that they allow. In
// a list, the first match wins. A wrong guess is put right by [params.without].
type profile struct {
	families []string
	params   params
}

// recordedProfiles go into recordings' keys and judges' IDs, so they never change.
var recordedProfiles = []profile{
	{[]string{"gpt-5-chat"}, params{completionTokens: true}},
	{[]string{"gpt-6-luna", "gpt-6-sol", "gpt-5."}, params{completionTokens: true, effort: "none"}},
	{[]string{"gpt-5"}, params{completionTokens: true, effort: "minimal", noTemperature: true}},
	{[]string{"gpt-6", "gpt-6.", "o1", "o3", "o4"}, params{completionTokens: true, effort: "low", noTemperature: true}},
}

// sentProfiles are sent in their place.
var sentProfiles = []profile{
	{[]string{"gpt-6.1-terra"}, params{completionTokens: true, effort: "none"}},
	{[]string{"gemini-1.", "gemini-2.0"}, params{}}, // they do not think
	{[]string{"gemini-2.5-flash"}, params{effort: "none"}},
	{[]string{"gemini-3-flash", "gemini-3.1-flash", "gemini-3.5-flash", "gemini-3.6-flash", "gemini-flash-lite"}, params{effort: "minimal"}},
	{[]string{"gemini"}, params{effort: "low"}},
}

// recordedAs returns the parameters that identify r, whichever are sent.
func (r Request) recordedAs() params { return r.paramsIn(recordedProfiles, params{}) }

// firstChoice returns the parameters to send to a server that has refused none.
func (r Request) firstChoice() params {
	if r.setsReasoning() {
		return r.recordedAs()
	}
	return r.paramsIn(sentProfiles, r.recordedAs())
}

// setsReasoning reports whether Extra says how much to reason, in OpenAI's
// way or another. Gemini refuses a request that says so twice.
func (r Request) setsReasoning() bool {
	for name, value := range r.Extra {
		if slices.Contains([]string{"reasoning_effort", "reasoning", "thinking"}, name) || bytes.Contains(value, []byte(`"thinking`)) {
			return true
		}
	}
	return false
}

// paramsIn looks up r's model, whatever a router put before its name
// ("openai/", "ft:") or a release after it.
func (r Request) paramsIn(profiles []profile, otherwise params) params {
	model := strings.ToLower(cmp.Or(r.Profile, r.Model))
	name := strings.TrimPrefix(model[strings.LastIndex(model, "/")+1:], "ft:")
	inFamily := func(family string) bool {
		rest, ok := strings.CutPrefix(name, family)
		return ok && (rest == "" || rest[0] == '-' || rest[0] == ':' || strings.HasSuffix(family, "."))
	}
	p := otherwise
	if i := slices.IndexFunc(profiles, func(p profile) bool { return slices.ContainsFunc(p.families, inFamily) }); i >= 0 {
		p = profiles[i].params
	}
	p.format = r.Format
	return p
}
