//go:build scenario

package recording

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/dev/testkit"
)

// These wait in real time. Package transport tests the same waits on a fake clock.
func TestWholeProcessWaiting(t *testing.T) {
	binary := testkit.Build(t, "./scenario")
	for name, scenario := range map[string]func(*testing.T, checkout){
		"every tenth request is limited": func(t *testing.T, c checkout) {
			p := limiting(everyTenth)
			c.asking(p).pass()
			assert.Len(t, p.Calls(), 105+11)
		},

		"five seconds of nothing but 429": func(t *testing.T, c checkout) {
			start := sync.OnceValue(time.Now)
			c.asking(limiting(func(fakeapi.Call) bool { return time.Since(start()) < 5*time.Second })).pass()
			assert.Len(t, c.recordings(), 105)
		},

		"a server that hangs leaves time to report": func(t *testing.T, c checkout) {
			output := c.asking(&fakeapi.Provider{Delay: time.Hour}).fail("-test.timeout=20s")
			assert.Contains(t, output, "-timeout")
			assert.NotContains(t, output, "panic")
		},

		"ten thousand questions replay": func(t *testing.T, c checkout) {
			c = c.with("QUESTIONS=10000", "SYSTEMS=1")
			assert.Equal(t, 10000, c.calls())
			c.pass()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scenario(t, newCheckout(t, binary))
		})
	}
}
