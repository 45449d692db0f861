package api

import (
	"cmp"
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

// compatibleStops is not in the table, which decides what is fit to record:
// replies that end in these ways may be recorded already, and must still replay.
var compatibleStops = map[string]Stop{
	"safety": Refused, "abort": Failed, "insufficient_system_resource": Failed, "max_tokens": Cut, "model_length": Cut,
}

// ChatStop reads the finish reason of a chat completion from any server.
func ChatStop(reason string) Stop {
	reason = strings.ToLower(reason)
	return cmp.Or(stopOf(reason), compatibleStops[reason])
}
