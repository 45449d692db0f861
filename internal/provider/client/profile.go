package client

import "strings"

// params are the parts of a request that some model or server refuses.
type params struct {
	completionTokens bool   // max_completion_tokens, not max_tokens
	effort           string // reasoning_effort; empty: not sent
	noTemperature    bool
	format           Format
}

// profiles give each family of reasoning models the least reasoning it allows.
// The first match wins. A wrong guess is put right by [params.without].
var profiles = []struct {
	families []string
	params   params
}{
	{[]string{"gpt-5-chat"}, params{completionTokens: true}},
	{[]string{"gpt-6-luna", "gpt-6-sol", "gpt-5."}, params{completionTokens: true, effort: "none"}},
	{[]string{"gpt-5"}, params{completionTokens: true, effort: "minimal", noTemperature: true}},
	{[]string{"gpt-6", "gpt-6.", "o1", "o3", "o4"}, params{completionTokens: true, effort: "low", noTemperature: true}},
}

// profileOf returns the first choice for a model, whatever a router put before
// its name ("openai/", "ft:") or a release after it.
func profileOf(model string) params {
	name := strings.ToLower(model[strings.LastIndex(model, "/")+1:])
	name = strings.TrimPrefix(name, "ft:")
	for _, p := range profiles {
		for _, family := range p.families {
			rest, ok := strings.CutPrefix(name, family)
			if ok && (rest == "" || rest[0] == '-' || rest[0] == ':' || strings.HasSuffix(family, ".")) {
				return p.params
			}
		}
	}
	return params{}
}
