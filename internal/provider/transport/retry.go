package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/provider/api"
)

const (
	maxFaults  = 4                 // tries that may end in anything but a rate limit
	maxWait    = 120 * time.Second // the longest wait, and all the waiting for a rate limit
	minBackoff = 500 * time.Millisecond
	maxBackoff = 8 * time.Second
)

// retryLayer tries a call again by the policy of OpenAI's own clients, but for
// longer after a rate limit.
type retryLayer struct{ next http.RoundTripper }

func (t retryLayer) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx := req.Context()
	var waited time.Duration
	var failed *http.Response
	var failedWith error
	for tries, faults := 1, 0; ; tries++ {
		resp, err := t.next.RoundTrip(req)
		if tries > 1 && err == nil && api.ReplyOf(resp).Foreign {
			// Only now does it show that this is a service, whose failure a retry must not hide.
			modelcall.MeterOf(ctx).Add(modelcall.Usage{OtherRequests: tries})
			return failed, failedWith
		}
		failed, failedWith = resp, err
		if ctx.Err() != nil || !retryable(resp, err) {
			return lastResult(req, resp, err, tries)
		}
		wait, limited := backoff(tries), false
		if err == nil {
			failure := api.ReplyOf(resp).Failure
			limited = failure.RateLimited()
			if asked := cmp.Or(retryAfter(resp.Header), failure.Wait()); asked > 0 {
				// Back off in the end, even if the server keeps naming a short wait.
				wait = max(asked, backoff(tries-maxFaults))
			}
		}
		if !limited {
			faults++
		}
		if faults == maxFaults || wait > maxWait || waited >= maxWait {
			return lastResult(req, resp, err, tries)
		}
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < wait {
			return nil, fmt.Errorf("%s; waiting %v to try again would pass the deadline: %w",
				describeTry(req, resp, err), wait.Round(time.Millisecond), context.DeadlineExceeded)
		}
		select {
		case <-time.After(wait):
			waited += wait
		case <-ctx.Done():
			return nil, fmt.Errorf("%s; waiting to try again: %w", describeTry(req, resp, err), ctx.Err())
		}
	}
}

// retryable reports whether a try failed in a way that the next might not.
func retryable(resp *http.Response, err error) bool {
	if err != nil {
		return !modelcall.Stops(err) && !errors.Is(err, api.ErrTooLarge) && !api.BadTLS(err)
	}
	failure := api.ReplyOf(resp).Failure
	if failure == nil {
		return false
	}
	if should, err := strconv.ParseBool(resp.Header.Get("X-Should-Retry")); err == nil {
		return should
	}
	return failure.Retryable()
}

func lastResult(req *http.Request, resp *http.Response, err error, tries int) (*http.Response, error) {
	dial, _ := errors.AsType[*net.OpError](err)
	switch {
	case err == nil:
		if api.ReplyOf(resp).Failure != nil {
			resp.Header.Set("X-Should-Retry", "false") // an SDK's retries would multiply ours
		}
		return resp, nil
	case req.Context().Err() != nil, modelcall.Stops(err):
		return nil, err
	case api.BadTLS(err), dial != nil && dial.Op == "dial":
		return nil, api.Unreachable(req, err)
	case tries > 1:
		return nil, fmt.Errorf("after %d tries: %w", tries, err)
	}
	return nil, err
}

func describeTry(req *http.Request, resp *http.Response, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%s answered %s", req.URL.Host, api.ReplyOf(resp).Failure.Summary())
}

// backoff is the wait after so many tries, less up to a quarter at random.
func backoff(tries int) time.Duration {
	if tries < 1 {
		return 0
	}
	full := min(minBackoff<<min(tries-1, 8), maxBackoff)
	return full - rand.N(full/4)
}

// retryAfter returns the wait that a server names, or 0.
func retryAfter(h http.Header) time.Duration {
	var seconds float64
	if ms, err := strconv.ParseFloat(h.Get("Retry-After-Ms"), 64); err == nil && ms > 0 {
		seconds = ms / 1000
	} else if s, err := strconv.ParseFloat(h.Get("Retry-After"), 64); err == nil && s > 0 {
		seconds = s
	} else if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(time.Until(at), 0)
	}
	// The cap avoids overflow: any wait beyond maxWait is refused alike.
	return time.Duration(min(seconds, 2*maxWait.Seconds()) * float64(time.Second))
}
