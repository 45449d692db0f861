package evaltest

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	openai "github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/eval/session"
)

// clientT stands in for a test whose end, and whose failure, can be watched.
type clientT struct {
	testing.TB
	name            string
	failed, skipped bool
	output          string
	cleanups        []func()
}

func (c *clientT) Name() string                    { return c.name }
func (c *clientT) Failed() bool                    { return c.failed }
func (c *clientT) Skipped() bool                   { return c.skipped }
func (c *clientT) Cleanup(f func())                { c.cleanups = append(c.cleanups, f) }
func (c *clientT) Log(args ...any)                 { c.output += fmt.Sprintln(args...) }
func (c *clientT) Logf(format string, args ...any) { c.Log(fmt.Sprintf(format, args...)) }
func (c *clientT) Error(args ...any)               { c.Log(args...); c.failed = true }
func (c *clientT) Fatal(args ...any)               { c.Error(args...) }

func runClientT(t testing.TB, name string, f func(*clientT)) *clientT {
	c := &clientT{TB: t, name: name}
	f(c)
	for _, cleanup := range slices.Backward(c.cleanups) {
		cleanup()
	}
	return c
}

// serveModels moves the test to an empty folder, with a scripted endpoint.
func serveModels(t *testing.T, p *fakeapi.Provider) string {
	server := httptest.NewServer(p)
	t.Cleanup(server.Close)
	t.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
	t.Chdir(t.TempDir())
	return server.URL
}

func chatWith(t testing.TB, config openai.ClientConfig, text string) error {
	_, err := openai.NewClientWithConfig(config).CreateChatCompletion(t.Context(), openai.ChatCompletionRequest{
		Model:    "gpt-3.5:x",
		Messages: []openai.ChatCompletionMessage{{Role: "user", Content: text}},
	})
	return err
}

func mustChat(t testing.TB, texts ...string) {
	config := OpenAI(t)
	for _, text := range texts {
		require.NoError(t, chatWith(t, config, text))
	}
}

func recordedFiles(t *testing.T, test string) []string {
	files, err := filepath.Glob(filepath.Join("testdata", "ragtest", test, "*"))
	require.NoError(t, err)
	return files
}

func TestOpenAIRejectsBadSettings(t *testing.T) {
	for _, c := range [][3]string{
		{"OPENAI_BASE_URL", "localhost:11434/hush", "OPENAI_BASE_URL is not an http or https URL"},
		{"AZURE_OPENAI_ENDPOINT", "https://hush%", "AZURE_OPENAI_ENDPOINT is not"},
		{"OPENAI_BASE_URL", "https://a.test/v1?key=hush", "a key belongs in OPENAI_API_KEY"},
		{"OPENAI_API_KEY", "hush\nhush", "line break"},
		{"RAGTEST_MODE", "record", "want auto, replay, refresh or prune"},
	} {
		t.Run(c[0], func(t *testing.T) {
			t.Setenv(c[0], c[1])
			run := runClientT(t, "TestBot", func(t *clientT) { OpenAI(t) })
			assert.True(t, run.failed)
			assert.Contains(t, run.output, c[2])
			assert.NotContains(t, run.output, "hush")
		})
	}
}

func TestOpenAIRecordsAtAzureAndReplaysWithNothing(t *testing.T) {
	const key = "made-up-azure-key-1"
	p := &fakeapi.Provider{}
	t.Setenv("AZURE_OPENAI_ENDPOINT", serveModels(t, p))
	t.Setenv("AZURE_OPENAI_API_KEY", key)
	t.Setenv("OPENAI_BASE_URL", "")
	config := OpenAI(t)
	assert.NotContains(t, fmt.Sprintf("%#v %+v", config, openai.NewClientWithConfig(config)), key)
	require.NoError(t, chatWith(t, config, "q"))
	assert.Equal(t, key, p.Calls()[0].Header.Get("Api-Key"))

	t.Setenv("AZURE_OPENAI_ENDPOINT", "")
	t.Setenv("RAGTEST_MODE", "replay")
	mustChat(t, "q")
}

func TestClientUnpacksGzipAndReusesConnections(t *testing.T) {
	p := &fakeapi.Provider{Script: func(w http.ResponseWriter, _ fakeapi.Call) {
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		_, _ = io.WriteString(packer, fakeapi.Chat("m", "unpacked"))
		_ = packer.Close()
	}}
	url, client := serveModels(t, p), HTTPClient(t)
	for _, body := range []string{`{"n":1}`, `{"n":2}`, `{"n":1}`} {
		req, err := http.NewRequest(http.MethodPost, url+"/chat/completions", strings.NewReader(body))
		require.NoError(t, err)
		req.Header.Set("Accept-Encoding", "br, gzip")
		resp, err := client.Do(req)
		require.NoError(t, err)
		data, err := io.ReadAll(resp.Body)
		require.NoError(t, errors.Join(err, resp.Body.Close()))
		assert.Equal(t, fakeapi.Chat("m", "unpacked"), string(data))
		assert.Empty(t, resp.Header.Get("Content-Encoding"))
	}
	require.Len(t, p.Calls(), 2)
	assert.Equal(t, p.Calls()[0].RemoteAddr, p.Calls()[1].RemoteAddr)
}

func TestConcurrentCallsKeepTheirConnections(t *testing.T) {
	const atOnce, rounds = 16, 5
	var arrived [rounds]sync.WaitGroup
	p := &fakeapi.Provider{Script: func(_ http.ResponseWriter, c fakeapi.Call) {
		round := &arrived[(c.N-1)/atOnce]
		round.Done()
		round.Wait()
	}}
	for i := range arrived {
		arrived[i].Add(atOnce)
	}
	serveModels(t, p)
	config := OpenAI(t)
	for round := range rounds {
		pool.Each(atOnce, atOnce, func(i int) { assert.NoError(t, chatWith(t, config, fmt.Sprint(round, i))) })
	}
	connections := map[string]bool{}
	for _, c := range p.Calls() {
		connections[c.RemoteAddr] = true
	}
	assert.Less(t, len(connections), 2*atOnce, "net/http's default pool would open 72")
}

func TestClientAccountsForCallsOutsideASuite(t *testing.T) {
	serveModels(t, &fakeapi.Provider{})
	run := runClientT(t, "TestBot", func(t *clientT) { mustChat(t, "a", "b", "a") })
	assert.False(t, run.failed)
	assert.Contains(t, run.output, "2 calls, 1 replayed, 40 tokens in and 20 out")

	for _, c := range [][2]string{{"RAGTEST_MODE", "replay"}, {"RAGTEST_BUDGET", "1"}} {
		t.Run("a swallowed error fails the test", func(t *testing.T) {
			t.Setenv(c[0], c[1])
			run := runClientT(t, "TestBot", func(t *clientT) { _ = chatWith(t, OpenAI(t), "new") })
			assert.True(t, run.failed)
			assert.Contains(t, run.output, c[0])
		})
	}

	t.Setenv("RAGTEST_MODE", "replay")
	run = runClientT(t, "TestBot", func(t *clientT) {
		ctx, meter := modelcall.WithMeter(t.Context())
		_, err := openai.NewClientWithConfig(OpenAI(t)).CreateChatCompletion(ctx, openai.ChatCompletionRequest{})
		assert.ErrorIs(t, err, modelcall.ErrMiss)
		assert.ErrorIs(t, meter.Read().Blocked, modelcall.ErrMiss)
	})
	assert.Empty(t, run.output, "whoever holds the meter reports")
}

func TestAHiddenBadKeyFailsATestThatRanASuite(t *testing.T) {
	serveModels(t, fakeapi.Always(http.StatusUnauthorized, "{}"))
	for suiteIn, fails := range map[string]bool{"TestBot/a": true, "TestBot/a/deep": true, "TestBot/ab": false} {
		runClientT(t, "TestBot", func(top *clientT) {
			HTTPClient(top)
			run := runClientT(t, "TestBot/a", func(t *clientT) {
				_ = chatWith(t, OpenAI(t), "q")
				runClientT(t, suiteIn, func(t *clientT) { session.Of(t).NoteRun(t, true) })
			})
			assert.Equal(t, fails, run.failed, suiteIn)
			assert.Contains(t, run.output, "refused the API key")
		})
	}
}

func TestClientsOfOneTestShareAFolder(t *testing.T) {
	p := &fakeapi.Provider{}
	serveModels(t, p)
	t.Setenv("RAGTEST_MODE", "refresh")
	for count := 1; count <= 2; count++ {
		runClientT(t, "TestBot", func(top *clientT) {
			runClientT(t, "TestBot/first/deep", func(t *clientT) { mustChat(t, "q") })
			mustChat(top, "q")
			runClientT(t, "TestBot/second", func(t *clientT) { mustChat(t, "q") })
		})
		assert.Len(t, p.Calls(), count, "one refresh for each run of the test")
	}

	config := OpenAI(t)
	t.Run("after Chdir", func(t *testing.T) {
		t.Chdir(t.TempDir())
		require.NoError(t, chatWith(t, config, "q"))
	})
	assert.Len(t, recordedFiles(t, t.Name()), 1, "a client stays with the folder that it began in")
}

// The flags that prevent pruning are tested on a real binary, in internal/dev/e2e/recording.
func TestPruningNeedsACompletePassingTest(t *testing.T) {
	if why := gotest.Incomplete(t); why != "" {
		t.Skip(why)
	}
	sub := func(top *clientT, f func(*clientT)) { runClientT(top, top.name+"/sub", f) }
	for name, c := range map[string]struct {
		test func(*clientT)
		left int
		log  string
	}{
		"complete":            {func(t *clientT) { mustChat(t, "a") }, 1, "TestBot: 2"},
		"used by a subtest":   {func(t *clientT) { sub(t, func(t *clientT) { mustChat(t, "b") }); mustChat(t, "a") }, 2, "TestBot: 1"},
		"failed":              {func(t *clientT) { mustChat(t, "a"); t.failed = true }, 3, "failed"},
		"skipped":             {func(t *clientT) { mustChat(t, "a"); t.skipped = true }, 3, "skipped"},
		"a subtest skipped":   {func(t *clientT) { mustChat(t, "a"); sub(t, func(t *clientT) { OpenAI(t); t.skipped = true }) }, 3, "sub was skipped"},
		"partial before":      {func(t *clientT) { sub(t, func(t *clientT) { session.Of(t).NoteRun(t, false) }); mustChat(t, "a") }, 3, "partial"},
		"a shard":             {func(t *clientT) { t.Setenv("RAGTEST_SHARD", "1/2"); mustChat(t, "a") }, 3, "RAGTEST_SHARD"},
		"a swallowed failure": {func(t *clientT) { _ = chatWith(t, OpenAI(t), "forbidden") }, 3, "a model call failed"},
	} {
		t.Run(name, func(t *testing.T) {
			serveModels(t, &fakeapi.Provider{Script: func(w http.ResponseWriter, c fakeapi.Call) {
				if strings.Contains(c.Text, "forbidden") {
					fakeapi.Send(w, http.StatusForbidden, "{}")
				}
			}})
			runClientT(t, "TestBot", func(t *clientT) { mustChat(t, "a", "b", "c") })
			t.Setenv("RAGTEST_MODE", "prune")
			assert.Contains(t, runClientT(t, "TestBot", c.test).output, c.log)
			assert.Len(t, recordedFiles(t, "TestBot"), c.left)
		})
	}
}

func TestTheLogNamesOtherRequests(t *testing.T) {
	url := serveModels(t, fakeapi.Always(http.StatusOK, "{}"))
	c := runClientT(t, "TestBot", func(t *clientT) {
		resp, err := HTTPClient(t).Post(url+"/ask", "application/json", strings.NewReader("{}"))
		require.NoError(t, err)
		require.NoError(t, resp.Body.Close())
	})
	assert.Contains(t, c.output, "$0.0000, and 1 other request passed through")
	assert.Contains(t, c.output, "…/ask (1). If any is a model call")
	assert.False(t, c.failed)
}
