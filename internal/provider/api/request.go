// Package api reads the requests and replies of model APIs, so that the
// layers of the transport share one parse and know nothing of any provider.
package api

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// Operation is the end of a model call's path.
type Operation string

// The operations that count as model calls.
const (
	Chat       Operation = "chat/completions"
	Embeddings Operation = "embeddings"
	Responses  Operation = "responses"
	Messages   Operation = "messages"
)

// OperationOf returns the operation of req, or "" if it is no model call.
func OperationOf(req *http.Request) Operation {
	path := strings.TrimRight(req.URL.Path, "/")
	// An Assistants thread has messages too, and posting one changes the thread.
	if req.Method != http.MethodPost || strings.Contains(path, "/threads/") {
		return ""
	}
	for _, op := range []Operation{Chat, Embeddings, Responses, Messages} {
		if strings.HasSuffix(path, "/"+string(op)) {
			return op
		}
	}
	return ""
}

// Request describes a model call.
type Request struct {
	Operation  Operation
	Deployment string // Azure's, from the path
	Model      string // as asked for; the deployment if the body names none
	MaxOutput  int    // the most tokens that all its choices may hold; 0: no limit given
	Body       []byte
}

type requestKey struct{}

// WithBody returns a copy of the model call req that carries body, and that
// [Of] can describe.
func WithBody(req *http.Request, body []byte) *http.Request {
	_, rest, _ := strings.Cut(req.URL.Path, "/openai/deployments/")
	deployment, _, _ := strings.Cut(rest, "/")
	described, choices := Request{Operation: OperationOf(req), Deployment: deployment, Model: deployment, Body: body}, 1
	for name, value := range gjson.ParseBytes(body).ForEach { // a malformed body is the server's to refuse
		switch name.Str {
		case "model":
			described.Model = cmp.Or(strings.Clone(value.Str), deployment)
		case "n":
			choices = max(int(value.Int()), 1)
		case "max_tokens", "max_completion_tokens", "max_output_tokens":
			described.MaxOutput = max(described.MaxOutput, int(value.Int()))
		}
	}
	described.MaxOutput *= choices
	req = req.WithContext(context.WithValue(req.Context(), requestKey{}, described))
	req.ContentLength = int64(len(body))
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	req.Body, _ = req.GetBody()
	return req
}

// Of describes a request that came from [WithBody].
func Of(req *http.Request) Request {
	described, _ := req.Context().Value(requestKey{}).(Request)
	return described
}
