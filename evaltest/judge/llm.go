package judge

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/provider/client"
	"github.com/ragtest/ragtest/internal/score/reply"
	"github.com/ragtest/ragtest/internal/score/sample"
)

// llmVersion changes when the same settings could give other scores for a
// reason that the prompts do not show, such as how a reply is read.
const llmVersion = 1

// LLM asks a chat model for a verdict, in one call per answer. A reply that
// cannot be read is an error, never a default score.
type LLM struct {
	// API is the endpoint. evaltest.OpenAI gives one that records and retries.
	API openai.ClientConfig

	// Model is the chat model. Empty means RAGTEST_MODEL, or else gpt-6-luna on
	// OpenAI's own endpoint. On any other, and in a test that was recorded with
	// it, the default is gpt-4o-mini.
	Model string

	// SystemPrompt replaces the rubric, and is not a template. The model is
	// still told the criteria and the form of the reply.
	SystemPrompt string

	// UserPrompt replaces the text/template that lays out a sample. It sees the
	// fields of [Sample], and .Context, which is the contexts numbered and
	// joined. Put each between tags, as in <answer>{{.Generated}}</answer>:
	// no sample can open or close a tag that the template closes.
	//
	// A template that does not show the answer is an error. {{.History}} and
	// {{.Accept}} bring their own tags, and are put before a template that does
	// not show them. Any other part that it leaves out gets a warning in the run.
	UserPrompt string

	// Temperature is sent even when it is 0, unless the model takes none.
	Temperature float32

	// MaxTokens limits the reply, hidden reasoning included. Zero means 500.
	MaxTokens int

	// Criteria are more things to score in the same call: each is a name, made
	// of letters, digits, "_" and "-", and a sentence saying what deserves a 10.
	// Their scores are in [Verdict.Extra].
	Criteria map[string]string

	// Format is the first form of structured output to ask for. If the server
	// refuses it, the next is tried. Zero means [JSONSchema].
	Format Format

	// Profile names the model whose request parameters apply, where Model is an
	// alias or a deployment. Empty means Model.
	Profile string

	// ExtraBody sets fields of the request body, over any that would be sent.
	// A nil value removes its field.
	ExtraBody map[string]json.RawMessage
}

// Format is a way to make a model reply in JSON. The prompt describes the
// reply in every one of them.
type Format int

// The formats, firmest first.
const (
	JSONSchema Format = iota // response_format json_schema, strict
	JSONObject               // response_format json_object
	PlainText                // no response_format
)

// ID is the model's name and a hash of the prompts and settings. The endpoint
// and the key play no part, beyond deciding what an empty Model means.
func (j LLM) ID() string {
	req := j.request(true).WithModel()
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %q %q %q %q", llmVersion, req.Settings(), j.system(true), j.template(), j.instructions(true)))
	return fmt.Sprintf("%s@%x", req.Model, sum[:4])
}

// Judge scores s. Without an expected or accepted answer, similarity is not measured.
// Scores outside 1..10 are clamped, and the verdict says so.
func (j LLM) Judge(ctx context.Context, s Sample) (Verdict, error) {
	return modelcall.Held(ctx, func(ctx context.Context) (Verdict, error) { return j.judge(ctx, s) })
}

func (j LLM) judge(ctx context.Context, given Sample) (Verdict, error) {
	s, err := sample.Tidy(ctx, sample.Sample(given))
	if err != nil {
		return Verdict{}, err
	}
	expected := strings.TrimSpace(s.Expected) != ""
	if expected && j.UserPrompt != "" && strings.TrimSpace(given.Expected) == "" {
		s.Accept = s.RightAnswers() // a template for such samples may show .Accept alone
	}
	req := j.request(expected)
	if req.System, req.User, err = j.prompts(ctx, s, expected); err != nil {
		return Verdict{}, fmt.Errorf("%w: judge.LLM: %w", modelcall.ErrFatal, err)
	}
	completion, err := client.Complete(ctx, req)
	if err != nil {
		return Verdict{}, err
	}

	read, err := reply.Parse(completion.Text, j.scores(expected), s.Texts())
	switch {
	case err == nil:
		return j.clamped(read), nil
	case completion.Cut != nil:
		return Verdict{}, fmt.Errorf("no verdict: %w", completion.Cut)
	case strings.TrimSpace(completion.Text) == "":
		return Verdict{}, errors.New("no verdict: the model's reply is empty")
	}
	return Verdict{}, fmt.Errorf("no verdict in the model's reply: %w; the reply was: %s", err, safetext.Clip(completion.Text, 300))
}

func (j LLM) request(expected bool) client.Request {
	return client.Request{
		API: j.API, Model: j.Model, Profile: j.Profile,
		Temperature: j.Temperature, MaxTokens: j.MaxTokens, Extra: j.ExtraBody,
		Format: client.Format(j.Format), Schema: j.schema(expected),
	}
}

func (j LLM) clamped(read reply.RawVerdict) Verdict {
	v := Verdict{Hallucination: read.Hallucination, Reasoning: read.Reasoning}
	if len(j.Criteria) > 0 {
		v.Extra = make(map[string]float64, len(j.Criteria))
	}
	for name, raw := range read.Scores {
		score := min(max(raw, 1), 10)
		v.Clamped = v.Clamped || score != raw
		v.set(name, score)
	}
	return v
}
