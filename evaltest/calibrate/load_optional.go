package calibrate

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/score/sample"
)

// parseAccept reads one text or a list of them.
func parseAccept(raw json.RawMessage) (accept []string, _ error) {
	for _, item := range gjson.ParseBytes(raw).Array() {
		text, ok := scalar(json.RawMessage(item.Raw))
		if !ok || item.IsBool() {
			return nil, errors.New("accept is not read, since it is not a list of texts")
		}
		if strings.TrimSpace(text) != "" {
			accept = append(accept, text)
		}
	}
	return accept, nil
}

// parseHistory reads a list of {role, content} or of {speaker, text}.
func parseHistory(raw json.RawMessage) (history []judge.Turn, _ error) {
	if string(raw) == `""` {
		return nil, nil
	}
	for _, item := range gjson.ParseBytes(raw).Array() {
		content := item.Get("content")
		if !content.Exists() {
			content = item.Get("text")
		}
		role := strings.ToLower(cmp.Or(item.Get("role").Str, item.Get("speaker").Str))
		if role == "agent" {
			role = sample.Assistant
		}
		switch {
		case role == "system" || role == "tool": // the user never saw it
		case role != sample.User && role != sample.Assistant, content.Type != gjson.String:
			return nil, errors.New(`history is not read, since it is not a list of {"role": "user" or "assistant", "content": text}`)
		default:
			history = append(history, judge.Turn{Role: role, Content: content.Str})
		}
	}
	return history, nil
}
