package scripted

import (
	"encoding/json"
	"net/http"
)

// Anthropic serves messages.
var Anthropic = Provider{
	Handler: requireHeader("Authorization", "Bearer "+key, routes(map[string]http.HandlerFunc{
		"POST /v1/messages": decoded(anthropicMessages),
	})),
	BaseURLs: map[string]string{"ANTHROPIC_BASE_URL": ""},
	Account:  map[string]string{"ANTHROPIC_API_KEY": key},
}

func anthropicMessages(w http.ResponseWriter, _ *http.Request, req struct{ Stream bool }) {
	if req.Stream {
		writeEvents(w, claudeEvents)
		return
	}
	writeJSON(w, claudeMessage)
}

const claudeMessageFormat = `{"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-haiku-4-5-20251001",
	"content": [%s], "stop_reason": %s, "stop_sequence": null,
	"usage": {"input_tokens": 12, "cache_creation_input_tokens": 0, "cache_read_input_tokens": 0, "output_tokens": %d}}`

// Bedrock gives the same message and events.
var (
	claudeMessage = jsonf(claudeMessageFormat, jsonf(`{"type": "text", "text": %q}`, Answer), `"end_turn"`, 5)
	claudeEvents  = []json.RawMessage{
		jsonf(`{"type": "message_start", "message": `+claudeMessageFormat+`}`, "", "null", 1),
		jsonf(`{"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}`),
		jsonf(`{"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": %q}}`, answerStart),
		jsonf(`{"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": %q}}`, answerEnd),
		jsonf(`{"type": "content_block_stop", "index": 0}`),
		jsonf(`{"type": "message_delta", "delta": {"stop_reason": "end_turn", "stop_sequence": null}, "usage": {"output_tokens": 5}}`),
		jsonf(`{"type": "message_stop"}`),
	}
)
