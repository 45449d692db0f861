package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// summary gathers what matters from a reply, or from the events of a stream.
type summary struct {
	route route

	model       string
	text        strings.Builder
	besideText  int // bytes of thought and of tool calls
	tokens      Tokens
	errorObject []byte
	stop        string // the finish reason, in its provider's word

	recognised bool // some part has the shape of a provider's reply
	ofService  bool // some part has a member that a RAG service adds, and no provider
	finished   bool // the provider's mark of the end was seen
	open       bool // the last part says that more is to come
	truncated  bool // the stream ends within an event

	hasPayload, hasChoices, hasEmbeddings, hasMessage, callsTool, refused bool
}

// readValue reads a reply that is one JSON value.
func (s *summary) readValue(data []byte) {
	if s.route.op != geminiList {
		s.add(data)
		s.hasPayload = s.hasPayload || s.route.anyReply && present(data)
		s.finished = !s.open && (s.finished || s.route.op != geminiStream)
		return
	}
	for _, event := range gjson.ParseBytes(data).Array() {
		s.add([]byte(event.Raw))
	}
}

// readStream reports whether the route's replies can be of the stream's type.
func (s *summary) readStream(streamType string, data []byte) bool {
	switch {
	case streamType == serverSentEvents:
		s.truncated = !s.readEvents(bytes.TrimSpace(data))
	case s.route.op.InFirstRelease():
		return false
	case streamType == jsonLines:
		s.truncated = !s.readLines(data)
	case streamType == awsEvents:
		s.truncated = !s.readFrames(data)
	case s.route.op.isGateway() && isPlain(streamType, bytes.TrimSpace(data)):
		s.hasPayload = true
	default:
		return false
	}
	// Nothing marks the end of a stream in an unknown shape, but that of the response.
	s.finished = s.finished || s.route.op.isGateway() && !s.recognised
	return true
}

// isPlain reports whether a body is neither a web page, such as a proxy's, nor JSON that was cut short.
func isPlain(contentType string, body []byte) bool {
	return len(body) > 0 && body[0] != '{' && !bytes.HasPrefix(body, []byte("[{")) && !strings.HasPrefix(contentType, "text/html")
}

// add reads a reply or an event.
func (s *summary) add(data []byte) {
	if s.route.read == nil {
		s.readCompatible(data)
	}
	if !s.route.commonPath && !s.route.anyReply && s.route.read == nil {
		return
	}
	event := gjson.ParseBytes(data)
	s.ofService = s.ofService || s.route.commonPath && members(event.Map()).has("answer", "sources", "contexts")
	if s.route.read != nil {
		if present([]byte(event.Get("error").Raw)) {
			s.errorObject = data
		}
		s.route.read(s, event)
		s.hasPayload = s.recognised
	}
	if s.route.anyReply {
		for _, read := range []func(*summary, gjson.Result){readBedrock, readGemini, readOllama, readCohereChat, readRanking} {
			read(s, event)
		}
	}
}

// readCompatible reads the shapes of OpenAI and Anthropic.
func (s *summary) readCompatible(data []byte) {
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
	if !strings.HasPrefix(o.Type, "response.reasoning") {
		s.text.WriteString(o.Text)
	}
	s.hasPayload = s.hasPayload || data[0] == '{' && present(data)
	s.recognised = s.recognised || o.Model != "" && s.tokens != Tokens{} && !s.route.anyReply
	o.openAIObject.addTo(s)
	o.anthropicObject.addTo(s)

	for _, inner := range []json.RawMessage{o.Message, o.Response, o.Delta} {
		if bytes.HasPrefix(inner, []byte("{")) {
			s.readCompatible(inner)
		}
	}
	if o.Type == "response.output_text.delta" {
		chatMessage{Content: o.Delta}.addTo(s)
	}
	s.recognised = s.recognised || o.Type == "message_start" || strings.HasPrefix(o.Type, "response.") || strings.HasPrefix(o.Type, "content_block_")
	if anyProvider(func(p provider) bool { return slices.Contains(p.lastEvents, o.Type) }) {
		s.recognised, s.finished = true, true
		if s.stop == "in_progress" {
			s.stop = ""
		}
	}
}

// end notes a finish reason, if there is one.
func (s *summary) end(reason string) {
	if reason != "" {
		s.recognised, s.finished, s.stop = true, true, reason
	}
}

// write notes text at a path that may lead to one string or to lists of them.
func (s *summary) write(text gjson.Result) {
	if !text.IsArray() {
		s.text.WriteString(text.Str)
		return
	}
	for _, inner := range text.ForEach {
		s.write(inner)
	}
}

// goesOn reports whether the model may have done more work than the reply shows.
func (s *summary) goesOn() bool { return !s.finished || s.truncated || stopOf(s.stop) == unfinished }

func (s *summary) flaw() (flaw string, broken bool) {
	stop := stopOf(s.stop)
	empty := !s.hasPayload || (s.route.op == Chat || s.route.op == completions) && !s.hasChoices
	broken = s.errorObject != nil || !s.finished || s.truncated || empty
	switch {
	case s.errorObject != nil, stop == Failed:
		flaw = "is an error"
	case s.refused, stop == Refused:
		flaw = "is a refusal"
	case s.goesOn():
		flaw = "is unfinished"
	case empty:
		flaw = "holds no answer"
	case stop == Cut && s.text.Len() == 0 && !s.callsTool:
		flaw = "reached its token limit before any text"
	}
	return flaw, broken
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

// sum adds up the numbers at some paths of v.
func sum(v gjson.Result, paths ...string) (n int) {
	for _, path := range paths {
		for _, number := range v.Get(path).Array() {
			n += int(number.Int())
		}
	}
	return n
}
