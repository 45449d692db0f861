// Package client asks an OpenAI-compatible server for completions and
// embeddings, whatever HTTP client its config holds. It fills prompts safely,
// sends the parameters that a model takes, and gives up those that the server refuses.
package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/provider/api"
	"github.com/ragtest/ragtest/internal/provider/defaultmodel"
)

// Reply is a completion that was neither refused nor withheld.
type Reply struct {
	Text string // with any inline thinking; may be empty
	// Cut is set if the reply ran into the token limit. It says what to do about it.
	Cut error
}

// Complete sends r. The caller should hold the recording until it has read the reply.
func Complete(ctx context.Context, r Request) (Reply, error) {
	if err := r.check(); err != nil {
		return Reply{}, fmt.Errorf("%w: %w", modelcall.ErrFatal, err)
	}
	if r.Model == "" {
		ctx, r = defaultmodel.Unnamed(ctx), r.WithModel()
	}
	first, recorded := r.firstChoice(), r.recordedAs()
	route := routeOf(r.API, r.Model, first)
	p := first
	if known, ok := accepted.Load(route); ok {
		p = known.(params)
	}

	for tried := map[params]bool{}; ; {
		reply, err := r.send(ctx, recorded, p)
		if err == nil {
			if len(tried) > 0 {
				accepted.Store(route, p)
			}
			if _, pinned := r.Extra["temperature"]; p.noTemperature && !pinned {
				modelcall.MeterOf(ctx).Warn(safetext.Line(r.Model) + " takes no temperature, so its replies vary unless they are replayed")
			}
			return reply, nil
		}
		tried[p] = true
		if p = p.without(err, recorded, r.Extra); tried[p] {
			return Reply{}, err
		}
	}
}

func (r Request) send(ctx context.Context, recorded, p params) (Reply, error) {
	x := exchange{config: r.API, op: api.Chat}
	x.rewrite = func(ctx context.Context, body []byte) (context.Context, []byte, error) {
		wanted, err := r.patch(body, recorded)
		if err != nil || p == recorded {
			return ctx, wanted, err
		}
		body, err = r.patch(body, p)
		return modelcall.WithOriginal(ctx, wanted), body, err
	}
	resp, err := call(ctx, &x, (*openai.Client).CreateChatCompletion, openai.ChatCompletionRequest{Model: r.Model, Messages: r.messages()})
	if err != nil {
		return Reply{}, err
	}
	r.noteCutPrompt(modelcall.MeterOf(ctx), resp)
	return r.read(&x, resp)
}

// messages leaves out empty ones, and joins those of one role in a row. Local servers reject both.
func (r Request) messages() []openai.ChatCompletionMessage {
	messages := []openai.ChatCompletionMessage{}
	for _, m := range slices.Concat(
		[]openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleSystem, Content: r.System}},
		r.History,
		[]openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleUser, Content: r.User}},
	) {
		switch last := len(messages) - 1; {
		case strings.TrimSpace(m.Content) == "":
		case last >= 0 && messages[last].Role == m.Role:
			messages[last].Content += "\n\n" + m.Content
		default:
			messages = append(messages, m)
		}
	}
	return messages
}

// text is all that the messages say.
func (r Request) text() string {
	var b strings.Builder
	for _, m := range r.messages() {
		b.WriteString(m.Content)
	}
	return b.String()
}

func (r Request) read(x *exchange, resp openai.ChatCompletionResponse) (Reply, error) {
	if len(resp.Choices) == 0 {
		return Reply{}, x.unusable("the reply has no choices")
	}
	choice := resp.Choices[0]
	if choice.Message.Refusal != "" {
		return Reply{}, fmt.Errorf("the model refused: %s", safetext.Clip(x.secrets.InText.String(choice.Message.Refusal), 300))
	}
	reply := Reply{Text: choice.Message.Content}
	for _, part := range choice.Message.MultiContent {
		switch part.Type {
		case openai.ChatMessagePartTypeText, "output_text", "":
			reply.Text += part.Text
		case "refusal":
			return Reply{}, x.unusable("the model refused")
		}
	}
	reply.Text = x.secrets.InText.String(reply.Text)

	switch api.ChatStop(string(choice.FinishReason)) {
	case api.Refused:
		return Reply{}, errors.New("the provider's content filter withheld the reply (finish reason content_filter)")
	case api.Failed:
		return Reply{}, x.unusable("the server gave up on the reply")
	case api.Cut:
		reply.Cut = fmt.Errorf("the reply was cut off at the token limit of %d (finish reason length), which hidden reasoning spends too: raise MaxTokens", r.limit())
	}
	return reply, nil
}

// Embed sends one request, and returns at least one embedding or an error.
func Embed(ctx context.Context, config openai.ClientConfig, r openai.EmbeddingRequest) ([]openai.Embedding, error) {
	x := exchange{config: config, op: api.Embeddings}
	resp, err := call(ctx, &x, (*openai.Client).CreateEmbeddings, openai.EmbeddingRequestConverter(r))
	if err == nil && len(resp.Data) == 0 {
		err = x.unusable("the reply has no embeddings")
	}
	return resp.Data, err
}
