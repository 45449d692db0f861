//go:build realserver

package providers_test

import (
	"context"
	"encoding/json"
	"flag"
	"net/http"
	"net/url"
	"os"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	ollama "github.com/ollama/ollama/api"
	"github.com/openai/openai-go/v3"
	openaioption "github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tmc/langchaingo/llms"
	langchain "github.com/tmc/langchaingo/llms/ollama"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/golden"
)

const (
	realEmbedModel = "e5-small-v2"
	realLimit      = 6 // tokens in a reply
)

var (
	realURL     = flag.String("ollama", "", "URL of an Ollama server, without /v1")
	realModel   = flag.String("model", "smollm2-135m-instruct", "the chat model")
	realOutcome = flag.String("outcome", "", "file to write what the SDKs returned to")
)

// realServer is an Ollama server, as each SDK reaches it.
type realServer struct {
	url  *url.URL
	key  string
	http *http.Client
}

// realReply is what an SDK returned. In and Out are the server's token counts, if it gave any.
type realReply struct {
	Parts   []string // one, or those of a stream
	Vectors [][]float32
	In, Out int
}

type realCall func(s realServer, ctx context.Context, prompt string) (realReply, error)

// TestRealServer is run by .ci/checks/realserver.sh, once with a server and
// once under RAGTEST_MODE=replay without. The two outcomes must be the same.
func TestRealServer(t *testing.T) {
	base, err := url.Parse(*realURL)
	require.NoError(t, err)
	require.NotEmpty(t, base.Host, "set -ollama")
	replaying := os.Getenv("RAGTEST_MODE") == "replay"
	server := realServer{url: base, key: "ollama", http: evaltest.HTTPClient(t)}
	if replaying {
		server.key = evaltest.PlaceholderKey
	}

	replies := map[string]realReply{}
	for _, c := range []struct {
		name              string
		call              realCall
		streamed, counted bool
	}{
		{"ollama chat", ollamaChatCall(false), false, true},
		{"ollama chat stream", ollamaChatCall(true), true, true},
		{"ollama generate", ollamaGenerateCall(false), false, true},
		{"ollama generate stream", ollamaGenerateCall(true), true, true},
		{"openai chat stream", realServer.openAIChatStream, true, false},
		{"openai completions", realServer.openAICompletions, false, true},
		{"openai responses", realServer.openAIResponses, false, true},
		{"openai responses stream", realServer.openAIResponsesStream, true, true},
		{"anthropic messages", realServer.anthropicMessages, false, true},
		{"anthropic messages stream", realServer.anthropicMessagesStream, true, true},
		{"langchaingo chat", langchainChatCall(false), false, true},
		{"langchaingo chat stream", langchainChatCall(true), true, true},
		{"ollama embed", realServer.ollamaEmbed, false, true},
		{"ollama embeddings", realServer.ollamaEmbeddings, false, false},
		{"langchaingo embed", realServer.langchainEmbed, false, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			// A prompt of its own, so that no call replays another's reply.
			reply, usage := server.metered(t, c.call, "What is "+c.name+"?")
			t.Logf("%q, %d vectors, %d tokens in and %d out; %+v", reply.Parts, len(reply.Vectors), reply.In, reply.Out, usage)
			assert.Equal(t, c.streamed, len(reply.Parts) > 1)
			assert.True(t, len(reply.Vectors) > 0 || len(reply.Parts) > 0 && reply.Parts[0] != "", "the reply is empty")
			for _, vector := range reply.Vectors {
				assert.Len(t, vector, 384)
			}

			switch {
			case replaying:
				assert.Equal(t, evaltest.Usage{Replayed: 1}, usage)
			case c.counted:
				assert.Positive(t, reply.In)
				assert.Equal(t, evaltest.Usage{Calls: 1, Unpriced: 1, InputTokens: reply.In, OutputTokens: reply.Out}, usage)
			default:
				assert.Equal(t, 1, usage.Calls)
			}
			if reply.Vectors != nil {
				reply.In = 0 // a vector is recorded without its count
			}
			replies[c.name] = reply
		})
	}
	data, err := json.MarshalIndent(replies, "", "\t")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(*realOutcome, data, 0o600))
}

// metered makes a call as a system under test would, and returns what the suite counted.
func (s realServer) metered(t *testing.T, call realCall, prompt string) (reply realReply, usage evaltest.Usage) {
	t.Helper()
	suite := evaltest.Suite{Pairs: []golden.Pair{{Question: prompt, MustContain: []string{"done"}}}}
	result, err := suite.Evaluate(t.Context(), evaltest.SystemFunc(func(ctx context.Context, question string) (_ string, _ []string, err error) {
		reply, err = call(s, ctx, question)
		return "done", nil, err
	}))
	require.NoError(t, err)
	require.NoError(t, result.Questions[0].Err)
	return reply, result.Usage
}

func (s realServer) ollama() *ollama.Client { return ollama.NewClient(s.url, s.http) }

func ollamaChatCall(stream bool) realCall {
	return func(s realServer, ctx context.Context, prompt string) (reply realReply, err error) {
		err = s.ollama().Chat(ctx, &ollama.ChatRequest{
			Model: *realModel, Messages: []ollama.Message{{Role: "user", Content: prompt}},
			Stream: &stream, Options: map[string]any{"num_predict": realLimit},
		}, func(r ollama.ChatResponse) error {
			reply.Parts, reply.In, reply.Out = append(reply.Parts, r.Message.Content), r.PromptEvalCount, r.EvalCount
			return nil
		})
		return reply, err
	}
}

func ollamaGenerateCall(stream bool) realCall {
	return func(s realServer, ctx context.Context, prompt string) (reply realReply, err error) {
		err = s.ollama().Generate(ctx, &ollama.GenerateRequest{
			Model: *realModel, Prompt: prompt, Stream: &stream, Options: map[string]any{"num_predict": realLimit},
		}, func(r ollama.GenerateResponse) error {
			reply.Parts, reply.In, reply.Out = append(reply.Parts, r.Response), r.PromptEvalCount, r.EvalCount
			return nil
		})
		return reply, err
	}
}

func (s realServer) ollamaEmbed(ctx context.Context, prompt string) (realReply, error) {
	r, err := s.ollama().Embed(ctx, &ollama.EmbedRequest{Model: realEmbedModel, Input: []string{prompt, "Dogs stay on a lead."}})
	if err != nil {
		return realReply{}, err
	}
	return realReply{Vectors: r.Embeddings, In: r.PromptEvalCount}, nil
}

func (s realServer) ollamaEmbeddings(ctx context.Context, prompt string) (realReply, error) {
	r, err := s.ollama().Embeddings(ctx, &ollama.EmbeddingRequest{Model: realEmbedModel, Prompt: prompt})
	if err != nil {
		return realReply{}, err
	}
	vector := make([]float32, len(r.Embedding))
	for i, x := range r.Embedding {
		vector[i] = float32(x)
	}
	return realReply{Vectors: [][]float32{vector}}, nil
}

func (s realServer) openAI() *openai.Client {
	return new(openai.NewClient(openaioption.WithBaseURL(s.url.String()+"/v1"), openaioption.WithAPIKey(s.key), openaioption.WithHTTPClient(s.http)))
}

// openAIChatStream does not ask for usage, so the stream has none.
func (s realServer) openAIChatStream(ctx context.Context, prompt string) (reply realReply, err error) {
	stream := s.openAI().Chat.Completions.NewStreaming(ctx, openai.ChatCompletionNewParams{
		Model: *realModel, Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(prompt)}, MaxTokens: openai.Int(realLimit),
	})
	defer stream.Close()
	for stream.Next() {
		// Code that relies on this would break on a chunk of usage that it did not ask for.
		reply.Parts = append(reply.Parts, stream.Current().Choices[0].Delta.Content)
	}
	return reply, stream.Err()
}

func (s realServer) openAICompletions(ctx context.Context, prompt string) (realReply, error) {
	r, err := s.openAI().Completions.New(ctx, openai.CompletionNewParams{
		Model: openai.CompletionNewParamsModel(*realModel), Prompt: openai.CompletionNewParamsPromptUnion{OfString: openai.String(prompt)}, MaxTokens: openai.Int(realLimit),
	})
	if err != nil {
		return realReply{}, err
	}
	return realReply{Parts: []string{r.Choices[0].Text}, In: int(r.Usage.PromptTokens), Out: int(r.Usage.CompletionTokens)}, nil
}

func realResponseParams(prompt string) responses.ResponseNewParams {
	return responses.ResponseNewParams{
		Model: *realModel, Input: responses.ResponseNewParamsInputUnion{OfString: openai.String(prompt)}, MaxOutputTokens: openai.Int(realLimit),
	}
}

func (s realServer) openAIResponses(ctx context.Context, prompt string) (realReply, error) {
	r, err := s.openAI().Responses.New(ctx, realResponseParams(prompt))
	if err != nil {
		return realReply{}, err
	}
	return realReply{Parts: []string{r.OutputText()}, In: int(r.Usage.InputTokens), Out: int(r.Usage.OutputTokens)}, nil
}

func (s realServer) openAIResponsesStream(ctx context.Context, prompt string) (reply realReply, err error) {
	stream := s.openAI().Responses.NewStreaming(ctx, realResponseParams(prompt))
	defer stream.Close()
	for stream.Next() {
		event := stream.Current()
		if event.Type == "response.output_text.delta" {
			reply.Parts = append(reply.Parts, event.Delta)
		}
		reply.In, reply.Out = int(event.Response.Usage.InputTokens), int(event.Response.Usage.OutputTokens)
	}
	return reply, stream.Err()
}

func (s realServer) anthropic() *anthropic.Client {
	return new(anthropic.NewClient(
		anthropicoption.WithoutEnvironmentDefaults(), anthropicoption.WithoutOpenTelemetry(),
		anthropicoption.WithBaseURL(s.url.String()), anthropicoption.WithAPIKey(s.key), anthropicoption.WithHTTPClient(s.http),
	))
}

func realMessageParams(prompt string) anthropic.MessageNewParams {
	return anthropic.MessageNewParams{
		Model: *realModel, Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(prompt))}, MaxTokens: realLimit,
	}
}

func (s realServer) anthropicMessages(ctx context.Context, prompt string) (realReply, error) {
	r, err := s.anthropic().Messages.New(ctx, realMessageParams(prompt))
	if err != nil {
		return realReply{}, err
	}
	return realReply{Parts: []string{r.Content[0].Text}, In: int(r.Usage.InputTokens), Out: int(r.Usage.OutputTokens)}, nil
}

func (s realServer) anthropicMessagesStream(ctx context.Context, prompt string) (reply realReply, err error) {
	stream := s.anthropic().Messages.NewStreaming(ctx, realMessageParams(prompt))
	defer stream.Close()
	for stream.Next() {
		switch event := stream.Current(); event.Type {
		case "content_block_delta":
			reply.Parts = append(reply.Parts, event.Delta.Text)
		case "message_delta":
			reply.In, reply.Out = int(event.Usage.InputTokens), int(event.Usage.OutputTokens)
		}
	}
	return reply, stream.Err()
}

func (s realServer) langchain(model string) (*langchain.LLM, error) {
	return langchain.New(langchain.WithServerURL(s.url.String()), langchain.WithModel(model), langchain.WithHTTPClient(s.http))
}

func langchainChatCall(stream bool) realCall {
	return func(s realServer, ctx context.Context, prompt string) (reply realReply, err error) {
		llm, err := s.langchain(*realModel)
		if err != nil {
			return reply, err
		}
		options := []llms.CallOption{llms.WithMaxTokens(realLimit)}
		if stream {
			options = append(options, llms.WithStreamingFunc(func(_ context.Context, part []byte) error {
				reply.Parts = append(reply.Parts, string(part))
				return nil
			}))
		}
		r, err := llm.GenerateContent(ctx, []llms.MessageContent{llms.TextParts(llms.ChatMessageTypeHuman, prompt)}, options...)
		if err != nil {
			return reply, err
		}
		choice := r.Choices[0]
		reply.Parts = append(reply.Parts, choice.Content)
		reply.In, _ = choice.GenerationInfo["PromptTokens"].(int)
		reply.Out, _ = choice.GenerationInfo["CompletionTokens"].(int)
		return reply, nil
	}
}

func (s realServer) langchainEmbed(ctx context.Context, prompt string) (realReply, error) {
	llm, err := s.langchain(realEmbedModel)
	if err != nil {
		return realReply{}, err
	}
	vectors, err := llm.CreateEmbedding(ctx, []string{prompt})
	return realReply{Vectors: vectors}, err
}
