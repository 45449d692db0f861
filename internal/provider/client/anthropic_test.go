package client_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

// anthropicRefusal is what Anthropic's compatible endpoint holds against a response_format.
func anthropicRefusal(format gjson.Result) string {
	switch {
	case !format.Exists():
		return ""
	case format.Get("type").Str != "json_schema":
		return "response_format.type: Input should be 'json_schema'"
	case !format.Get("json_schema.strict").Bool():
		return "response_format.json_schema.strict: Input should be True"
	case !supportedSchema(format.Get("json_schema.schema")):
		return "response_format.json_schema.schema: not supported"
	}
	return ""
}

// supportedSchema wants a type, closed objects, and no bounds on numbers or lengths.
func supportedSchema(schema gjson.Result) bool {
	ok := schema.Get("type").Exists() && (schema.Get("type").Str != "object" || schema.Get("additionalProperties").Raw == "false")
	for keyword := range schema.Map() {
		ok = ok && slices.Contains([]string{"type", "properties", "required", "additionalProperties", "enum", "description"}, keyword)
	}
	for _, property := range schema.Get("properties").Map() {
		ok = ok && supportedSchema(property)
	}
	return ok
}

func TestTheJudgeAtAnthropicsCompatibleEndpoint(t *testing.T) {
	const verdict = `{"reasoning":"Fine.","context_relevance":9,"answer_similarity":9,"faithfulness":9,"tone":7,"hallucination":false}`
	for format, calls := range map[judge.Format]int{judge.JSONSchema: 1, judge.JSONObject: 2, judge.PlainText: 1} {
		server := &fakeapi.Provider{Script: func(w http.ResponseWriter, c fakeapi.Call) {
			if refusal := anthropicRefusal(gjson.Get(c.Text, "response_format")); refusal != "" {
				fakeapi.Send(w, http.StatusBadRequest, fmt.Sprintf(`{"error": {"type": "invalid_request_error", "message": %q}}`, refusal))
				return
			}
			fakeapi.Send(w, http.StatusOK, fakeapi.Chat("claude-haiku-4-5", verdict))
		}}
		j := judge.LLM{API: server.API(), Model: "claude-haiku-4-5", Format: format, Criteria: map[string]string{"tone": "It is polite."}}
		v, err := j.Judge(t.Context(), judge.Sample{Question: "When?", Contexts: []string{"At noon."}, Expected: "Noon.", Generated: "Noon."})
		require.NoError(t, err)
		assert.Equal(t, map[string]float64{"tone": 7}, v.Extra)
		assert.Len(t, server.Calls(), calls, format)
	}
}
