package scripted

import (
	"encoding/json"
	"net/http"
)

// OpenAI serves chat completions, responses and embeddings.
var OpenAI = Provider{
	Handler: requireHeader("Authorization", "Bearer "+key, routes(map[string]http.HandlerFunc{
		"POST /v1/chat/completions": decoded(openAIChat),
		"POST /v1/responses":        decoded(openAIResponse),
		"POST /v1/embeddings":       decoded(openAIEmbeddings),
	})),
	BaseURLs: map[string]string{"OPENAI_BASE_URL": "/v1"},
	Account:  map[string]string{"OPENAI_API_KEY": key, "OPENAI_PROJECT_ID": project},
}

type openAIRequest struct {
	Model         string
	Input         texts
	Stream        bool
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
}

func openAIChat(w http.ResponseWriter, _ *http.Request, req openAIRequest) {
	const usage = `{"prompt_tokens": 12, "completion_tokens": 5, "total_tokens": 17}`
	completion := func(object string, choices json.RawMessage, usage string) json.RawMessage {
		return jsonf(`{"id": "chatcmpl-1", "object": %q, "created": 1790000000, "model": %q, "choices": [%s], "usage": %s}`,
			object, req.Model, choices, usage)
	}
	if !req.Stream {
		writeJSON(w, completion("chat.completion", jsonf(`{"index": 0, "finish_reason": "stop", "logprobs": null,
			"message": {"role": "assistant", "content": %q, "refusal": null, "annotations": []}}`, Answer), usage))
		return
	}
	chunk := func(choices json.RawMessage, usage string) string {
		return "data: " + marshal(completion("chat.completion.chunk", choices, usage)) + "\n\n"
	}
	chunks := []string{
		chunk(jsonf(`{"index": 0, "delta": {"role": "assistant", "content": "", "refusal": null}, "finish_reason": null}`), "null"),
		chunk(jsonf(`{"index": 0, "delta": {"content": %q}, "finish_reason": null}`, answerStart), "null"),
		chunk(jsonf(`{"index": 0, "delta": {"content": %q}, "finish_reason": null}`, answerEnd), "null"),
		chunk(jsonf(`{"index": 0, "delta": {}, "finish_reason": "stop"}`), "null"),
	}
	if req.StreamOptions.IncludeUsage {
		chunks = append(chunks, chunk(nil, usage))
	}
	writeStream(w, "text/event-stream", append(chunks, "data: [DONE]\n\n")...)
}

func openAIResponse(w http.ResponseWriter, _ *http.Request, req openAIRequest) {
	const (
		response = `{"id": "resp_1", "object": "response", "created_at": 1790000000, "model": %q, "status": %q,
			"error": null, "incomplete_details": null, "output": [%s], "usage": %s}`
		usage = `{"input_tokens": 12, "input_tokens_details": {"cached_tokens": 0},
			"output_tokens": 5, "output_tokens_details": {"reasoning_tokens": 0}, "total_tokens": 17}`
		message = `{"id": "msg_1", "type": "message", "role": "assistant", "status": %q, "content": [%s]}`
		part    = `{"type": "output_text", "text": %q, "annotations": []}`
		place   = `"item_id": "msg_1", "output_index": 0, "content_index": 0`
	)
	item := jsonf(message, "completed", jsonf(part, Answer))
	completed := jsonf(response, req.Model, "completed", item, usage)
	if !req.Stream {
		writeJSON(w, completed)
		return
	}
	var events []json.RawMessage
	add := func(kind, members string, args ...any) {
		events = append(events, jsonf(`{"type": "response.%s", "sequence_number": %d, %s}`, kind, len(events), jsonf(members, args...)))
	}
	add("created", `"response": `+response, req.Model, "in_progress", "", "null")
	add("output_item.added", `"output_index": 0, "item": `+message, "in_progress", "")
	add("content_part.added", place+`, "part": `+part, "")
	add("output_text.delta", place+`, "delta": %q`, answerStart)
	add("output_text.delta", place+`, "delta": %q`, answerEnd)
	add("output_text.done", place+`, "text": %q`, Answer)
	add("content_part.done", place+`, "part": `+part, Answer)
	add("output_item.done", `"output_index": 0, "item": %s`, item)
	add("completed", `"response": %s`, completed)
	writeEvents(w, events)
}

func openAIEmbeddings(w http.ResponseWriter, _ *http.Request, req openAIRequest) {
	var data []json.RawMessage
	for i, text := range req.Input {
		data = append(data, jsonf(`{"object": "embedding", "index": %d, "embedding": %s}`, i, marshal(Vector(text))))
	}
	writeJSON(w, jsonf(`{"object": "list", "model": %q, "data": %s, "usage": {"prompt_tokens": 12, "total_tokens": 12}}`,
		req.Model, marshal(data)))
}
