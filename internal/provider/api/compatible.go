package api

import (
	"net/http"
	"strings"
)

// compatible is any other server with OpenAI's API, such as Ollama, vLLM or DeepSeek.
var compatible = provider{
	stops: map[string]Stop{"abort": Failed, "insufficient_system_resource": Failed, "model_length": Cut},
	classify: func(f *Failure, _ Operation) cause {
		missing := f.Status == http.StatusNotFound && f.Mentions("model") && f.Mentions("not found", "not exist", "not_found")
		invalid := f.Status == http.StatusBadRequest && f.says("not a valid model", "invalid model", "unknown model", "model not exist", "model not found")
		return unknownModel.when(missing || invalid)
	},
}

// ChatStop reads the finish reason of a chat completion, to decide whether its text is used.
func ChatStop(reason string) Stop {
	switch strings.ToLower(reason) {
	case "failed", "cancelled", "incomplete": // statuses in Responses; as a reason, only an odd label
		return 0
	}
	return stopOf(reason)
}
