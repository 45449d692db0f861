package transport_test

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

const latency = 200 * time.Millisecond

// peakSince returns the most calls in flight after the first n.
func (r *rig) peakSince(n int) (peak int) {
	for _, c := range r.provider.Calls()[n:] {
		peak = max(peak, c.InFlight)
	}
	return peak
}

func (r *rig) askLocally(n int) {
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() {
			assert.NoError(r.t, r.post("http://localhost:8080/v1/chat/completions", question(fmt.Sprint(i))).err)
		})
	}
	wg.Wait()
}

// Times here are on a fake clock, so they measure the policy and not the machine.
func TestPace(t *testing.T) {
	bubble(t, "starts high", func(t *testing.T) {
		r, start := newRig(t, &fakeapi.Provider{Delay: latency}), time.Now()
		r.allOK(r.askAll("q", 105))
		assert.Equal(t, 2*latency, time.Since(start))
	})

	bubble(t, "gets through when every tenth request is limited", func(t *testing.T) {
		r, start := newRig(t, &fakeapi.Provider{Delay: latency, Script: func(w http.ResponseWriter, c fakeapi.Call) {
			if c.N%10 == 0 {
				fakeapi.Send(w, 429, "{}", "Retry-After", "1")
			}
		}}), time.Now()
		r.allOK(r.askAll("q", 105))
		assert.Less(t, time.Since(start), 8*time.Second)
		assert.Equal(t, 105, r.meter.Read().Usage.Calls)
	})

	for name, header := range map[string][]string{"no hint": nil, "a hint": {"Retry-After", "1"}, "a tiny hint": {"Retry-After-Ms", "1"}} {
		bubble(t, "backs off in 5 s of 429 with "+name+", and recovers", func(t *testing.T) {
			start := time.Now()
			var served atomic.Int32
			r := newRig(t, &fakeapi.Provider{Delay: latency, Script: func(w http.ResponseWriter, c fakeapi.Call) {
				if time.Since(start) < 5*time.Second {
					fakeapi.Send(w, 429, "{}", header...)
				} else if served.Add(1) <= 4 {
					assert.LessOrEqual(t, c.InFlight, 8)
				}
			}})
			r.allOK(r.askAll("q", 105))
			assert.Len(t, r.files(), 105)
			r.allOK(r.askAll("more", 70))
			before := r.calls()
			r.allOK(r.askAll("recovered", 64))
			assert.Equal(t, 64, r.peakSince(before))
		})
	}

	// A try may take two minutes, so the slowest of these has no time for a queue at all.
	for _, each := range []time.Duration{7 * time.Second, 20 * time.Second, 35 * time.Second, 50 * time.Second, 100 * time.Second} {
		for _, slots := range []int{1, 4} {
			bubble(t, fmt.Sprintf("backs off from a local server that serves %d in %v", slots, each), func(t *testing.T) {
				busy := make(chan struct{}, slots)
				r := newRig(t, &fakeapi.Provider{Script: func(_ http.ResponseWriter, c fakeapi.Call) {
					select {
					case busy <- struct{}{}:
						c.Sleep(each)
						<-busy
					case <-c.Context().Done():
					}
				}})
				r.askLocally(105)
				assert.LessOrEqual(t, r.peakSince(r.calls()-20), 8*slots)
				assert.Less(t, r.calls(), 105+64+2*slots, "only the first round may time out")
			})
		}
	}

	bubble(t, "keeps up with a local gateway that is slow but has no queue", func(t *testing.T) {
		r, start := newRig(t, &fakeapi.Provider{Delay: 70 * time.Second}), time.Now()
		r.askLocally(3 * 64)
		assert.Equal(t, 3*70*time.Second, time.Since(start))
	})

	bubble(t, "does not take a hosted model's long answers for a queue", func(t *testing.T) {
		r := newRig(t, &fakeapi.Provider{Script: func(_ http.ResponseWriter, c fakeapi.Call) { c.Sleep(time.Duration(1+c.N%60) * time.Second) }})
		r.allOK(r.askAll("q", 64))
		r.allOK(r.askAll("more", 64))
		assert.Equal(t, 64, r.peakSince(64))
	})

	bubble(t, "gives back the turns of cancelled calls", func(t *testing.T) {
		r := newRig(t, &fakeapi.Provider{Delay: time.Second})
		whole := r.ctx
		ctx, cancel := context.WithCancel(whole)
		r.ctx = ctx
		go func() { synctest.Wait(); cancel() }()
		for _, a := range r.askAll("q", 100) {
			assert.ErrorIs(t, a.err, context.Canceled)
		}
		r.ctx = whole
		before := r.calls()
		r.allOK(r.askAll("q", 64))
		assert.Equal(t, 64, r.peakSince(before))
	})
}
