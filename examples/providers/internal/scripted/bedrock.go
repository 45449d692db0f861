package scripted

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

const region = "eu-central-1"

var awsAccount = aws.Credentials{AccessKeyID: "ASIASCRIPTED4F9A1C7E", SecretAccessKey: key, SessionToken: "scripted-token-8d2b7e1c9a4f"}

// Bedrock serves Converse, and Claude and Titan's embeddings through Invoke.
// It checks each request's signature.
var Bedrock = Provider{
	Handler: requireSignature(routes(map[string]http.HandlerFunc{
		"POST /model/{id}/converse":                    bedrockConverse,
		"POST /model/{id}/converse-stream":             bedrockConverseStream,
		"POST /model/{id}/invoke":                      decoded(bedrockInvoke),
		"POST /model/{id}/invoke-with-response-stream": bedrockInvokeStream,
	})),
	BaseURLs: map[string]string{"AWS_ENDPOINT_URL_BEDROCK_RUNTIME": "", "ANTHROPIC_BEDROCK_BASE_URL": ""},
	Account: map[string]string{
		"AWS_ACCESS_KEY_ID":     awsAccount.AccessKeyID,
		"AWS_SECRET_ACCESS_KEY": awsAccount.SecretAccessKey,
		"AWS_SESSION_TOKEN":     awsAccount.SessionToken,
		"AWS_REGION":            region,
	},
}

// requireSignature refuses a request whose path, body or signed headers are
// not the ones that were signed.
func requireSignature(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		want, err := signature(r)
		if err != nil || r.Header.Get("Authorization") != want {
			w.Header().Set("X-Amzn-Errortype", "InvalidSignatureException")
			http.Error(w, `{"message": "The request signature we calculated does not match the signature you provided."}`, http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// signature returns the Authorization header that r should have.
func signature(r *http.Request) (string, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return "", err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	signedAt, err := time.Parse("20060102T150405Z", r.Header.Get("X-Amz-Date"))
	if err != nil {
		return "", err
	}
	_, names, _ := strings.Cut(r.Header.Get("Authorization"), "SignedHeaders=")
	names, _, _ = strings.Cut(names, ",")

	signed := r.Clone(r.Context())
	signed.Header = http.Header{}
	for name := range strings.SplitSeq(names, ";") {
		if values := r.Header.Values(name); values != nil {
			signed.Header[http.CanonicalHeaderKey(name)] = values
		}
	}
	hash := sha256.Sum256(body)
	err = v4.NewSigner().SignHTTP(r.Context(), awsAccount, signed, hex.EncodeToString(hash[:]), "bedrock", region, signedAt)
	return signed.Header.Get("Authorization"), err
}

const converseUsage = `"usage": {"inputTokens": 12, "outputTokens": 5, "totalTokens": 17}, "metrics": {"latencyMs": 300}`

func bedrockConverse(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, jsonf(`{"output": {"message": {"role": "assistant", "content": [{"text": %q}]}}, "stopReason": "end_turn", %s}`,
		Answer, converseUsage))
}

func bedrockConverseStream(w http.ResponseWriter, _ *http.Request) {
	writeStream(w, "application/vnd.amazon.eventstream",
		awsEvent("messageStart", jsonf(`{"role": "assistant"}`)),
		awsEvent("contentBlockDelta", jsonf(`{"contentBlockIndex": 0, "delta": {"text": %q}}`, answerStart)),
		awsEvent("contentBlockDelta", jsonf(`{"contentBlockIndex": 0, "delta": {"text": %q}}`, answerEnd)),
		awsEvent("contentBlockStop", jsonf(`{"contentBlockIndex": 0}`)),
		awsEvent("messageStop", jsonf(`{"stopReason": "end_turn"}`)),
		awsEvent("metadata", jsonf(`{%s}`, converseUsage)))
}

func bedrockInvoke(w http.ResponseWriter, r *http.Request, req struct{ InputText string }) {
	w.Header().Set("X-Amzn-Bedrock-Input-Token-Count", "12")
	if strings.HasPrefix(r.PathValue("id"), "amazon.titan-embed") {
		writeJSON(w, jsonf(`{"embedding": %s, "inputTextTokenCount": 12}`, marshal(Vector(req.InputText))))
		return
	}
	w.Header().Set("X-Amzn-Bedrock-Output-Token-Count", "5")
	writeJSON(w, claudeMessage)
}

func bedrockInvokeStream(w http.ResponseWriter, _ *http.Request) {
	var chunks []string
	for _, event := range claudeEvents {
		chunks = append(chunks, awsEvent("chunk", jsonf(`{"bytes": %s}`, marshal([]byte(marshal(event))))))
	}
	w.Header().Set("X-Amzn-Bedrock-Content-Type", "application/json")
	writeStream(w, "application/vnd.amazon.eventstream", chunks...)
}

// awsEvent returns one message of AWS's binary event stream.
func awsEvent(kind string, payload json.RawMessage) string {
	message := eventstream.Message{Payload: []byte(marshal(payload))}
	message.Headers.Set(":event-type", eventstream.StringValue(kind))
	message.Headers.Set(":content-type", eventstream.StringValue("application/json"))
	message.Headers.Set(":message-type", eventstream.StringValue("event"))
	var encoded strings.Builder
	if err := eventstream.NewEncoder().Encode(&encoded, message); err != nil {
		panic(err)
	}
	return encoded.String()
}
