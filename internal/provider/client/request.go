package client

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/internal/provider/defaultmodel"
)

const defaultMaxTokens = 500

// Format is how firmly a reply is held to JSON, firmest first.
type Format int

// The formats, in the order in which they are tried.
const (
	Schema Format = iota
	Object
	Plain
)

// Request is one chat completion. Zero fields mean the defaults.
type Request struct {
	API          openai.ClientConfig
	Model        string
	Profile      string // the model whose parameters apply, if Model is an alias
	System, User string
	History      []openai.ChatCompletionMessage // between System and User
	Temperature  float32
	MaxTokens    int
	Format       Format
	Schema       json.RawMessage            // needed by the Schema format
	Extra        map[string]json.RawMessage // set in the body last; nil removes a field
}

// WithModel returns r with the default in place of an empty Model.
func (r Request) WithModel() Request {
	if r.Model == "" {
		r.Model = defaultmodel.For(r.API)
	}
	return r
}

// Settings describes all that r asks for besides its messages and endpoint.
// Call [Request.WithModel] first.
func (r Request) Settings() string {
	fields, err := r.patch([]byte("{}"), r.recordedAs())
	if err != nil {
		fields = []byte(err.Error())
	}
	return r.Model + string(fields)
}

func (r Request) check() error {
	switch t := float64(r.Temperature); {
	case math.IsNaN(t) || t < 0 || t > 2:
		return fmt.Errorf("the Temperature field is %v: want 0 to 2", r.Temperature)
	case r.MaxTokens < 0:
		return fmt.Errorf("the MaxTokens field is %d: want a positive number, or 0 for %d", r.MaxTokens, defaultMaxTokens)
	case r.Format < Schema || r.Format > Plain:
		return fmt.Errorf("the Format field is %d, which is no format", r.Format)
	}
	for _, field := range []string{"model", "messages", "stream"} {
		if _, ok := r.Extra[field]; ok {
			return fmt.Errorf("ExtraBody may not set %q", field)
		}
	}
	for _, field := range slices.Sorted(maps.Keys(r.Extra)) {
		if value := r.Extra[field]; value != nil && !json.Valid(value) {
			return fmt.Errorf("ExtraBody[%q] is not JSON; a string needs its quotes", field)
		}
	}
	return nil
}

func (r Request) limit() int { return cmp.Or(r.MaxTokens, defaultMaxTokens) }

// patch adds the parameters to a body that go-openai made. Left to itself, it
// would omit a temperature of 0 and refuse some model names.
func (r Request) patch(body []byte, p params) ([]byte, error) {
	var made map[string]json.RawMessage // raw, to keep the order of nested keys
	if err := json.Unmarshal(body, &made); err != nil {
		return nil, err
	}
	fields := map[string]any{}
	for name, value := range made {
		fields[name] = value
	}
	if r.Extra["max_tokens"] == nil && r.Extra["max_completion_tokens"] == nil {
		fields[p.limitField()] = r.limit()
	}
	if !p.noTemperature {
		fields["temperature"] = r.Temperature
	}
	if p.effort != "" {
		fields["reasoning_effort"] = p.effort
	}
	switch p.format {
	case Schema:
		fields["response_format"] = openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "verdict", Schema: r.Schema, Strict: true},
		}
	case Object:
		fields["response_format"] = openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	}
	for name, value := range r.Extra {
		if fields[name] = value; value == nil {
			delete(fields, name)
		}
	}
	return json.Marshal(fields)
}
