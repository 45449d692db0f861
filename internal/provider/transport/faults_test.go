package transport_test

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

func TestWhatIsRetried(t *testing.T) {
	for name, c := range map[string]struct {
		status int
		body   string
		header []string
		tries  int
	}{
		"408":                       {408, "{}", nil, 4},
		"409":                       {409, "{}", nil, 4},
		"500":                       {500, "{}", nil, 4},
		"a web page":                {502, "<html>", nil, 4},
		"502 inside a 200":          {200, `{"error":{"code":502,"message":"upstream"}}`, nil, 4},
		"overload inside a stream":  {200, "event: error\n" + `data: {"type":"error","error":{"type":"overloaded_error"}}`, nil, 4},
		"400":                       {400, `{"error":{"message":"response_format is not supported by this model"}}`, nil, 1},
		"422":                       {422, "{}", nil, 1},
		"403 for one input":         {403, `{"error":{"message":"Your input was flagged"}}`, nil, 1},
		"404 for one feature":       {404, `{"error":{"message":"No endpoints found that can handle the requested parameters"}}`, nil, 1},
		"400 that asks for it":      {400, "{}", []string{"X-Should-Retry", "true"}, 4},
		"500 that forbids it":       {500, "{}", []string{"X-Should-Retry", "false"}, 1},
		"429 with too long a wait":  {429, "{}", []string{"Retry-After", "121"}, 1},
		"429 with an absurd wait":   {429, "{}", []string{"Retry-After", "1e30"}, 1},
		"429 until patience is out": {429, `[{"error":{"code":429,"message":"You exceeded your current quota"}}]`, []string{"Retry-After", "30"}, 5},
	} {
		bubble(t, name, func(t *testing.T) {
			r := newRig(t, fakeapi.Always(c.status, c.body, c.header...))
			a := r.ask("q")
			require.NoError(t, a.err)
			assert.Equal(t, c.status, a.status)
			assert.Equal(t, c.body, a.body)
			assert.Equal(t, "false", a.header.Get("X-Should-Retry"))
			assert.Equal(t, c.tries, r.calls())
			assert.Equal(t, question("q"), r.provider.Calls()[c.tries-1].Text)
			assert.Empty(t, r.files())
			assert.Zero(t, r.meter.Read())
		})
	}
}

func TestHowLongItWaits(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		header      []string
		least, most time.Duration
	}{
		"seconds":            {[]string{"Retry-After", "3"}, 3000 * ms, 3000 * ms},
		"milliseconds first": {[]string{"Retry-After", "3", "Retry-After-Ms", "20.0"}, 20 * ms, 20 * ms},
		"a date":             {[]string{"Retry-After", "Sat, 01 Jan 2000 00:00:07 GMT"}, 7000 * ms, 7000 * ms},
		"a past date":        {[]string{"Retry-After", "Fri, 31 Dec 1999 00:00:00 GMT"}, 375 * ms, 500 * ms},
		"nonsense":           {[]string{"Retry-After", "NaN"}, 375 * ms, 500 * ms},
		"nothing":            {nil, 375 * ms, 500 * ms},
	} {
		bubble(t, name, func(t *testing.T) {
			r, start := newRig(t, failFirst(1, 429, "{}", c.header...)), time.Now()
			r.ok(r.ask("q"))
			assert.WithinRange(t, time.Now(), start.Add(c.least), start.Add(c.most))
			assert.Equal(t, 1, r.meter.Read().Usage.Calls)
		})
	}

	bubble(t, "twice as long each time, up to 8 s", func(t *testing.T) {
		r := newRig(t, failFirst(8, 429, "{}"))
		r.ok(r.ask("q"))
		calls := r.provider.Calls()
		for i, c := range calls[1:] {
			full := min(500*ms<<i, 8000*ms)
			assert.WithinRange(t, c.At, calls[i].At.Add(full*3/4), calls[i].At.Add(full))
		}
	})

	bubble(t, "not past the deadline", func(t *testing.T) {
		r, start := newRig(t, fakeapi.Always(429, `{"error":"slow down"}`, "Retry-After", "60")), time.Now()
		ctx, cancel := context.WithTimeout(r.ctx, 10*time.Second)
		defer cancel()
		assert.ErrorContains(t, r.askUnder(ctx, "q").err, "429: slow down; waiting 1m0s to try again would pass the deadline")
		assert.Zero(t, time.Since(start))
	})
}

func TestEachTryHasADeadline(t *testing.T) {
	t.Setenv("RAGTEST_TIMEOUT", "10s")
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, &fakeapi.Provider{Script: func(_ http.ResponseWriter, c fakeapi.Call) {
			if c.N != 2 {
				c.Sleep(time.Hour)
			}
		}})
		r.ok(r.ask("heals"))
		assert.ErrorContains(t, r.ask("hangs").err, "after 4 tries: models.test did not reply in 10s; RAGTEST_TIMEOUT")
	})
}

func TestNetworkFaults(t *testing.T) {
	body := func(r io.Reader) *http.Response {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(r)}
	}
	for name, c := range map[string]struct {
		resp  func() *http.Response
		err   error
		want  string
		tries int
		fatal bool
	}{
		"a dropped connection": {err: io.EOF, want: "after 4 tries", tries: 4},
		"nothing listening":    {err: &net.OpError{Op: "dial", Err: errors.New("refused")}, want: "cannot reach models.test", tries: 4, fatal: true},
		"a bad certificate":    {err: &tls.CertificateVerificationError{Err: errors.New("expired")}, want: "expired", tries: 1, fatal: true},
		"a reply cut off":      {resp: func() *http.Response { return body(iotest.ErrReader(io.ErrUnexpectedEOF)) }, want: "reading the reply", tries: 4},
		"an endless reply":     {resp: func() *http.Response { return body(rand.NewChaCha8([32]byte{})) }, want: "limit of 16 MiB", tries: 1},
	} {
		bubble(t, name, func(t *testing.T) {
			tries := 0
			r := newRig(t, nil).through(func(*http.Request) (*http.Response, error) {
				if tries++; c.err != nil {
					return nil, c.err
				}
				return c.resp(), nil
			})
			err := r.ask("q").err
			assert.ErrorContains(t, err, c.want)
			assert.Equal(t, c.fatal, errors.Is(err, modelcall.ErrFatal))
			assert.Equal(t, c.tries, tries)
		})
	}
}

func TestALongErrorIsAbridged(t *testing.T) {
	r := newRig(t, fakeapi.Always(400, "<html>"+strings.Repeat("x", 1<<20)))
	a := r.ask("q")
	assert.Equal(t, 400, a.status)
	assert.Less(t, len(a.body), 1000)
	assert.Contains(t, a.body, "xxx")
}

func TestFatalErrorsStopAtOnce(t *testing.T) {
	for name, c := range map[string]struct {
		status     int
		body, want string
	}{
		"bad key":            {401, `{"error":{"code":"invalid_api_key"}}`, "OPENAI_API_KEY"},
		"bad key at Gemini":  {400, `[{"error":{"code":400,"message":"API key not valid.","status":"INVALID_ARGUMENT"}}]`, "OPENAI_API_KEY"},
		"forbidden":          {403, `<html>`, "OPENAI_API_KEY"},
		"unknown model":      {404, `{"error":{"code":"model_not_found"}}`, `no model "gpt-4o-mini"`},
		"model not pulled":   {404, `{"error":"model 'x' not found"}`, "RAGTEST_MODEL"},
		"unknown to a route": {400, `{"error":{"message":"x is not a valid model ID","code":400}}`, "RAGTEST_MODEL"},
		"unknown deployment": {404, `{"error":{"code":"DeploymentNotFound"}}`, "RAGTEST_MODEL"},
		"retired deployment": {410, `{"error":{"message":"The model associated with the deployment is deprecated"}}`, "RAGTEST_MODEL"},
		"wrong base URL":     {404, `404 page not found`, "OPENAI_BASE_URL"},
		"quota by type":      {429, `{"error":{"type":"insufficient_quota","code":null}}`, "insufficient_quota"},
		"quota by code":      {429, `{"error":{"type":"x","code":"project_spend_limit_exceeded"}}`, "no credit"},
		"402":                {402, `{}`, "no credit"},
		"402 inside a 200":   {200, `{"error":{"code":402}}`, "no credit"},
		"low balance":        {400, `{"type":"error","error":{"message":"Your credit balance is too low"}}`, "no credit"},
	} {
		bubble(t, name, func(t *testing.T) {
			r := newRig(t, &fakeapi.Provider{Script: func(w http.ResponseWriter, call fakeapi.Call) {
				call.Sleep(time.Second)
				fakeapi.Send(w, c.status, c.body, "X-Should-Retry", "true")
			}})
			answers := r.askAll("q", 105)
			require.ErrorIs(t, answers[0].err, modelcall.ErrFatal)
			assert.ErrorContains(t, answers[0].err, c.want)
			for _, a := range answers {
				assert.EqualError(t, a.err, answers[0].err.Error())
			}
			assert.Equal(t, 64, r.calls())
			assert.ErrorIs(t, r.meter.Read().Blocked, modelcall.ErrFatal)
		})
	}
}

func TestAFatalErrorSparesOtherModelsAndKeys(t *testing.T) {
	r := newRig(t, failFirst(1, 401, "{}"))
	assert.Error(t, r.ask("q").err)
	assert.Error(t, r.ask("q").err)
	r.ok(r.post(chatURL, `{"model":"another"}`))
	r.header.Set("Api-Key", apiKey)
	r.ok(r.ask("q"))
}

func TestRedirectsNeverCarryAKeyAway(t *testing.T) {
	r := newRig(t, failFirst(3, 307, "moved", "Location", "https://elsewhere.test/?k="+apiKey))
	r.header.Set("Api-Key", apiKey)
	err := r.ask("q").err
	assert.ErrorIs(t, err, modelcall.ErrFatal)
	assert.ErrorContains(t, err, "redirects to https://elsewhere.test/?k=[redacted]")
	assert.Equal(t, 307, r.do(r.ctx, http.MethodGet, base+"/models", "").status)
	assert.Equal(t, 2, r.calls())

	r.header.Del("Api-Key")
	r.ok(r.do(r.ctx, http.MethodGet, base+"/docs", ""))
}
