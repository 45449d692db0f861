// Package retry tries a model call again after a passing fault, by the policy
// of OpenAI's own clients, with more patience for rate limits.
package retry

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/provider/api"
	"github.com/ragtest/ragtest/internal/provider/transport/send"
)

const (
	maxFaults  = 4                 // tries that may end in anything but a rate limit
	patience   = 120 * time.Second // the longest wait, and all the waiting for a rate limit
	minBackoff = 500 * time.Millisecond
	maxBackoff = 8 * time.Second
)

// Transport retries.
type Transport struct{ Next http.RoundTripper }

// RoundTrip implements [http.RoundTripper].
func (t Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx := req.Context()
	var waited time.Duration
	for tries, faults := 1, 0; ; tries++ {
		resp, err := t.Next.RoundTrip(req)
		if ctx.Err() != nil || !passing(resp, err) {
			return giveUp(req, resp, err, tries)
		}
		wait, limited := backoff(tries), false
		if err == nil {
			limited = api.ReplyOf(resp).Failure.Status == http.StatusTooManyRequests
			if asked := askedWait(resp.Header); asked > 0 {
				// A server that keeps naming a short wait is not taken at its word for ever.
				wait = max(asked, backoff(tries-maxFaults))
			}
		}
		if !limited {
			faults++
		}
		if faults == maxFaults || wait > patience || waited >= patience {
			return giveUp(req, resp, err, tries)
		}
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < wait {
			return nil, fmt.Errorf("%s; waiting %v to try again would pass the deadline: %w",
				describe(req, resp, err), wait.Round(time.Millisecond), context.DeadlineExceeded)
		}
		select {
		case <-time.After(wait):
			waited += wait
		case <-ctx.Done():
			return nil, fmt.Errorf("%s; waiting to try again: %w", describe(req, resp, err), ctx.Err())
		}
	}
}

// passing reports whether a try failed in a way that the next might not.
func passing(resp *http.Response, err error) bool {
	if err != nil {
		return !modelcall.Stops(err) && !errors.Is(err, send.ErrTooLarge) && !untrusted(err)
	}
	failure := api.ReplyOf(resp).Failure
	if failure == nil {
		return false
	}
	if should, err := strconv.ParseBool(resp.Header.Get("X-Should-Retry")); err == nil {
		return should
	}
	switch failure.Status {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return true
	}
	return failure.Status >= http.StatusInternalServerError
}

func giveUp(req *http.Request, resp *http.Response, err error, tries int) (*http.Response, error) {
	dial, _ := errors.AsType[*net.OpError](err)
	switch {
	case err == nil:
		if api.ReplyOf(resp).Failure != nil {
			resp.Header.Set("X-Should-Retry", "false") // an SDK's retries would multiply ours
		}
		return resp, nil
	case req.Context().Err() != nil, modelcall.Stops(err):
		return nil, err
	case untrusted(err), dial != nil && dial.Op == "dial":
		return nil, api.Errorf(modelcall.ErrFatal, "cannot reach %s (%w); start the server or correct OPENAI_BASE_URL", req.URL.Host, err)
	case tries > 1:
		return nil, fmt.Errorf("after %d tries: %w", tries, err)
	}
	return nil, err
}

func untrusted(err error) bool {
	_, certificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	return certificate || notTLS
}

func describe(req *http.Request, resp *http.Response, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%s answered %v", req.URL.Host, api.ReplyOf(resp).Failure)
}

// backoff is the wait after so many tries, less up to a quarter at random.
func backoff(tries int) time.Duration {
	if tries < 1 {
		return 0
	}
	full := min(minBackoff<<min(tries-1, 8), maxBackoff)
	return full - rand.N(full/4)
}

// askedWait returns the wait that a server names, or 0.
func askedWait(h http.Header) time.Duration {
	if ms, err := strconv.ParseFloat(h.Get("Retry-After-Ms"), 64); err == nil && ms > 0 {
		return seconds(ms / 1000)
	}
	if s, err := strconv.ParseFloat(h.Get("Retry-After"), 64); err == nil && s > 0 {
		return seconds(s)
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}

// seconds converts without overflow: anything beyond patience is as good as for ever.
func seconds(s float64) time.Duration {
	return time.Duration(min(s, 2*patience.Seconds()) * float64(time.Second))
}
