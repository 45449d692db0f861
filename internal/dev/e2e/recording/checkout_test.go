package recording

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/dev/testkit"
)

const (
	latency = 200 * time.Millisecond
	key     = "sk-made-up-0123456789"
)

// checkout is a folder that is in no module and no repository.
type checkout struct {
	tb     testing.TB
	binary testkit.Binary
	dir    string
	env    []string
}

func newCheckout(tb testing.TB, binary testkit.Binary, env ...string) checkout {
	return checkout{tb, binary, tb.TempDir(), append([]string{"QUESTIONS=21", "SYSTEMS=5"}, env...)}
}

func (c checkout) with(env ...string) checkout {
	c.env = slices.Concat(c.env, env)
	return c
}

// asking returns c with p as its endpoint.
func (c checkout) asking(p *fakeapi.Provider) checkout {
	server := httptest.NewServer(p)
	c.tb.Cleanup(server.Close)
	return c.with("OPENAI_BASE_URL="+server.URL+"/v1", "OPENAI_API_KEY="+key)
}

func (c checkout) pass(args ...string) string {
	c.tb.Helper()
	output, passed := c.binary.Run(c.tb, c.dir, c.env, args...)
	require.True(c.tb, passed, output)
	return output
}

func (c checkout) fail(args ...string) string {
	c.tb.Helper()
	output, passed := c.binary.Run(c.tb, c.dir, c.env, args...)
	require.False(c.tb, passed, output)
	return output
}

// calls returns how many requests a passing run makes.
func (c checkout) calls(args ...string) int {
	c.tb.Helper()
	p := &fakeapi.Provider{}
	c.asking(p).pass(args...)
	return len(p.Calls())
}

func (c checkout) recordings() []string {
	files, _ := filepath.Glob(filepath.Join(c.dir, "testdata", "ragtest", "TestFerries", "*.json"))
	return files
}

// copyFrom does what cp -r does.
func (c checkout) copyFrom(other checkout) checkout {
	for _, path := range other.recordings() {
		data, err := os.ReadFile(path)
		require.NoError(c.tb, err)
		target := c.dir + path[len(other.dir):]
		require.NoError(c.tb, os.MkdirAll(filepath.Dir(target), 0o755))
		require.NoError(c.tb, os.WriteFile(target, data, 0o644))
	}
	return c
}

// limiting returns a provider that answers 429 where limited says so.
func limiting(limited func(fakeapi.Call) bool) *fakeapi.Provider {
	return &fakeapi.Provider{Delay: latency, Script: func(w http.ResponseWriter, c fakeapi.Call) {
		if limited(c) {
			fakeapi.Send(w, http.StatusTooManyRequests, `{"error":{"code":"rate_limit_exceeded"}}`, "Retry-After", "1")
		}
	}}
}

func everyTenth(c fakeapi.Call) bool { return c.N%10 == 0 }
