package transport_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

func TestNoKeyGetsOut(t *testing.T) {
	const tail = "0123456789" // of apiKey, and the same in every spelling
	echo := apiKey + " " + strings.ReplaceAll(apiKey, "/", `\/`) + " " + url.QueryEscape(apiKey)
	for carrier, query := range map[string]string{"Authorization": "", "Api-Key": "", "X-Api-Key": "", "": "?key=" + url.QueryEscape(apiKey)} {
		for name, p := range map[string]*fakeapi.Provider{
			"a reply":       fakeapi.Always(200, `{"model":"`+echo+`","choices":[{"message":{"content":"`+echo+`"}}]}`, "X-Echo", apiKey),
			"an error":      fakeapi.Always(400, `{"error":{"message":"`+echo+`"}}`),
			"a fatal error": fakeapi.Always(401, `{"error":{"message":"`+echo+`"}}`),
			"a long error":  fakeapi.Always(400, strings.Repeat(apiKey, 10_000)),
			"the network":   nil,
		} {
			bubble(t, carrier+" in "+name, func(t *testing.T) {
				r := newRig(t, p)
				if p == nil {
					r.through(func(*http.Request) (*http.Response, error) { return nil, errors.New(echo) })
				}
				if carrier != "" {
					r.header.Set(carrier, "Bearer "+apiKey)
				}
				a := r.post(chatURL+query, question("my key is "+apiKey))
				seen := fmt.Sprint(a, a.err, r.meter.Read(), r.meter.Read().Blocked)
				for _, path := range r.files() {
					seen += r.read(path)
				}
				if a.status != 200 {
					other := r.do(r.ctx, http.MethodGet, base+"/models"+query, "")
					seen += fmt.Sprint(other, other.err)
				}
				t.Setenv("RAGTEST_MODE", "replay")
				seen += r.post(chatURL+query, question("the key is "+apiKey)).err.Error()
				assert.Contains(t, seen, "redacted")
				assert.NotContains(t, seen, tail)
			})
		}
	}
}

func TestAKeySpreadOverAStreamIsNotRecorded(t *testing.T) {
	piece := func(s string) string { return fmt.Sprintf("data: {\"choices\":[{\"delta\":{\"content\":%q}}]}\n\n", s) }
	r := newRig(t, fakeapi.Always(200, piece(apiKey[:8])+piece(apiKey[8:])+"data: [DONE]\n\n"))
	r.header.Set("Api-Key", apiKey)
	r.ok(r.ask("q"))
	assert.Empty(t, r.files())
	assert.Contains(t, r.warnings(), "spells out a key")
}

func TestAPlaceholderKeyDoesNotDamageAnswers(t *testing.T) {
	for _, key := range []string{"ollama", "x", "123456"} {
		want := fakeapi.Chat("m", "Run ollama on box 123456.")
		r := newRig(t, fakeapi.Always(200, want))
		r.header.Set("Authorization", "Bearer "+key)
		require.Equal(t, want, r.ok(r.ask("q")))
	}
}

func TestWhatIsOnlyPossiblyAKeyIsHiddenOnlyInFailures(t *testing.T) {
	const query, text = "?tenant=northwind-traders", "northwind-traders, not needed"
	want := fakeapi.Chat("m", text)
	r := newRig(t, fakeapi.Always(200, want))
	r.header.Set("Authorization", "Bearer not needed")
	assert.Equal(t, want, r.ok(r.post(chatURL+query, question(text))))
	assert.Equal(t, 2, strings.Count(r.read(r.files()[0]), text), "in the request and in the reply")

	for _, status := range []int{200, 400, 401} {
		failing := newRig(t, fakeapi.Always(status, `{"error":{"message":"`+text+`"}}`))
		failing.header = r.header
		a := failing.post(chatURL+query, question("q"))
		assert.Contains(t, fmt.Sprint(a.body, a.err), "[redacted], [redacted]", status)
	}
}
