package transport_test

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

// begin starts f, and returns once it is blocked.
func begin(f func() answer) <-chan answer {
	done := make(chan answer, 1)
	go func() { done <- f() }()
	synctest.Wait()
	return done
}

func TestIdenticalRequests(t *testing.T) {
	bubble(t, "in flight make one call", func(t *testing.T) {
		r := newRig(t, &fakeapi.Provider{Delay: time.Second})
		var wg sync.WaitGroup
		for range 20 {
			wg.Go(func() { assert.Contains(t, r.ask("q").body, "reply 1") })
		}
		wg.Wait()
		assert.Equal(t, 1, r.calls())
		assert.Equal(t, 19, r.meter.Read().Usage.Replayed)
	})

	bubble(t, "share a refusal", func(t *testing.T) {
		r := newRig(t, &fakeapi.Provider{Script: func(w http.ResponseWriter, c fakeapi.Call) {
			c.Sleep(time.Second)
			fakeapi.Send(w, 400, "no")
		}})
		first, second := begin(func() answer { return r.ask("q") }), begin(func() answer { return r.ask("q") })
		assert.Equal(t, []string{"no", "no"}, []string{(<-first).body, (<-second).body})
		assert.Equal(t, 1, r.calls())
	})

	bubble(t, "but a fallback does not share the refusal of its original", func(t *testing.T) {
		r := newRig(t, &fakeapi.Provider{Script: func(w http.ResponseWriter, c fakeapi.Call) {
			if c.Sleep(time.Second); strings.Contains(c.Text, "strict") {
				fakeapi.Send(w, 400, "no")
			}
		}})
		original := begin(func() answer { return r.ask("strict") })
		r.ok(r.askUnder(modelcall.WithOriginal(r.ctx, []byte(question("strict"))), "plain"))
		assert.Equal(t, 400, (<-original).status)
		r.ok(r.post(keyless+"/chat/completions", question("strict")))
	})

	bubble(t, "outlive a cancelled leader", func(t *testing.T) {
		r := newRig(t, &fakeapi.Provider{Delay: time.Second})
		ctx, cancel := context.WithCancel(r.ctx)
		leader := begin(func() answer { return r.askUnder(ctx, "q") })
		second, third := begin(func() answer { return r.ask("q") }), begin(func() answer { return r.ask("q") })
		cancel()
		assert.ErrorIs(t, (<-leader).err, context.Canceled)
		assert.Equal(t, r.ok(<-second), r.ok(<-third))
		assert.Equal(t, 2, r.calls())
	})

	bubble(t, "outlive a leader with too little time to retry", func(t *testing.T) {
		r := newRig(t, &fakeapi.Provider{Script: func(w http.ResponseWriter, c fakeapi.Call) {
			if c.Sleep(time.Second); c.N == 1 {
				fakeapi.Send(w, 429, "{}", "Retry-After", "30")
			}
		}})
		ctx, cancel := context.WithTimeout(r.ctx, 5*time.Second)
		defer cancel()
		leader := begin(func() answer { return r.askUnder(ctx, "q") })
		r.ok(r.ask("q"))
		assert.ErrorIs(t, (<-leader).err, context.DeadlineExceeded)
	})

	bubble(t, "let a cancelled follower go", func(t *testing.T) {
		r := newRig(t, &fakeapi.Provider{Delay: time.Minute})
		leader := begin(func() answer { return r.ask("q") })
		ctx, cancel := context.WithTimeout(r.ctx, time.Second)
		defer cancel()
		assert.ErrorIs(t, r.askUnder(ctx, "q").err, context.DeadlineExceeded)
		r.ok(<-leader)
		assert.Len(t, r.files(), 1)
	})
}

func TestHeldReplies(t *testing.T) {
	for name, c := range map[string]struct {
		keep  [2]bool
		saved bool
	}{
		"are dropped if every judge fails": {[2]bool{false, false}, false},
		"are kept for the first judge":     {[2]bool{true, false}, true},
		"are kept for the second judge":    {[2]bool{false, true}, true},
	} {
		bubble(t, name, func(t *testing.T) {
			r := newRig(t, &fakeapi.Provider{})
			var holds []*modelcall.Hold
			for range 2 {
				ctx, hold := modelcall.WithHold(r.ctx)
				holds = append(holds, hold)
				assert.Equal(t, r.ok(r.askUnder(ctx, "q")), r.ok(r.askUnder(ctx, "q")))
			}
			assert.Equal(t, 1, r.calls())
			assert.Empty(t, r.files())

			for i, hold := range holds {
				require.NoError(t, hold.Settle(c.keep[i]))
			}
			assert.Equal(t, c.saved, len(r.files()) == 1)
			assert.Equal(t, c.saved, strings.Contains(r.ok(r.ask("q")), "reply 1"), "a dropped reply is asked for again")
		})
	}
}
