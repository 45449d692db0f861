package transport_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

func TestShutdownDate(t *testing.T) {
	listing := func(date string, slow time.Duration, header ...string) *fakeapi.Provider {
		return &fakeapi.Provider{Delay: latency, Script: func(w http.ResponseWriter, c fakeapi.Call) {
			if len(header) > 0 {
				w.Header().Set(header[0], header[1])
			}
			if c.Method == http.MethodGet && c.URL.Path == "/v1/models" && c.Sleep(slow) {
				fakeapi.Send(w, 200, `{"data":[{"id":"old","shutdown_date":"2001-01-01"},{"id":"gpt-4o-mini","shutdown_date":`+date+`}]}`)
			}
		}}
	}
	for name, c := range map[string]struct {
		url      string
		provider *fakeapi.Provider
		lookups  int
		want     string
	}{
		"is warned of":                 {keyless, listing(`"2031-05-06"`, 0), 1, `"gpt-4o-mini" shuts down on 2031-05-06`},
		"may be a Unix time":           {keyless, listing(`2000000000`, 0), 1, "2033-05-18"},
		"may come after the last call": {keyless, listing(`"2031-05-06"`, 2*latency+time.Millisecond), 1, "2031-05-06"},
		"may be null":                  {keyless, listing(`null`, 0), 1, ""},
		"is not waited for":            {keyless, listing(`"2031-05-06"`, time.Hour), 1, ""},
		"is asked of a regional host":  {"https://eu.api.openai.com/v1", listing(`"2031-05-06"`, 0), 1, "2031-05-06"},
		"is asked of a gateway":        {base, listing(`"2031-05-06"`, 0, "Openai-Version", "2020-10-01"), 1, "2031-05-06"},
		"is asked of nobody else":      {base, listing(`"2031-05-06"`, 0), 0, ""},
	} {
		bubble(t, name, func(t *testing.T) {
			r, start := newRig(t, c.provider), time.Now()
			r.header.Set("Authorization", "Bearer "+apiKey)
			for _, q := range []string{"one", "two"} {
				r.ok(r.post(c.url+"/chat/completions", question(q)))
			}
			assert.Equal(t, 2*latency, time.Since(start))
			warnings := r.warnings() + strings.Join(r.rt.Close().Unmetered.Warnings, "\n")
			assert.Contains(t, warnings, c.want)
			assert.Equal(t, c.want == "", warnings == "")
			assert.Equal(t, 2+c.lookups, r.calls())
			assert.Equal(t, 2, r.meter.Read().Usage.Calls)

			replay := r.rerun(&fakeapi.Provider{})
			replay.header = r.header
			replay.ok(replay.post(c.url+"/chat/completions", question("one")))
			replay.rt.Close()
			assert.Zero(t, replay.calls())
		})
	}
}
