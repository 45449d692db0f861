package fakeapi_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

func callUnder(ctx context.Context) fakeapi.Call {
	return fakeapi.Call{Request: httptest.NewRequestWithContext(ctx, http.MethodPost, "/", nil)}
}

// With -race, this crashes if Sleep starts a timer that is already due.
func TestManyCallsWithNoDelayOnAFakeClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := callUnder(t.Context())
		var wg sync.WaitGroup
		for range 32 {
			wg.Go(func() {
				for range 200 {
					time.AfterFunc(time.Second, func() {})
					assert.True(t, c.Sleep(time.Second))
					assert.True(t, c.Sleep(0))
				}
			})
		}
		wg.Wait()
	})
}

func TestSleepSaysThatTheCallerHasGone(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, d := range []time.Duration{-time.Second, 0, time.Hour} {
		for range 20 { // a select between two ready cases would be right half the time
			assert.False(t, callUnder(ctx).Sleep(d), d)
		}
	}
}
