// Package harness runs an example twice: against a scripted provider, and then
// from its recordings alone, as CI would. A test of your own needs none of it.
package harness

import (
	"context"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/examples/providers/internal/scripted"
	"github.com/ragtest/ragtest/golden"
)

// Call records and replays one call of a library for [Question], and returns
// its result, which must be the same both times. Another question must then
// fail with evaltest.ErrNoRecording, and without a retry.
func Call[Client, Result any](t *testing.T, p scripted.Provider, newClient func(*testing.T) Client,
	call func(ctx context.Context, client Client, question string) (Result, error),
) Result {
	t.Helper()
	// As a suite's question, a call is counted, and a miss is the question's error.
	ask := func(t *testing.T, client Client, question string) (result Result, asked evaltest.QuestionResult) {
		suite := evaltest.Suite{Pairs: []golden.Pair{{Question: question, Sources: Questions[0].Sources}}}
		run, err := suite.Evaluate(t.Context(), evaltest.QueryFunc(func(ctx context.Context, q rag.Query) (_ rag.Answer, err error) {
			result, err = call(ctx, client, q.Text)
			return rag.Answer{}, err
		}))
		require.NoError(t, err)
		return result, run.Questions[0]
	}

	var recorded Result
	record(t, p, func(t *testing.T) {
		var asked evaltest.QuestionResult
		recorded, asked = ask(t, newClient(t), Question)
		require.NoError(t, asked.Err)
		assert.Equal(t, 1, asked.Usage.Calls)
	})
	replay(t, p, func(t *testing.T) {
		client := newClient(t)
		replayed, asked := ask(t, client, Question)
		require.NoError(t, asked.Err)
		assert.Equal(t, evaltest.Usage{Replayed: 1}, asked.Usage)
		assert.Equal(t, recorded, replayed)

		// This clock moves only if something sleeps, as an SDK does before it retries.
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			_, asked := ask(t, client, "Is there a night sailing?")
			assert.ErrorIs(t, asked.Err, evaltest.ErrNoRecording)
			assert.Zero(t, time.Since(start), "the SDK retried a missing recording")
		})
	})
	return recorded
}

// Suite records and replays a test that runs a suite. Each question must get
// the same answer and contexts both times.
func Suite(t *testing.T, p scripted.Provider, test func(*testing.T) *evaltest.Result) {
	t.Helper()
	var recorded *evaltest.Result
	record(t, p, func(t *testing.T) { recorded = test(t) })
	replay(t, p, func(t *testing.T) {
		replayed := test(t)
		require.Len(t, replayed.Questions, len(recorded.Questions))
		for i, q := range replayed.Questions {
			assert.Equal(t, recorded.Questions[i].Answer, q.Answer)
		}
		assert.Zero(t, replayed.Usage.Calls)
		assert.NotZero(t, replayed.Usage.Replayed)
	})
}

// record runs test with the provider's server and account. It leaves t in a
// new folder that holds a copy of the recordings, so that nothing which is kept
// in memory can serve the replay.
func record(t *testing.T, p scripted.Provider, test func(*testing.T)) {
	t.Helper()
	isolate(t)
	first, second := t.TempDir(), t.TempDir()
	var requests atomic.Int64
	t.Run("record", func(t *testing.T) {
		t.Chdir(first)
		serve(t, p, func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			p.Handler.ServeHTTP(w, r)
		})
		for name, value := range p.Account {
			t.Setenv(name, value)
		}
		test(t)
	})
	if t.Failed() {
		t.FailNow()
	}
	require.NotZero(t, requests.Load(), "requests that reached the server")

	files := dump(t, os.DirFS(first))
	require.NotEmpty(t, files, "nothing was recorded")
	for name, value := range p.Account {
		assert.NotContains(t, files, value, "the recordings hold %s", name)
	}
	require.NoError(t, os.CopyFS(second, os.DirFS(first)))
	t.Chdir(second)
}

// replay runs test with no account, and the provider's server gone. The base
// URLs lead to another, which fails the test if it is asked anything.
func replay(t *testing.T, p scripted.Provider, test func(*testing.T)) {
	t.Helper()
	t.Run("replay", func(t *testing.T) {
		serve(t, p, func(w http.ResponseWriter, r *http.Request) {
			t.Errorf("the replay sent %s %s", r.Method, r.URL.Path)
			w.WriteHeader(http.StatusGone)
		})
		if p.Account == nil { // with no key to leave out, only the mode keeps a miss from being asked
			t.Setenv("RAGTEST_MODE", "replay")
		}
		test(t)
	})
}

// serve points the provider's SDKs at handler until t ends.
func serve(t *testing.T, p scripted.Provider, handler http.HandlerFunc) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	for name, path := range p.BaseURLs {
		t.Setenv(name, server.URL+path)
	}
}

// isolate keeps your keys, profiles and settings from steering the examples,
// and the examples on this machine.
func isolate(t *testing.T) {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		switch prefix, _, _ := strings.Cut(name, "_"); prefix {
		case "ANTHROPIC", "AWS", "AZURE", "CO", "GEMINI", "GENKIT", "GOOGLE", "OLLAMA", "OPENAI", "OTEL", "RAGTEST":
			t.Setenv(name, "") // restores it when t ends
			require.NoError(t, os.Unsetenv(name))
		}
	}
	t.Setenv("AWS_CONFIG_FILE", os.DevNull)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")

	// An SDK that stops reading its base URL's variable must not reach the real provider.
	standard := http.DefaultTransport
	http.DefaultTransport = &http.Transport{DialContext: dialLoopback}
	t.Cleanup(func() { http.DefaultTransport = standard })
}

func dialLoopback(ctx context.Context, network, address string) (net.Conn, error) {
	if to, err := netip.ParseAddrPort(address); err != nil || !to.Addr().IsLoopback() {
		return nil, fmt.Errorf("%s is not a scripted server", address)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

// dump returns the name and content of every file in folder.
func dump(t *testing.T, folder fs.FS) string {
	var all strings.Builder
	require.NoError(t, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(folder, path)
		all.WriteString(path + "\n" + string(content))
		return err
	}))
	return all.String()
}
