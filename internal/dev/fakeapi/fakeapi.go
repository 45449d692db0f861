// Package fakeapi is a scripted model provider for tests. It is no model: it
// echoes, and makes up vectors from the length of their text.
package fakeapi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/internal/base/modelcall"
)

// Key is the credential in the config that [Provider.API] returns.
const Key = "sk-test/0123456789abcdef"

// Provider is both a handler, for a loopback server, and a transport that
// needs no socket, for synctest and for hosts that must never be dialled.
type Provider struct {
	Delay time.Duration
	// Script may answer a call itself. If it writes nothing, the usual answer follows.
	Script func(w http.ResponseWriter, c Call)

	mu             sync.Mutex
	calls          []Call
	inFlight, peak int
	kept           atomic.Int32
}

// Call is one request that the provider received.
type Call struct {
	*http.Request
	N        int // counting from 1
	At       time.Time
	InFlight int // on arrival, itself included
	Text     string
}

// Calls returns the requests so far.
func (p *Provider) Calls() []Call {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.calls)
}

// Peak returns the most requests that were in flight at once.
func (p *Provider) Peak() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.peak
}

// API returns a plain go-openai config that reaches only p, in memory.
func (p *Provider) API() openai.ClientConfig {
	config := openai.DefaultConfig(Key)
	config.BaseURL, config.HTTPClient = "http://127.0.0.1/v1", p
	return config
}

// Do implements [openai.HTTPDoer].
func (p *Provider) Do(req *http.Request) (*http.Response, error) {
	resp, err := p.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	return resp, modelcall.WhenSettled(req.Context(), func(keep bool) error {
		if keep && resp.StatusCode == http.StatusOK {
			p.kept.Add(1)
		}
		return nil
	})
}

// Kept returns how many of the replies from [Provider.Do] a recorder would have saved.
func (p *Provider) Kept() int { return int(p.kept.Load()) }

// RoundTrip implements [http.RoundTripper].
func (p *Provider) RoundTrip(req *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	p.ServeHTTP(w, req)
	if err := req.Context().Err(); err != nil {
		return nil, err
	}
	return w.Result(), nil
}

func (p *Provider) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	var body []byte
	if req.Body != nil {
		body, _ = io.ReadAll(req.Body)
	}
	p.mu.Lock()
	p.inFlight++
	p.peak = max(p.peak, p.inFlight)
	c := Call{req, len(p.calls) + 1, time.Now(), p.inFlight, string(body)}
	p.calls = append(p.calls, c)
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		p.inFlight--
		p.mu.Unlock()
	}()

	scripted := &httptest.ResponseRecorder{Body: new(bytes.Buffer)} // Code is 0 until it is written to
	if p.Script != nil {
		p.Script(scripted, c)
	}
	maps.Copy(w.Header(), scripted.Header())
	if scripted.Code != 0 {
		w.WriteHeader(scripted.Code)
		_, _ = w.Write(scripted.Body.Bytes())
		return
	}
	if c.Sleep(p.Delay) {
		_, _ = io.WriteString(w, c.answer())
	}
}

// Sleep waits for d, and reports whether the caller is still there.
func (c Call) Sleep(d time.Duration) bool {
	// Under synctest, timers that start out due fire on their callers' threads
	// with one race context, which crashes -race: https://go.dev/issue/78156.
	if d <= 0 {
		return c.Context().Err() == nil
	}
	select {
	case <-time.After(d):
		return true
	case <-c.Context().Done():
		return false
	}
}

// Fields returns the members of the request's body.
func (c Call) Fields() (fields map[string]json.RawMessage) {
	_ = json.Unmarshal([]byte(c.Text), &fields)
	return fields
}

// Messages returns those of a chat request.
func (c Call) Messages() (messages []openai.ChatCompletionMessage) {
	_ = json.Unmarshal(c.Fields()["messages"], &messages)
	return messages
}

// Inputs returns the texts of an embedding request.
func (c Call) Inputs() (texts []string) {
	for _, input := range gjson.Get(c.Text, "input").Array() {
		texts = append(texts, input.Str)
	}
	return texts
}

func (c Call) answer() string {
	model := gjson.Get(c.Text, "model").Str
	if gjson.Get(c.Text, "response_format").Exists() {
		return Chat(model, Verdict)
	}
	if !strings.HasSuffix(c.URL.Path, "/embeddings") {
		return Chat(model, fmt.Sprint("reply ", c.N))
	}
	var data []string
	for i, text := range slices.Backward(c.Inputs()) { // only the index says which is which
		data = append(data, fmt.Sprintf(`{"index":%d,"embedding":[%d,0.1]}`, i, len(text)))
	}
	return fmt.Sprintf(`{"model":%q,"data":[%s],"usage":{"prompt_tokens":%d}}`, model, strings.Join(data, ","), len(data))
}

// Verdict is the answer to any request for structured output.
const Verdict = `{"reasoning":"Scripted.","context_relevance":9,"answer_similarity":9,"faithfulness":9,"hallucination":false}`

// Chat returns a chat completion that used 20 tokens in and 10 out.
func Chat(model, content string) string {
	return fmt.Sprintf(`{"model":%q,"choices":[{"message":{"role":"assistant","content":%q},"finish_reason":"stop"}],`+
		`"usage":{"prompt_tokens":20,"completion_tokens":10}}`, model, content)
}

// Completion returns a chat completion that names no model and no usage.
func Completion(content, finishReason, refusal string) string {
	body, _ := json.Marshal(openai.ChatCompletionResponse{Choices: []openai.ChatCompletionChoice{{
		Message:      openai.ChatCompletionMessage{Role: "assistant", Content: content, Refusal: refusal},
		FinishReason: openai.FinishReason(finishReason),
	}}})
	return string(body)
}

// Send writes a reply. The header is names and values in turn.
func Send(w http.ResponseWriter, status int, body string, header ...string) {
	for pair := range slices.Chunk(header, 2) {
		w.Header().Set(pair[0], pair[1])
	}
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

// Always returns a provider that gives every call the same reply.
func Always(status int, body string, header ...string) *Provider {
	return &Provider{Script: func(w http.ResponseWriter, _ Call) { Send(w, status, body, header...) }}
}

// Saying returns a provider whose model always says content.
func Saying(content string) *Provider { return Always(http.StatusOK, Completion(content, "stop", "")) }

// Func is a function that serves as a transport or as an SDK's HTTP client.
type Func func(*http.Request) (*http.Response, error)

// RoundTrip implements [http.RoundTripper].
func (f Func) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

// Do implements [openai.HTTPDoer].
func (f Func) Do(req *http.Request) (*http.Response, error) { return f(req) }
