// Package protocol reads the requests and replies of model APIs, so that the
// layers of the transport share one parse and know nothing of any provider.
package protocol

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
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
	var fields struct {
		Model               string `json:"model"`
		N                   int    `json:"n"`
		MaxTokens           int    `json:"max_tokens"`
		MaxCompletionTokens int    `json:"max_completion_tokens"`
		MaxOutputTokens     int    `json:"max_output_tokens"`
	}
	_ = json.Unmarshal(body, &fields) // a malformed body is the server's to refuse
	_, rest, _ := strings.Cut(req.URL.Path, "/openai/deployments/")
	deployment, _, _ := strings.Cut(rest, "/")
	described := Request{
		Operation:  OperationOf(req),
		Deployment: deployment,
		Model:      cmp.Or(fields.Model, deployment),
		MaxOutput:  max(fields.MaxTokens, fields.MaxCompletionTokens, fields.MaxOutputTokens, 0) * max(fields.N, 1),
		Body:       body,
	}
	req = req.Clone(context.WithValue(req.Context(), requestKey{}, described))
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
