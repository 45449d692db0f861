package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
)

// Reply is a server's whole answer to a model call.
type Reply struct {
	Status  int
	Body    []byte
	Stream  bool     // Body is server-sent events
	Model   string   // as the reply reports it
	Text    string   // what a stream's pieces add up to
	Tokens  Tokens   // zero if the reply does not say
	Failure *Failure // set for an error, whatever status it came under
	Flaw    string   // why the reply is not fit to record, to follow "the reply"; "" if it is
}

// Inspect reads a server's answer to a call of op.
func Inspect(op Operation, status int, data []byte) Reply {
	r := Reply{Status: status, Body: data}
	if status/100 != 2 {
		r.Failure, r.Flaw = parseFailure(status, data), "is an error"
		return r
	}
	var s summary
	switch trimmed := bytes.TrimSpace(data); {
	case json.Valid(trimmed):
		s.add(trimmed)
		s.finished = true
	case bytes.HasPrefix(trimmed, []byte("data:")) || bytes.Contains(trimmed, []byte("\ndata:")):
		r.Stream = true
		s.addEvents(trimmed)
	default:
		r.Flaw = "is not JSON"
		return r
	}
	r.Model, r.Text, r.Tokens, r.Failure = s.model, s.text.String(), s.tokens, s.failure
	r.Flaw = s.flaw(op)
	return r
}

// Answered reports whether a model did the work, and so whether it is billed.
func (r Reply) Answered() bool {
	return r.Status/100 == 2 && (r.Failure == nil || r.Tokens != Tokens{})
}

// summary gathers what matters from a reply, or from the events of a stream.
type summary struct {
	model    string
	text     strings.Builder
	tokens   Tokens
	failure  *Failure
	stop     string // why the model stopped, in its provider's word
	payload  bool   // there is an object with something in it
	choices  bool
	calls    bool // the model calls a tool
	refused  bool
	finished bool
}

// object is the union of the objects and events that the four operations send.
type object struct {
	Type, Model, Status string
	StopReason          string `json:"stop_reason"`
	Error               json.RawMessage
	Usage               *usage
	Choices             []struct {
		FinishReason   string `json:"finish_reason"`
		Error          json.RawMessage
		Message, Delta part
	}
	Output            []struct{ Content []struct{ Type string } }
	IncompleteDetails struct{ Reason string } `json:"incomplete_details"`
	// Events wrap these.
	Message, Response, Delta json.RawMessage
	Text                     string
}

type part struct {
	Content   json.RawMessage
	Refusal   string
	ToolCalls []struct{} `json:"tool_calls"`
}

func (s *summary) addEvents(stream []byte) {
	var data []byte
	flush := func() {
		switch data = bytes.TrimSpace(data); {
		case string(data) == "[DONE]":
			s.finished = true
		case json.Valid(data):
			s.add(data)
		default:
			return // an event's data may go on in the next line
		}
		data = nil
	}
	for line := range bytes.Lines(stream) {
		if rest, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			data = append(data, rest...)
			flush()
		}
	}
	s.finished = s.finished && len(data) == 0
}

func (s *summary) add(data []byte) {
	var o object
	_ = json.Unmarshal(data, &o) // a field of an unexpected type must not hide the others
	if present(o.Error) || o.Type == "error" || data[0] == '[' && bytes.Contains(data, []byte(`"error"`)) {
		s.failure = parseFailure(http.StatusOK, data)
	}
	s.model = cmp.Or(s.model, o.Model)
	s.stop = cmp.Or(o.IncompleteDetails.Reason, o.StopReason, o.Status, s.stop)
	s.tokens = o.Usage.update(s.tokens)
	s.text.WriteString(o.Text)
	s.payload = s.payload || data[0] == '{' && present(data)

	for _, c := range o.Choices {
		if present(c.Error) {
			s.failure = parseFailure(http.StatusOK, c.Error)
		}
		if c.FinishReason != "" {
			s.finished = true
			s.refused = s.refused || c.FinishReason == "content_filter"
			s.stop = c.FinishReason
		}
		s.addPart(c.Message)
		s.addPart(c.Delta)
		s.choices = true
	}
	for _, item := range o.Output {
		for _, c := range item.Content {
			s.refused = s.refused || c.Type == "refusal"
		}
	}
	for _, inner := range []json.RawMessage{o.Message, o.Response, o.Delta} {
		if len(inner) > 0 && inner[0] == '{' {
			s.add(inner)
		}
	}
	switch o.Type {
	case "response.output_text.delta":
		s.addPart(part{Content: o.Delta})
	case "response.completed", "response.incomplete", "message_stop":
		s.finished = true
		if s.stop == "in_progress" {
			s.stop = ""
		}
	}
}

func (s *summary) addPart(p part) {
	s.refused = s.refused || p.Refusal != ""
	s.calls = s.calls || len(p.ToolCalls) > 0
	var text string
	if present(p.Content) && json.Unmarshal(p.Content, &text) != nil {
		text = string(p.Content) // a list of parts
	}
	s.text.WriteString(text)
}

func (s *summary) flaw(op Operation) string {
	switch {
	case s.failure != nil, s.stop == "error", s.stop == "failed", s.stop == "cancelled":
		return "is an error"
	case s.refused, s.stop == "refusal", s.stop == "content_filter":
		return "is a refusal"
	case !s.finished, s.stop == "queued", s.stop == "in_progress":
		return "is unfinished"
	case !s.payload, op == Chat && !s.choices:
		return "holds no answer"
	case s.stop == "length" && s.text.Len() == 0 && !s.calls:
		return "reached its token limit before any text"
	}
	return ""
}

// present reports whether a JSON value says anything.
func present(value []byte) bool {
	switch string(bytes.TrimSpace(value)) {
	case "", "null", "false", `""`, "{}", "[]":
		return false
	}
	return true
}
