package transport_test

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"strings"
)

// nativeCall is a call to an API, scripted from its SDK's types. Every reply
// says that it used 7 tokens of input and, if it generates, 3 of output.
type nativeCall struct {
	url, request, reply string
	header              []string // of the reply
	contentType         string   // of a stream
	output              int
}

const (
	geminiURL  = "https://generativelanguage.googleapis.com/v1beta/models/m"
	vertexURL  = "https://europe-west4-aiplatform.googleapis.com/v1beta1/projects/acme-prod/locations/europe-west4/publishers"
	ollamaURL  = "https://ollama.com/api"
	bedrockURL = "https://bedrock-runtime.eu-west-1.amazonaws.com/model/acme.m"
	cohereURL  = "https://api.cohere.com/v2"

	sse, ndjson, awsStream = "text/event-stream", "application/x-ndjson", "application/vnd.amazon.eventstream"

	messagesRequest = `{"model":"m","max_tokens":9,"messages":[{"role":"user","content":"QUESTION"}]}`
	messagesReply   = `{"type":"message","content":[{"type":"text","text":"Noon."}],"stop_reason":"end_turn","usage":{"input_tokens":7,"output_tokens":3}}`
	geminiRequest   = `{"contents":[{"parts":[{"text":"QUESTION"}]}],"generationConfig":{"maxOutputTokens":9}}`
	geminiPiece     = `{"candidates":[{"content":{"parts":[{"text":"No"}]}}]}`
	geminiReply     = `{"candidates":[{"content":{"parts":[{"text":"on."}]},"finishReason":"STOP"}],"modelVersion":"m",` +
		`"usageMetadata":{"promptTokenCount":6,"toolUsePromptTokenCount":1,"candidatesTokenCount":1,"thoughtsTokenCount":2,"totalTokenCount":10}}`
	ollamaRequest   = `{"model":"m","messages":[{"role":"user","content":"QUESTION"}],"options":{"num_predict":9}}`
	ollamaPiece     = `{"model":"m","message":{"role":"assistant","content":"No"},"done":false}`
	ollamaReply     = `{"model":"m","message":{"role":"assistant","content":"on."},"done":true,"done_reason":"stop","prompt_eval_count":7,"eval_count":3}`
	converseRequest = `{"messages":[{"role":"user","content":[{"text":"QUESTION"}]}],"inferenceConfig":{"maxTokens":9}}`
	converseUsage   = `"usage":{"inputTokens":4,"cacheReadInputTokens":3,"outputTokens":3,"totalTokens":10}`
	rerankRequest   = `{"model":"m","query":"QUESTION","documents":["a","b"]}`
	interaction     = `{"id":"i","model":"m","status":"completed","steps":[{"type":"model_output","content":[{"type":"text","text":"Noon."}]}],` +
		`"usage":{"total_input_tokens":7,"total_output_tokens":1,"total_thought_tokens":2}}`
)

var messagesEvents = []string{
	`{"type":"message_start","message":{"content":[],"usage":{"input_tokens":7,"output_tokens":1}}}`,
	`{"type":"content_block_delta","delta":{"type":"text_delta","text":"Noon."}}`,
	`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":3}}`,
	`{"type":"message_stop"}`,
}

var nativeCalls = map[string]nativeCall{
	"OpenAI completions": {
		url: "https://openrouter.ai/api/v1/completions", request: `{"model":"m","prompt":"QUESTION","max_tokens":9}`, output: 3,
		reply: `{"choices":[{"text":"Noon.","finish_reason":"length"}],"usage":{"prompt_tokens":7,"completion_tokens":3}}`,
	},
	"OpenAI compaction": {
		url: keyless + "/responses/compact", request: `{"model":"m","input":"QUESTION"}`, output: 3,
		reply: `{"object":"response.compaction","output":[{"type":"compaction"}],"usage":{"input_tokens":7,"output_tokens":3}}`,
	},
	"OpenAI decisions": {
		url: keyless + "/decisions", request: `{"model":"m","input":"QUESTION","questions":[{}]}`, output: 3,
		reply: `{"model":"m","answers":[{"type":"choice"}],"usage":{"input_tokens":7,"output_tokens":3}}`,
	},
	"Anthropic":             {url: "https://api.anthropic.com/v1/messages", request: messagesRequest, reply: messagesReply, output: 3},
	"Anthropic on Vertex":   {url: vertexURL + "/anthropic/models/m:rawPredict", request: messagesRequest, reply: messagesReply, output: 3},
	"Anthropic on Bedrock":  {url: bedrockURL + "/invoke", request: messagesRequest, reply: messagesReply, output: 3},
	"a stream from Vertex":  {url: vertexURL + "/anthropic/models/m:streamRawPredict", request: messagesRequest, reply: events(messagesEvents...), contentType: sse, output: 3},
	"a stream from Bedrock": {url: bedrockURL + "/invoke-with-response-stream", request: messagesRequest, reply: chunks(messagesEvents...), contentType: awsStream, output: 3},

	"Gemini":           {url: geminiURL + ":generateContent", request: geminiRequest, reply: geminiReply, output: 3},
	"Gemini on Vertex": {url: vertexURL + "/google/models/m:generateContent", request: geminiRequest, reply: geminiReply, output: 3},
	"a Gemini stream":  {url: geminiURL + ":streamGenerateContent?alt=sse", request: geminiRequest, reply: events(geminiPiece, geminiReply), contentType: sse, output: 3},
	"a Gemini list":    {url: geminiURL + ":streamGenerateContent", request: geminiRequest, reply: "[" + geminiPiece + "," + geminiReply + "]", output: 3},
	"a Gemini embedding": {
		url: geminiURL + ":embedContent", request: `{"content":{"parts":[{"text":"QUESTION"}]}}`,
		reply: `{"embedding":{"values":[0.5,1]},"usageMetadata":{"promptTokenCount":7}}`,
	},
	"a Vertex embedding": {
		url: vertexURL + "/google/models/m:predict", request: `{"instances":[{"content":"QUESTION"}]}`,
		reply: `{"predictions":[{"embeddings":{"values":[0.5,1],"statistics":{"token_count":7,"truncated":false}}}]}`,
	},
	"an interaction": {url: "https://generativelanguage.googleapis.com/v1beta/interactions", request: `{"model":"m","input":"QUESTION"}`, reply: interaction, output: 3},
	"an interaction's stream": {
		url: "https://generativelanguage.googleapis.com/v1beta/interactions", request: `{"model":"m","input":"QUESTION","stream":true}`, contentType: sse, output: 3,
		reply: events(`{"event_type":"interaction.created","interaction":{"status":"in_progress"}}`, `{"event_type":"step.delta","delta":{"text":"Noon."}}`,
			`{"event_type":"interaction.completed","interaction":`+interaction+`}`),
	},

	"Ollama":           {url: ollamaURL + "/chat", request: ollamaRequest, reply: ollamaReply, output: 3},
	"an Ollama stream": {url: ollamaURL + "/chat", request: ollamaRequest, reply: ollamaPiece + "\n" + ollamaReply + "\n", contentType: ndjson, output: 3},
	"Ollama's generate": {
		url: ollamaURL + "/generate", request: `{"model":"m","prompt":"QUESTION","stream":false}`, output: 3,
		reply: `{"model":"m","response":"Noon.","done":true,"done_reason":"length","prompt_eval_count":7,"eval_count":3}`,
	},

	"Converse": {
		url: bedrockURL + "/converse", request: converseRequest, output: 3,
		reply: `{"output":{"message":{"content":[{"text":"Noon."}]}},"stopReason":"max_tokens",` + converseUsage + `}`,
	},
	"a Converse stream": {
		url: bedrockURL + "/converse-stream", request: converseRequest, contentType: awsStream, output: 3,
		reply: frames(`{"role":"assistant"}`, `{"contentBlockIndex":0,"delta":{"text":"Noon."}}`, `{"stopReason":"end_turn"}`, "{"+converseUsage+"}"),
	},
	"Llama on Bedrock": {
		url: bedrockURL + "/invoke", request: `{"prompt":"QUESTION","max_gen_len":9}`, reply: `{"generation":"Noon.","stop_reason":"length"}`, output: 3,
		header: []string{"X-Amzn-Bedrock-Input-Token-Count", "7", "X-Amzn-Bedrock-Output-Token-Count", "3"},
	},
	"a Llama stream": {
		url: bedrockURL + "/invoke-with-response-stream", request: `{"prompt":"QUESTION"}`, contentType: awsStream, output: 3,
		reply: chunks(`{"generation":"No"}`, `{"generation":"on.","stop_reason":"stop","amazon-bedrock-invocationMetrics":{"inputTokenCount":7,"outputTokenCount":3}}`),
	},
	"a Titan embedding": {url: bedrockURL + "/invoke", request: `{"inputText":"QUESTION"}`, reply: `{"embedding":[0.5,1],"inputTextTokenCount":7}`},

	"Cohere": {
		url: cohereURL + "/chat", request: messagesRequest, output: 3,
		reply: `{"finish_reason":"MAX_TOKENS","message":{"content":[{"type":"text","text":"Noon."}]},"usage":{"billed_units":{"input_tokens":7,"output_tokens":3}}}`,
	},
	"a Cohere stream": {
		url: cohereURL + "/chat", request: messagesRequest, contentType: sse, output: 3,
		reply: events(`{"type":"message-start"}`, `{"type":"content-delta","delta":{"message":{"content":{"text":"Noon."}}}}`,
			`{"type":"message-end","delta":{"finish_reason":"COMPLETE","usage":{"billed_units":{"input_tokens":7,"output_tokens":3}}}}`),
	},
	"Cohere's bytes": {
		url: cohereURL + "/embed", request: `{"model":"m","texts":["QUESTION"],"embedding_types":["int8"]}`,
		reply: `{"embeddings":{"int8":[[-3,9]]},"meta":{"billed_units":{"input_tokens":7}}}`,
	},
	"Jina's rerank":   {url: "https://api.jina.ai/v1/rerank", request: rerankRequest, reply: `{"results":[{"index":1,"relevance_score":0.9}],"usage":{"total_tokens":7}}`},
	"Voyage's rerank": {url: "https://api.voyageai.com/v1/rerank", request: rerankRequest, reply: `{"data":[{"index":1,"relevance_score":0.9}],"usage":{"total_tokens":7}}`},
	"Voyage's bytes": {
		url: "https://ai.mongodb.com/v1/embeddings", request: `{"model":"m","input":["QUESTION"],"output_dtype":"int8","encoding_format":"base64"}`,
		reply: `{"data":[{"index":0,"embedding":"//////8="}],"usage":{"total_tokens":7}}`,
	},
	"Voyage in context": {
		url: "https://api.voyageai.com/v1/contextualizedembeddings", request: `{"model":"m","inputs":[["QUESTION"]]}`,
		reply: `{"data":[{"index":0,"data":[{"index":0,"embedding":[0.5]}]}],"usage":{"total_tokens":7}}`,
	},
	"Voyage with images": {
		url: "https://api.voyageai.com/v1/multimodalembeddings", request: `{"model":"m","inputs":[{"content":[{"text":"QUESTION"}]}]}`,
		reply: `{"data":[{"index":0,"embedding":[0.5]}],"usage":{"total_tokens":7}}`,
	},
}

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

// frame writes one message of AWS's event stream, with a header of the string type.
func frame(name, value, payload string) string {
	headers := append(append([]byte{byte(len(name))}, name...), 7, 0, byte(len(value)))
	headers = append(headers, value...)
	out := binary.BigEndian.AppendUint32(nil, uint32(16+len(headers)+len(payload)))
	out = binary.BigEndian.AppendUint32(out, uint32(len(headers)))
	out = binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out))
	out = append(append(out, headers...), payload...)
	return string(binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out)))
}

func frames(payloads ...string) (stream string) {
	for _, payload := range payloads {
		stream += frame(":message-type", "event", payload)
	}
	return stream
}

// chunks wraps a vendor's events as Bedrock's invoke does.
func chunks(data ...string) (stream string) {
	for _, event := range data {
		stream += frames(`{"bytes":"` + base64.StdEncoding.EncodeToString([]byte(event)) + `"}`)
	}
	return stream
}
