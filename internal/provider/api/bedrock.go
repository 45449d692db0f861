package api

import (
	"cmp"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

const bedrockInvoke Operation = "bedrock/invoke"

// Under invoke, the bodies are the model vendor's own.
var bedrock = provider{
	hosts:     []string{"bedrock-runtime*.amazonaws.com", "bedrock-runtime*.api.aws", "bedrock-mantle.*.api.aws"},
	keyFields: []string{"x-amz-credential", "x-amz-signature"},
	signer:    awsAccessKey,
	location: sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`("(?:model|modelId|invokedModelId|guardrailIdentifier|guardrailArn)"\s*:\s*")arn:[^:"]*:bedrock:[^:"]*:[^:"]*:`)
	}),
	routes: []route{
		{op: "bedrock/converse", ending: "/converse", modelIn: bedrockModel, fits: fitsConverse, read: readBedrock},
		{op: "bedrock/converse-stream", ending: "/converse-stream", modelIn: bedrockModel, fits: fitsConverse, read: readBedrock},
		{op: bedrockInvoke, ending: "/invoke", modelIn: bedrockModel, fits: fitsInvoke, anyReply: true},
		{op: "bedrock/invoke-stream", ending: "/invoke-with-response-stream", modelIn: bedrockModel, anyReply: true},
	},
	limitFields: []string{"inferenceConfig.maxTokens", "inferenceConfig.max_new_tokens", "textGenerationConfig.maxTokenCount", "max_gen_len"},
	stops: map[string]Stop{
		"guardrail_intervened": Refused, "content_filtered": Refused,
		"malformed_model_output": Failed, "malformed_tool_use": Failed,
	},
	statuses: map[string]int{
		"throttlingException":         http.StatusTooManyRequests,
		"serviceUnavailableException": http.StatusServiceUnavailable,
		"internalServerException":     http.StatusInternalServerError,
		"modelStreamErrorException":   http.StatusInternalServerError,
		"modelTimeoutException":       http.StatusRequestTimeout,
	},
	classify: func(f *Failure, _ Operation) cause {
		switch {
		case f.Status == http.StatusBadRequest && f.says("model identifier is invalid"):
			return unknownModel
		case f.says("signature expired"): // it waited too long, and the SDK can sign anew
			return thisRequest
		}
		return unknownCause
	},
}

// awsAccessKey returns the ID of the key that a request is signed with, by SigV4.
func awsAccessKey(req *http.Request) string {
	scope := req.URL.Query().Get("X-Amz-Credential")
	if header := req.Header.Get("Authorization"); strings.HasPrefix(header, "AWS4-") {
		_, scope, _ = strings.Cut(header, "Credential=")
	}
	id, _, _ := strings.Cut(scope, "/")
	return id
}

// bedrockModel takes the region and account off an ID that is an ARN, and its
// type too where a plain ID would do.
func bedrockModel(path string) string {
	_, id, _ := strings.Cut(path, "/model/")
	if parts := strings.SplitN(id, ":", 6); len(parts) == 6 && parts[0] == "arn" {
		id = strings.TrimPrefix(strings.TrimPrefix(parts[5], "foundation-model/"), "inference-profile/")
	}
	return id
}

// withoutGeography takes the group of regions off the ID of an inference profile.
func withoutGeography(model string) string {
	switch geography, rest, _ := strings.Cut(model, "."); geography {
	case "us", "us-gov", "ca", "eu", "apac", "au", "jp", "global":
		return rest
	}
	return model
}

// withGuardrail adds to a deployment what invoke takes in headers, and Converse in the body.
func withGuardrail(deployment string, header http.Header) string {
	for _, name := range []string{"Guardrailidentifier", "Guardrailversion", "Trace"} {
		if value := header.Get("X-Amzn-Bedrock-" + name); value != "" {
			deployment += " " + strings.ToLower(name) + "=" + value[strings.LastIndex(value, "/")+1:] // the end of an ARN
		}
	}
	return deployment
}

func fitsConverse(c candidate) bool { return c.has("messages", "promptVariables") }

// fitsInvoke cannot go by the body. Bedrock's IDs are vendor.model, or an ARN's type/name.
func fitsInvoke(c candidate) bool {
	vendor, _, hasVendor := strings.Cut(c.model, ".")
	return awsAccessKey(c.req) != "" || hasVendor && !strings.Contains(strings.TrimPrefix(vendor, "us-"), "-") || strings.Contains(c.model, "/")
}

func bedrockTask(model string) Task {
	switch {
	case strings.Contains(model, "embed"):
		return Embed
	case strings.Contains(model, "rerank"):
		return Rank
	}
	return Generate
}

// readBedrock reads Converse, and what Amazon's and Meta's models give under invoke.
func readBedrock(s *summary, event gjson.Result) {
	for _, wrapper := range []string{"contentBlockDelta", "messageStop", "metadata"} {
		if inner := event.Get(wrapper); inner.IsObject() && s.route.anyReply {
			readBedrock(s, inner)
		}
	}
	for _, path := range []string{"output.message.content.#.text", "generation", "outputText", "results.#.outputText", "outputs.#.text"} {
		s.write(event.Get(path))
	}
	if event.Get("contentBlockIndex").Exists() || event.Get("output.message").IsObject() {
		s.recognised = true
		s.write(event.Get("delta.text"))
		s.callsTool = s.callsTool || event.Get("start.toolUse").Exists() || event.Get("output.message.content.#(toolUse)").Exists()
	}
	s.end(event.Get("stopReason").Str)
	s.refused = s.refused || event.Get("amazon-bedrock-guardrailAction").Str == "INTERVENED" ||
		cmp.Or(event.Get("completionReason").Str, event.Get("results.0.completionReason").Str) == "CONTENT_FILTERED"

	// inputTokens leaves out what the cache held or took.
	read, written := sum(event, "usage.cacheReadInputTokens"), sum(event, "usage.cacheWriteInputTokens")
	s.tokens.raise(Tokens{
		Input: sum(event, "usage.inputTokens", "inputTextTokenCount") + read + written, Cached: read, CacheWrite: written,
		Output: sum(event, "usage.outputTokens"),
	})
	if metrics := event.Get("amazon-bedrock-invocationMetrics"); metrics.Exists() { // in the last event of any vendor
		s.recognised, s.finished = true, true
		s.tokens.raise(Tokens{Input: sum(metrics, "inputTokenCount"), Output: sum(metrics, "outputTokenCount")})
	}
	s.finished = s.finished || s.route.anyReply && event.Get("stop_reason").Str != "" && event.Get("generation").Exists()
}

// addHeader takes in what Bedrock says only in a response's header.
func (r *Reply) addHeader(header http.Header) {
	input, _ := strconv.Atoi(header.Get("X-Amzn-Bedrock-Input-Token-Count"))
	output, _ := strconv.Atoi(header.Get("X-Amzn-Bedrock-Output-Token-Count"))
	r.Tokens.raise(Tokens{Input: input, Output: output})
	if r.Failure != nil {
		name, _, _ := strings.Cut(header.Get("X-Amzn-Errortype"), ":")
		r.Failure.Type = cmp.Or(r.Failure.Type, name)
	}
}
