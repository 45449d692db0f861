package transport_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/provider/record"
	"github.com/ragtest/ragtest/internal/provider/transport"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// Every provider here is in memory: no test in this package opens a socket.
const (
	base    = "https://models.test/v1"
	chatURL = base + "/chat/completions"
	keyless = "https://api.openai.com/v1" // with no credential, this only replays
	apiKey  = "sk-made/up+0123456789"
)

// rig is one run of a test in one process.
type rig struct {
	t        *testing.T
	root     string
	provider *fakeapi.Provider
	folder   *record.Folder
	rt       *transport.Transport
	ctx      context.Context
	meter    *modelcall.Meter
	header   http.Header
}

func newRig(t *testing.T, p *fakeapi.Provider) *rig { return rigAt(t, t.TempDir(), p) }

func rigAt(t *testing.T, root string, p *fakeapi.Provider) *rig {
	r := &rig{t: t, root: root, provider: p, folder: record.NewFolder(root, "TestBot"), header: http.Header{}}
	r.rt = transport.New(p, r.folder, new(transport.Shared))
	r.ctx, r.meter = modelcall.WithMeter(t.Context())
	t.Cleanup(func() { r.rt.Close() })
	return r
}

// rerun returns a later run that finds the same files.
func (r *rig) rerun(p *fakeapi.Provider) *rig { return rigAt(r.t, r.root, p) }

type answer struct {
	status int
	body   string
	header http.Header
	err    error
}

func (r *rig) do(ctx context.Context, method, url, body string) answer {
	req, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return answer{err: err}
	}
	req.Header = r.header.Clone()
	resp, err := (&http.Client{Transport: r.rt, CheckRedirect: transport.CheckRedirect}).Do(req)
	if err != nil {
		return answer{err: err}
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	return answer{resp.StatusCode, string(data), resp.Header, err}
}

func (r *rig) post(url, body string) answer { return r.do(r.ctx, http.MethodPost, url, body) }

func (r *rig) ask(text string) answer { return r.askUnder(r.ctx, text) }

func (r *rig) askUnder(ctx context.Context, text string) answer {
	return r.do(ctx, http.MethodPost, chatURL, question(text))
}

// askAll asks n different questions at once.
func (r *rig) askAll(label string, n int) []answer {
	answers := make([]answer, n)
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() { answers[i] = r.ask(fmt.Sprint(label, i)) })
	}
	wg.Wait()
	return answers
}

func question(text string) string {
	return fmt.Sprintf(`{"model":"gpt-4o-mini","max_tokens":100,"messages":[{"role":"user","content":%q}]}`, text)
}

func (r *rig) ok(a answer) string {
	r.t.Helper()
	require.NoError(r.t, a.err)
	require.Equal(r.t, http.StatusOK, a.status, a.body)
	return a.body
}

func (r *rig) allOK(answers []answer) {
	r.t.Helper()
	for _, a := range answers {
		r.ok(a)
	}
}

func (r *rig) calls() int { return len(r.provider.Calls()) }

func (r *rig) warnings() string { return strings.Join(r.meter.Read().Warnings, "\n") }

func (r *rig) files() []string {
	files, err := filepath.Glob(filepath.Join(r.root, r.folder.String(), "*"))
	require.NoError(r.t, err)
	return files
}

func (r *rig) read(path string) string {
	data, err := os.ReadFile(path)
	require.NoError(r.t, err)
	return string(data)
}

func (r *rig) rewrite(path string, change func(string) string) {
	require.NoError(r.t, os.WriteFile(path, []byte(change(r.read(path))), 0o644))
}

// bubble runs a subtest on a fake clock.
func bubble(t *testing.T, name string, f func(*testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) { synctest.Test(t, f) })
}

// failFirst returns a provider that answers its first n calls with an error.
func failFirst(n, status int, body string, header ...string) *fakeapi.Provider {
	return &fakeapi.Provider{Script: func(w http.ResponseWriter, c fakeapi.Call) {
		if c.N <= n {
			fakeapi.Send(w, status, body, header...)
		}
	}}
}

// through replaces the provider with a bare transport.
func (r *rig) through(f fakeapi.Func) *rig {
	r.rt = transport.New(f, r.folder, new(transport.Shared))
	return r
}
