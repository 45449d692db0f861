package recording

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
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

// checkout runs TestFerries, by default on 21 questions and 5 systems.
type checkout struct{ testkit.Checkout }

func newCheckout(t testing.TB, binary testkit.Binary) checkout {
	return checkout{binary.Checkout(t)}.with("QUESTIONS=21", "SYSTEMS=5")
}

func (c checkout) with(env ...string) checkout { return checkout{c.With(env...)} }

// asking returns c with p as its endpoint.
func (c checkout) asking(p *fakeapi.Provider) checkout {
	server := httptest.NewServer(p)
	c.T.Cleanup(server.Close)
	return c.with("OPENAI_BASE_URL="+server.URL+"/v1", "OPENAI_API_KEY="+key)
}

// calls returns how many requests a passing run makes.
func (c checkout) calls(args ...string) int {
	c.T.Helper()
	p := &fakeapi.Provider{}
	c.asking(p).Pass(args...)
	return len(p.Calls())
}

func (c checkout) recordings() []string {
	files, _ := filepath.Glob(filepath.Join(c.Dir, "testdata", "ragtest", "TestFerries", "*.json"))
	return files
}

// copyFrom adds the other's files to c's.
func (c checkout) copyFrom(other checkout) checkout {
	require.NoError(c.T, os.CopyFS(c.Dir, os.DirFS(other.Dir)))
	return c
}

// limitingEveryTenth returns a provider that answers every tenth call with 429
// and asks for a wait.
func limitingEveryTenth(delay time.Duration, header, wait string) *fakeapi.Provider {
	return &fakeapi.Provider{Delay: delay, Script: func(w http.ResponseWriter, c fakeapi.Call) {
		if c.N%10 == 0 {
			fakeapi.Send(w, http.StatusTooManyRequests, `{"error":{"code":"rate_limit_exceeded"}}`, header, wait)
		}
	}}
}
