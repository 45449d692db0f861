// Package chattest scripts an OpenAI-compatible server for tests, in memory.
package chattest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	"github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/internal/base/modelcall"
)

// Key is the credential in the config that [Server.API] returns.
const Key = "sk-test/0123456789abcdef"

// Request is what the server was sent.
type Request struct {
	Raw      string
	Fields   map[string]json.RawMessage
	Messages []openai.ChatCompletionMessage
	Input    []string
	Original string // the body that this one stands in for, if any
	Attempt  int
}

// Server answers with Reply, and notes each request and whether a recorder
// would have kept the reply.
type Server struct {
	Reply func(Request) (status int, body string)

	mu       sync.Mutex
	requests []Request
	kept     int
}

// Saying returns a server whose model always says content.
func Saying(content string) *Server {
	return Sending(http.StatusOK, Completion(content, "stop", ""))
}

// Sending returns a server that always sends the same status and body.
func Sending(status int, body string) *Server {
	return &Server{Reply: func(Request) (int, string) { return status, body }}
}

// Completion returns the body of a chat reply.
func Completion(content, finishReason, refusal string) string {
	body, _ := json.Marshal(openai.ChatCompletionResponse{Choices: []openai.ChatCompletionChoice{{
		Message:      openai.ChatCompletionMessage{Role: "assistant", Content: content, Refusal: refusal},
		FinishReason: openai.FinishReason(finishReason),
	}}})
	return string(body)
}

// API returns a config that reaches only s.
func (s *Server) API() openai.ClientConfig {
	api := openai.DefaultConfig(Key)
	api.BaseURL, api.HTTPClient = "http://127.0.0.1/v1", s
	return api
}

// Do implements [openai.HTTPDoer].
func (s *Server) Do(req *http.Request) (*http.Response, error) {
	raw, err := io.ReadAll(req.Body)
	if err != nil {
		return nil, err
	}
	ctx := req.Context()
	r := Request{Raw: string(raw), Original: string(modelcall.Original(ctx)), Attempt: modelcall.Attempt(ctx)}
	for _, into := range []any{&r, &r.Fields} {
		if err := json.Unmarshal(raw, into); err != nil {
			return nil, err
		}
	}
	s.mu.Lock()
	s.requests = append(s.requests, r)
	s.mu.Unlock()

	status, body := s.Reply(r)
	w := httptest.NewRecorder()
	w.WriteHeader(status)
	_, _ = w.WriteString(body)
	return w.Result(), modelcall.WhenSettled(ctx, func(keep bool) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		if keep && status == http.StatusOK {
			s.kept++
		}
		return nil
	})
}

// Requests returns the requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Kept returns how many replies would have been recorded.
func (s *Server) Kept() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.kept
}
