// Package recording tests and measures record and replay from outside: a whole
// test binary, with default settings, against a scripted loopback server.
package recording

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/dev/testkit"
)

func TestWholeProcess(t *testing.T) {
	binary := testkit.Build(t, "./scenario")
	recorded, first := newCheckout(t, binary), &fakeapi.Provider{Delay: latency}
	output := recorded.asking(first).Pass("-test.v")
	require.Len(t, first.Calls(), 105)
	require.Len(t, recorded.recordings(), 105)
	assert.LessOrEqual(t, first.Peak(), 64)
	assert.Contains(t, output, "gpt-4o-mini")

	const oneChange = "CHANGED=s2 When does ferry 7 leave?"
	for name, scenario := range map[string]func(*testing.T, checkout){
		"replay makes no call and needs no key": func(t *testing.T, c checkout) {
			c.copyFrom(recorded).Pass()
			assert.Zero(t, c.calls("-test.count=2"))
		},

		"one changed answer misses, and then costs one call": func(t *testing.T, c checkout) {
			output := c.copyFrom(recorded).with(oneChange).Fail()
			for _, want := range []string{"noon", "dusk", "OPENAI_API_KEY", "evaltest.Answers"} {
				assert.Contains(t, output, want)
			}
			assert.Equal(t, 1, c.with(oneChange).calls())
		},

		"every tenth request is limited": func(t *testing.T, c checkout) {
			p := limitingEveryTenth(0, "Retry-After-Ms", "1")
			c.asking(p).Pass()
			assert.Len(t, p.Calls(), 105+11)
		},

		"spent credit fails with no retry and one message": func(t *testing.T, c checkout) {
			p := fakeapi.Always(http.StatusTooManyRequests, `{"error":{"type":"insufficient_quota","message":"No credit for `+key+`"}}`)
			output := c.asking(p).Fail("-test.v")
			assert.Equal(t, 1, strings.Count(output, "No credit for [redacted]"), output)
			assert.LessOrEqual(t, len(p.Calls()), 64)
			asked := map[string]bool{}
			for _, call := range p.Calls() {
				asked[call.Text] = true
			}
			assert.Len(t, p.Calls(), len(asked))
		},

		"a process killed after 60 replies leaves 45 calls": func(t *testing.T, c checkout) {
			stalling := c.asking(&fakeapi.Provider{Script: func(_ http.ResponseWriter, call fakeapi.Call) {
				if call.N > 60 {
					call.Sleep(time.Hour)
				}
			}})
			cmd := stalling.Command()
			require.NoError(t, cmd.Start())
			assert.Eventually(t, func() bool { return len(c.recordings()) == 60 }, time.Minute, 10*time.Millisecond)
			require.NoError(t, cmd.Process.Kill())
			require.Error(t, cmd.Wait())
			assert.Equal(t, 45, c.calls())
		},

		"three shards copied together replay": func(t *testing.T, c checkout) {
			calls := 0
			for i := 1; i <= 3; i++ {
				c.Fail() // until every shard is in
				shard := newCheckout(t, binary).with(fmt.Sprintf("RAGTEST_SHARD=%d/3", i))
				calls += shard.calls()
				c.copyFrom(shard)
			}
			assert.Equal(t, 105, calls)
			c.with("RAGTEST_MODE=replay").Pass()
		},

		"an unreadable verdict is asked for again by the next run": func(t *testing.T, c checkout) {
			c.asking(&fakeapi.Provider{Script: func(w http.ResponseWriter, call fakeapi.Call) {
				if strings.Contains(call.Text, "ferry 7 ") {
					fakeapi.Send(w, http.StatusOK, fakeapi.Chat("gpt-4o-mini", "I would rather not."))
				}
			}}).Fail()
			assert.Equal(t, 5, c.calls())
		},

		"the budget holds, and what it bought is kept": func(t *testing.T, c checkout) {
			p := &fakeapi.Provider{} // a cent a call at this price, and $0.50 set aside for each
			output := c.with("RAGTEST_PRICES=gpt-4o-mini=0/1000", "RAGTEST_BUDGET=1").asking(p).Fail()
			assert.Contains(t, output, "RAGTEST_BUDGET is $1,")
			assert.Len(t, p.Calls(), 51)
			assert.Equal(t, 105-51, c.calls())
		},

		"only a complete run prunes": func(t *testing.T, c checkout) {
			c = c.copyFrom(recorded).with("RAGTEST_MODE=prune", "SYSTEMS=4")
			for _, flag := range []string{"-test.run=Ferries/.*", "-test.skip=Ferries/s1", "-test.short", "-test.failfast"} {
				c.Run(flag)
			}
			c.with("RAGTEST_SHARD=1/2").Pass()
			c.with("PANIC=1").Fail()
			c.with(oneChange).Fail()
			assert.Len(t, c.recordings(), 105)

			c.Pass("-test.run=^TestFerries$", "-test.count=2")
			assert.Len(t, c.recordings(), 84)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scenario(t, newCheckout(t, binary))
		})
	}
}
