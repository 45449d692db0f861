package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
)

// Reply is a server's whole answer to a model call.
type Reply struct {
	Status  int
	Body    []byte
	Stream  string   // the content type of a Body that is not one JSON value
	Model   string   // as the reply reports it
	Text    string   // what a stream's pieces add up to
	Tokens  Tokens   // zero if the reply does not say
	Failure *Failure // set for an error, whatever status it came under
	Flaw    string   // why the reply is not fit to record, to follow "the reply"; "" if it is
	// Broken is set with a flaw for which no release would have recorded the
	// reply. A recording with any other flaw goes on replaying.
	Broken bool
	// Foreign means that no model answered, but a service with the same path.
	Foreign bool

	written int // bytes of text, thought and tool calls; -1 if the model may yet write more
}

// Stop is why a model stopped. Zero means that it had finished.
type Stop int

// The ways to stop early.
const (
	Failed Stop = iota + 1
	Refused
	Cut // at the token limit
	unfinished
)

// stopOf reads a finish reason in the words of any provider.
func stopOf(reason string) (stop Stop) {
	// Gemini's compatible endpoint gives its own reason after a colon.
	reason, _, _ = strings.Cut(strings.ToLower(reason), ":")
	for _, p := range providers {
		stop = cmp.Or(stop, p.stops[reason])
	}
	return stop
}

// Inspect reads a server's answer to a call of op.
func Inspect(op Operation, status int, data []byte) Reply {
	r := Reply{Status: status, Body: data}
	if status/100 != 2 {
		r.Failure, r.Flaw, r.Broken = parseFailure(op, status, data), "is an error", true
		return r
	}
	s := summary{route: routeOf(op)}
	if trimmed := bytes.TrimSpace(data); json.Valid(trimmed) {
		s.readValue(trimmed)
	} else if r.Stream = StreamType(data); !s.readStream(r.Stream, data) {
		r.Stream, r.Flaw, r.Broken = "", "is not JSON", true
		r.Foreign = s.route.commonPath
		return r
	}
	// vLLM's error is a bare message, which an answer may have too.
	unanswered := op == Chat && !s.hasChoices || op == Embeddings && !s.hasEmbeddings
	if s.errorObject != nil {
		r.Failure = parseFailure(op, status, s.errorObject)
	} else if unanswered && s.hasMessage && r.Stream == "" && bytes.Contains(data, []byte(`"error"`)) {
		r.Failure = parseFailure(op, status, data)
	}
	r.Model, r.Text, r.Tokens, r.written = s.model, s.text.String(), s.tokens, s.text.Len()+s.besideText
	if s.goesOn() {
		r.written = -1
	}
	r.Flaw, r.Broken = s.flaw()
	if r.Foreign = s.route.commonPath && (!s.recognised || s.ofService) && r.Failure == nil; r.Foreign {
		r.Flaw = "is not in the shape of that API"
	}
	return r
}

// Answered reports whether a model did the work, and so whether it is billed.
func (r Reply) Answered() bool {
	return r.Status/100 == 2 && !r.Foreign && (r.Failure == nil || r.Tokens != Tokens{})
}

// IsBinary reports whether the reply cannot be kept as text.
func (r Reply) IsBinary() bool {
	return r.Stream != "" && r.Stream != jsonLines && !strings.HasPrefix(r.Stream, "text/")
}
