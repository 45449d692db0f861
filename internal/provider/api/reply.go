package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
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

// Tokens is what a call used. Cached and CacheWrite are parts of Input.
type Tokens struct{ Input, Cached, CacheWrite, Output int }

// Stop is why a model stopped. Zero means that it had finished.
type Stop int

// The ways to stop early.
const (
	Failed Stop = iota + 1
	Refused
	Cut // at the token limit
	unfinished
)

// Inspect reads a server's answer to a call of op. Recordings are checked by
// it on replay, so it must never find a flaw in what it once let through.
func Inspect(op Operation, status int, data []byte) Reply {
	r := Reply{Status: status, Body: data}
	if status/100 != 2 {
		r.Failure, r.Flaw = parseFailure(op, status, data), "is an error"
		return r
	}
	var s summary
	switch trimmed := bytes.TrimSpace(data); {
	case json.Valid(trimmed):
		s.read(trimmed)
		s.finished = true
	case bytes.HasPrefix(trimmed, []byte("data:")) || bytes.Contains(trimmed, []byte("\ndata:")):
		r.Stream = true
		s.readEvents(trimmed)
	default:
		r.Flaw = "is not JSON"
		return r
	}
	// vLLM's error is a bare message, which an answer may have too.
	unanswered := op == Chat && !s.hasChoices || op == Embeddings && !s.hasEmbeddings
	if s.errorObject != nil {
		r.Failure = parseFailure(op, status, s.errorObject)
	} else if unanswered && s.hasMessage && !r.Stream && bytes.Contains(data, []byte(`"error"`)) {
		r.Failure = parseFailure(op, status, data)
	}
	r.Model, r.Text, r.Tokens, r.Flaw = s.model, s.text.String(), s.tokens, s.flaw(op)
	return r
}

// Answered reports whether a model did the work, and so whether it is billed.
func (r Reply) Answered() bool {
	return r.Status/100 == 2 && (r.Failure == nil || r.Tokens != Tokens{})
}

// summary gathers what matters from a reply, or from the events of a stream.
type summary struct {
	model       string
	text        strings.Builder
	tokens      Tokens
	errorObject []byte
	stop        string // the finish reason, in its provider's word

	hasPayload, hasChoices, hasEmbeddings, hasMessage, callsTool, refused, finished bool
}

// read adds a reply or an event, in the shape of any provider.
func (s *summary) read(data []byte) {
	var o struct {
		Type, Status, Model, Text string
		Usage                     *usage
		Error                     json.RawMessage
		Message, Response, Delta  json.RawMessage // what an event wraps
		openAIObject
		anthropicObject
	}
	_ = json.Unmarshal(data, &o) // a field of an unexpected type must not hide the others
	if present(o.Error) || o.Type == "error" || data[0] == '[' && bytes.Contains(data, []byte(`"error"`)) {
		s.errorObject = data
	}
	s.hasMessage = s.hasMessage || bytes.HasPrefix(o.Message, []byte(`"`))
	s.model, s.stop, s.tokens = cmp.Or(s.model, o.Model), cmp.Or(o.StopReason, o.Status, s.stop), o.Usage.update(s.tokens)
	s.text.WriteString(o.Text)
	s.hasPayload = s.hasPayload || data[0] == '{' && present(data)
	o.addTo(s)

	for _, inner := range []json.RawMessage{o.Message, o.Response, o.Delta} {
		if bytes.HasPrefix(inner, []byte("{")) {
			s.read(inner)
		}
	}
	if o.Type == "response.output_text.delta" {
		chatMessage{Content: o.Delta}.addTo(s)
	}
	if anyProvider(func(p provider) bool { return slices.Contains(p.lastEvents, o.Type) }) {
		s.finished = true
		if s.stop == "in_progress" {
			s.stop = ""
		}
	}
}

func (s *summary) readEvents(stream []byte) {
	var data []byte // an event's data may go on in the next line
	for line := range bytes.Lines(stream) {
		rest, ok := bytes.CutPrefix(line, []byte("data:"))
		if !ok {
			continue
		}
		switch data = bytes.TrimSpace(append(data, rest...)); {
		case string(data) == "[DONE]":
			s.finished, data = true, nil
		case json.Valid(data):
			s.read(data)
			data = nil
		}
	}
	s.finished = s.finished && len(data) == 0
}

func (s *summary) flaw(op Operation) string {
	var stop Stop
	for _, p := range providers {
		stop = cmp.Or(stop, p.stops[s.stop])
	}
	switch {
	case s.errorObject != nil, stop == Failed:
		return "is an error"
	case s.refused, stop == Refused:
		return "is a refusal"
	case !s.finished, stop == unfinished:
		return "is unfinished"
	case !s.hasPayload, op == Chat && !s.hasChoices:
		return "holds no answer"
	case stop == Cut && s.text.Len() == 0 && !s.callsTool:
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

// jsonText returns a string's text, nothing for null, and other JSON as it is.
func jsonText(value []byte) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}
