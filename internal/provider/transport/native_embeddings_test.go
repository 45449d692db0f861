package transport_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

// embeddingAPI has templates with a %s for a list, and for an item of it.
type embeddingAPI struct {
	path                    string
	request, input, texts   string // texts is where a request has them
	reply, embedding, first string // first is where a reply has each vector's first number
}

var embeddingAPIs = map[string]embeddingAPI{
	"OpenAI": {"/embeddings", `{"model":"m","input":[%s]}`, "%q", "input", `{"data":[%s]}`, `{"embedding":%s}`, "data.#.embedding.0"},
	"Ollama": {"/api/embed", `{"model":"m","input":[%s]}`, "%q", "input", `{"embeddings":[%s]}`, "%s", "embeddings.#.0"},
	"Gemini": {
		"/models/m:batchEmbedContents", `{"requests":[%s]}`, `{"model":"models/m","content":{"parts":[{"text":%q}]}}`, "requests.#.content.parts.0.text",
		`{"embeddings":[%s]}`, `{"values":%s}`, "embeddings.#.values.0",
	},
	"Vertex": {
		"/publishers/google/models/m:predict", `{"instances":[%s]}`, `{"content":%q}`, "instances.#.content",
		`{"predictions":[%s]}`, `{"embeddings":{"values":%s}}`, "predictions.#.embeddings.values.0",
	},
	"Cohere":    {"/v2/embed", `{"model":"m","texts":[%s]}`, "%q", "texts", `{"embeddings":{"float":[%s]}}`, "%s", "embeddings.float.#.0"},
	"Cohere v1": {"/embed", `{"model":"m","texts":[%s]}`, "%q", "texts", `{"embeddings":[%s]}`, "%s", "embeddings.#.0"},
}

func (e embeddingAPI) body(texts ...string) string {
	var inputs []string
	for _, text := range texts {
		inputs = append(inputs, fmt.Sprintf(e.input, text))
	}
	return fmt.Sprintf(e.request, strings.Join(inputs, ", "))
}

// provider begins each vector with the length of its text, plus 100 for each text if they count.
func (e embeddingAPI) provider(listCounts bool) *fakeapi.Provider {
	return &fakeapi.Provider{Script: func(w http.ResponseWriter, c fakeapi.Call) {
		var embeddings []string
		texts := gjson.Get(c.Text, e.texts).Array()
		for _, text := range texts {
			first := len(text.Str)
			if listCounts {
				first += 100 * len(texts)
			}
			embeddings = append(embeddings, fmt.Sprintf(e.embedding, fmt.Sprintf("[%d,0.25]", first)))
		}
		fakeapi.Send(w, 200, fmt.Sprintf(e.reply, strings.Join(embeddings, ",")))
	}}
}

func (e embeddingAPI) embed(r *rig, texts ...string) string {
	return gjson.Get(r.ok(r.post(base+e.path, e.body(texts...))), e.first).Raw
}

func TestOnlyAChangedInputIsEmbeddedAgain(t *testing.T) {
	for name, e := range embeddingAPIs {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, e.provider(false))
			assert.Equal(t, "[1,2]", e.embed(r, "a", "bb"))
			assert.Equal(t, "[2,3,1,3]", e.embed(r, "bb", "ccc", "a", "ccc"))
			assert.Equal(t, `["ccc"]`, gjson.Get(r.provider.Calls()[1].Text, e.texts).Raw)
			assert.Len(t, r.files(), 3)
		})
	}
}

func TestASignedRequestIsSentAsItIs(t *testing.T) {
	const accessKey, signature, token = "AKIAMADEUP0123456789", "5d672d79c15b13162d9279b0855cfba6", "session/token+0123456789"
	for signer, sign := range map[string]func(*rig) (query string){
		"AWS": func(r *rig) string {
			r.header.Set("Authorization", "AWS4-HMAC-SHA256 Credential="+accessKey+"/20261230/eu-west-1/bedrock/aws4_request, SignedHeaders=accept-encoding;host, Signature="+signature)
			r.header.Set("X-Amz-Security-Token", token)
			return ""
		},
		"Ollama": func(r *rig) string {
			r.header.Set("Authorization", accessKey+":"+signature)
			return "?ts=1798588800"
		},
	} {
		for name, e := range embeddingAPIs {
			t.Run(name+" signed by "+signer, func(t *testing.T) {
				r := newRig(t, e.provider(false))
				e.embed(r, "bb")
				r.header.Set("Accept-Encoding", "identity")
				signed := e
				signed.path += sign(r)

				assert.Equal(t, "[1,2,1,3]", signed.embed(r, "a", "bb", "a", "ccc"))
				require.Equal(t, 2, r.calls())
				assert.Equal(t, e.body("a", "bb", "a", "ccc"), r.provider.Calls()[1].Text)
				assert.Equal(t, r.header, r.provider.Calls()[1].Header)
				for _, file := range r.files() {
					assert.NotRegexp(t, "AKIA|5d672d79|session|eu-west-1|1798588800", r.read(file))
				}

				later := r.rerun(&fakeapi.Provider{})
				assert.Equal(t, "[3,1]", e.embed(later, "ccc", "a"), "a recording does not know how it was asked for")
				assert.Zero(t, later.calls())
			})
		}
	}
}

func TestLateChunkingIsRecordedWhole(t *testing.T) {
	e := embeddingAPIs["OpenAI"]
	e.request = `{"model":"m","late_chunking":true,"input":[%s]}`
	r := newRig(t, e.provider(true))
	for range 2 {
		assert.Equal(t, "[101]", e.embed(r, "a"))
		assert.Equal(t, "[102]", e.embed(r, "bb"))
		assert.Equal(t, "[201,202]", e.embed(r, "a", "bb"))
		assert.Equal(t, "[301,302,303]", e.embed(r, "a", "bb", "ccc"))
	}
	assert.Equal(t, 4, r.calls())
	assert.Empty(t, r.warnings())
}
