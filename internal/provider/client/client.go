// Package client asks an OpenAI-compatible server for one completion, with the
// parameters that its model takes, and gives up those that the server refuses.
package client

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/provider/defaultmodel"
	"github.com/ragtest/ragtest/internal/provider/exchange"
)

const maxReply = 8 << 20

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
	first := r.firstChoice()
	route := routeOf(r.API, r.Model, first)
	p := first
	if known, ok := accepted.Load(route); ok {
		p = known.(params)
	}

	for tried := map[params]bool{}; ; {
		reply, err := r.send(ctx, first, p)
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
		if p = p.without(err, r.Extra); tried[p] {
			return Reply{}, err
		}
	}
}

func (r Request) send(ctx context.Context, first, p params) (Reply, error) {
	x := exchange.Exchange{API: r.API, MaxReply: maxReply}
	x.Rewrite = func(ctx context.Context, body []byte) (context.Context, []byte, error) {
		wanted, err := r.patch(body, first)
		if err != nil || p == first {
			return ctx, wanted, err
		}
		body, err = r.patch(body, p)
		return modelcall.WithOriginal(ctx, wanted), body, err
	}
	var resp openai.ChatCompletionResponse
	err := x.Run(func(client *openai.Client) (err error) {
		resp, err = client.CreateChatCompletion(ctx, openai.ChatCompletionRequest{Model: r.Model, Messages: r.messages()})
		return err
	})
	if _, direct := errors.AsType[*exchange.Failure](err); direct {
		err = defaultmodel.Explain(err, r.Model) // the recording client has done so for its own errors
	}
	if err != nil {
		return Reply{}, err
	}
	if promptWasCut(r.System+r.User, resp.Usage.PromptTokens) {
		modelcall.MeterOf(ctx).Warn("the server counted far fewer prompt tokens than were sent to " + safetext.Line(r.Model) +
			", so it may have cut the prompt: raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH) or retrieve less")
	}
	return r.read(&x, resp)
}

// messages leaves out empty ones, which local servers reject.
func (r Request) messages() []openai.ChatCompletionMessage {
	var messages []openai.ChatCompletionMessage
	for _, m := range []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: r.System},
		{Role: openai.ChatMessageRoleUser, Content: r.User},
	} {
		if strings.TrimSpace(m.Content) != "" {
			messages = append(messages, m)
		}
	}
	return messages
}

func (r Request) read(x *exchange.Exchange, resp openai.ChatCompletionResponse) (Reply, error) {
	if len(resp.Choices) == 0 {
		return Reply{}, x.Unusable("the reply has no choices")
	}
	choice := resp.Choices[0]
	if choice.Message.Refusal != "" {
		return Reply{}, fmt.Errorf("the model refused: %s", safetext.Clip(x.Redact(choice.Message.Refusal), 300))
	}
	reply := Reply{Text: choice.Message.Content}
	for _, part := range choice.Message.MultiContent {
		switch part.Type {
		case openai.ChatMessagePartTypeText, "output_text", "":
			reply.Text += part.Text
		case "refusal":
			return Reply{}, x.Unusable("the model refused")
		}
	}
	reply.Text = x.Redact(reply.Text)

	switch strings.ToLower(string(choice.FinishReason)) {
	case "content_filter", "safety", "refusal":
		return Reply{}, errors.New("the provider's content filter withheld the reply (finish reason content_filter)")
	case "error", "abort", "insufficient_system_resource":
		return Reply{}, x.Unusable("the server gave up on the reply")
	case "length", "max_tokens", "model_length":
		reply.Cut = fmt.Errorf("the reply was cut off at the token limit of %d (finish reason length), which hidden reasoning spends too: raise MaxTokens", r.limit())
	}
	return reply, nil
}
