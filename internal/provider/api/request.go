package api

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Operation is a kind of model call. It is part of a recording's key and file name.
type Operation string

// OperationOf returns the operation of req, or "" if it is no model call.
func OperationOf(req *http.Request) Operation {
	path := strings.TrimRight(req.URL.Path, "/")
	// An Assistants thread has messages too, and posting one changes the thread.
	if req.Method != http.MethodPost || strings.Contains(path, "/threads/") {
		return ""
	}
	for _, p := range providers {
		for ending, op := range p.endings {
			if strings.HasSuffix(path, ending) {
				return op
			}
		}
	}
	return ""
}

// Request describes a model call.
type Request struct {
	Operation  Operation
	Deployment string // the model as the path names it, if it does
	Model      string // as asked for; the deployment if the body names none
	MaxOutput  int    // the most tokens that all its choices may hold; 0: no limit given
	Body       []byte
}

type requestKey struct{}

// WithBody returns a copy of the model call req that carries body, and that
// [Of] can describe.
func WithBody(req *http.Request, body []byte) *http.Request {
	_, rest, _ := strings.Cut(req.URL.Path, AzureDeployments)
	deployment, _, _ := strings.Cut(rest, "/")
	described, choices := Request{Operation: OperationOf(req), Deployment: deployment, Body: body}, 1
	for name, value := range gjson.ParseBytes(body).ForEach { // a malformed body is the server's to refuse
		switch {
		case name.Str == "model":
			described.Model = strings.Clone(value.Str)
		case name.Str == "n":
			choices = max(int(value.Int()), 1)
		case anyProvider(func(p provider) bool { return slices.Contains(p.limitFields, name.Str) }):
			described.MaxOutput = max(described.MaxOutput, int(value.Int()))
		}
	}
	described.MaxOutput *= choices
	described.Model = cmp.Or(described.Model, described.Deployment)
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
