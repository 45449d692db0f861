package api

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// Request describes a request to the path of a model call.
type Request struct {
	Operation Operation
	Task      Task
	// IsCall is false if the body is in another shape, as for a service that happens to have the path.
	IsCall bool
	// Deployment is what the path adds to the body: mostly the model, with no project or region.
	Deployment string
	Model      string // as asked for; the one in the path if the body names none
	MaxOutput  int    // the most tokens that all its choices may hold; 0: no limit given
	Caveat     string // why a replay may differ from what the server would say now
	Body       []byte

	members members
}

type requestKey struct{}

// MayBeCall reports whether req goes to the path of a model call, or to one of paths.
func MayBeCall(req *http.Request, paths Paths) bool {
	_, _, known := routeAt(req)
	return known || paths.endingOf(req) != ""
}

// TakeBody reads and closes the body of req, for [Describe].
func TakeBody(req *http.Request) ([]byte, error) {
	var body bytes.Buffer // io.Copy fills it in one allocation; io.ReadAll takes several
	if req.Body != nil {
		defer req.Body.Close()
		if _, err := io.Copy(&body, req.Body); err != nil {
			return nil, fmt.Errorf("reading the request: %w", err)
		}
	}
	return body.Bytes(), nil
}

// Describe returns a copy of req that carries body, and that [Of] can describe.
// Whatever goes to one of paths is a model call.
func Describe(req *http.Request, body []byte, paths Paths) *http.Request {
	asked := Request{members: gjson.ParseBytes(body).Map()} // a malformed body is the server's to refuse
	r, inPath, known := routeAt(req)
	named := paths.endingOf(req)
	asked.Operation, asked.Task, asked.Deployment = r.op, r.task, inPath
	asked.Model = cmp.Or(strings.Clone(asked.members["model"].Str), inPath)
	if r.modelIn != nil {
		asked.Model, asked.Deployment = inPath, withGuardrail(withoutGeography(inPath), req.Header)
	}
	asked.IsCall = known && (r.fits == nil || NeedsKey(req.URL.Hostname()) || r.fits(candidate{asked.members, req, asked.Model}))
	switch {
	case named != "" && (!asked.IsCall || r.commonPath):
		asked.Operation, asked.Task, asked.IsCall = gatewayPrefix+Operation(named), Generate, true
		asked.Deployment, asked.Model = gatewayTarget(req, named), cmp.Or(asked.Model, req.URL.Query().Get("model"), named)
	case r.op == geminiStream && req.URL.Query().Get("alt") != "sse":
		asked.Operation = geminiList
	case r.op == bedrockInvoke:
		asked.Task = bedrockTask(asked.Model)
	case r.op == Responses && asked.members.has("conversation"):
		asked.Caveat = "it names a conversation, whose earlier turns are at the server and not in the recording"
	}
	if !asked.Operation.InFirstRelease() {
		asked.Model = cmp.Or(asked.Model, string(asked.Operation)) // so that it can be given a price
	}
	asked.MaxOutput = asked.members.maxOutput()
	return asked.carriedBy(req, body)
}

func (m members) maxOutput() int {
	limit, choices := 0, 1
	for _, p := range providers {
		for _, path := range p.limitFields {
			limit = max(limit, int(m.get(path).Int()))
		}
		for _, path := range p.choiceFields {
			choices = max(choices, int(m.get(path).Int()))
		}
	}
	return limit * choices
}

// WithBody returns a copy of the described call req that asks for only some of its inputs, in body.
func WithBody(req *http.Request, body []byte) *http.Request { return Of(req).carriedBy(req, body) }

func (r Request) carriedBy(req *http.Request, body []byte) *http.Request {
	r.Body = body
	req = req.WithContext(context.WithValue(req.Context(), requestKey{}, r))
	req.ContentLength = int64(len(body))
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	req.Body, _ = req.GetBody()
	return req
}

// Of describes a request that came from [Describe].
func Of(req *http.Request) Request {
	described, _ := req.Context().Value(requestKey{}).(Request)
	return described
}

// MayBeService reports whether a service under test could have the request's path and shape.
func (r Request) MayBeService() bool { return routeOf(r.Operation).commonPath }

// ServiceAdvice is for such a request, when it is refused.
const ServiceAdvice = "If the request goes to the service under test and not to a model, send it through an ordinary client."

// FromEnvironment reports whether the request may take its endpoint and key from OpenAI's variables.
func (r Request) FromEnvironment() bool {
	return r.Operation == Chat || r.Operation == Embeddings || r.Operation == Responses || r.Operation == completions
}
