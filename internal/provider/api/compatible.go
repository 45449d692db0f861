package api

import (
	"net/http"
	"strings"
)

// compatible is any other server with OpenAI's API, such as Ollama, vLLM or DeepSeek.
var compatible = provider{
	classify: func(f *Failure, _ Operation) cause {
		missing := f.Status == http.StatusNotFound && f.Mentions("model") && f.Mentions("not found", "not exist", "not_found")
		invalid := f.Status == http.StatusBadRequest && f.says("not a valid model", "invalid model", "unknown model", "model not exist", "model not found")
		return unknownModel.when(missing || invalid)
	},
}

// ChatStop reads the finish reason of a chat completion from any server. It
// decides whether the text is used; a provider's stops, whether it is recorded.
func ChatStop(reason string) Stop {
	switch strings.ToLower(reason) {
	case "content_filter", "safety", "refusal":
		return Refused
	case "error", "abort", "insufficient_system_resource":
		return Failed
	case "length", "max_tokens", "model_length":
		return Cut
	}
	return 0
}
